// SPDX-License-Identifier: MIT
/* The shape of a graph: its nodes and edges, whatever their work. */
#include "libuser/cuda/graph.h"

static cudaError_t make_room(struct cudart_nodes *nodes, size_t more)
{
	size_t room = MAX(2 * nodes->room, nodes->count + more);
	cudaGraphNode_t *at;

	if (more <= nodes->room - nodes->count)
		return cudaSuccess;
	at = reallocarray(nodes->at, room, sizeof(cudaGraphNode_t));
	if (!at)
		return cudaErrorMemoryAllocation;
	nodes->at = at;
	nodes->room = room;
	return cudaSuccess;
}

static void push(struct cudart_nodes *nodes, cudaGraphNode_t node)
{
	nodes->at[nodes->count++] = node;
}

static void drop(struct cudart_nodes *nodes, cudaGraphNode_t node)
{
	size_t kept = 0;

	for (size_t i = 0; i < nodes->count; i++)
		if (nodes->at[i] != node)
			nodes->at[kept++] = nodes->at[i];
	nodes->count = kept;
}

bool cudart_nodes_has(const struct cudart_nodes *nodes, cudaGraphNode_t node)
{
	for (size_t i = 0; i < nodes->count; i++)
		if (nodes->at[i] == node)
			return true;
	return false;
}

cudaError_t cudart_nodes_merge(struct cudart_nodes *nodes,
			       const cudaGraphNode_t *more, size_t count)
{
	cudaError_t err = make_room(nodes, count);

	for (size_t i = 0; i < count && !err; i++)
		if (!cudart_nodes_has(nodes, more[i]))
			push(nodes, more[i]);
	return err;
}

/* Checks that @graph is one, and that the nodes are its own. */
cudaError_t cudart_graph_check(cudaGraph_t graph, const cudaGraphNode_t *nodes,
			       size_t count)
{
	bool valid = cudart_is(graph, CUDART_GRAPH) && (nodes || !count);

	for (size_t i = 0; i < count && valid; i++)
		valid = cudart_is(nodes[i], CUDART_NODE) &&
			nodes[i]->graph == graph;
	return cudart_valid(valid);
}

static cudaError_t connect_nodes(cudaGraphNode_t from, cudaGraphNode_t to)
{
	cudaError_t err =
		STEPS(cudart_valid(from != to &&
				   !cudart_nodes_has(&to->before, from)),
		      make_room(&to->before, 1), make_room(&from->after, 1));

	if (!err) {
		push(&to->before, from);
		push(&from->after, to);
	}
	return err;
}

static cudaError_t disconnect_nodes(cudaGraphNode_t from, cudaGraphNode_t to)
{
	if (!cudart_nodes_has(&to->before, from))
		return cudaErrorInvalidValue;
	drop(&to->before, from);
	drop(&from->after, to);
	return cudaSuccess;
}

static void free_node(cudaGraphNode_t node)
{
	cudart_work_release(&node->work);
	free(node->before.at);
	free(node->after.at);
	cudart_delete(node);
}

static void remove_node(cudaGraphNode_t node)
{
	struct cudart_nodes *all = &node->graph->nodes;

	while (node->before.count)
		disconnect_nodes(node->before.at[0], node);
	while (node->after.count)
		disconnect_nodes(node, node->after.at[0]);
	drop(all, node);
	for (size_t i = node->index; i < all->count; i++)
		all->at[i]->index = i;
	free_node(node);
}

cudaError_t cudart_graph_add(cudaGraphNode_t *result, cudaGraph_t graph,
			     const cudaGraphNode_t *deps, size_t count,
			     const struct cudart_work *work)
{
	static _Atomic(uint64_t) last_id;
	cudaGraphNode_t node;
	cudaError_t err = STEPS(cudart_valid(result),
				cudart_graph_check(graph, deps, count),
				make_room(&graph->nodes, 1));

	if (err)
		return err;
	node = cudart_new(CUDART_NODE, sizeof(*node));
	if (!node)
		return cudaErrorMemoryAllocation;
	err = cudart_work_keep(&node->work, work);
	if (err) {
		cudart_delete(node);
		return err;
	}
	node->graph = graph;
	node->id = ++last_id;
	node->index = graph->nodes.count;
	push(&graph->nodes, node);
	for (size_t i = 0; i < count && !err; i++)
		err = connect_nodes(deps[i], node);
	if (err)
		remove_node(node);
	else
		*result = node;
	return err;
}

void cudart_graph_free(cudaGraph_t graph)
{
	for (size_t i = 0; i < graph->nodes.count; i++)
		free_node(graph->nodes.at[i]);
	free(graph->nodes.at);
	free(graph->order.at);
	cudart_delete(graph);
}

cudaError_t cudart_graph_clone(cudaGraph_t *result, cudaGraph_t graph)
{
	cudaGraph_t clone;
	cudaError_t err = STEPS(cudart_valid(result),
				cudart_graph_check(graph, NULL, 0),
				cudaGraphCreate(&clone, 0));

	if (err)
		return err;
	for (size_t i = 0; i < graph->nodes.count && !err; i++) {
		cudaGraphNode_t copy, node = graph->nodes.at[i];

		err = cudart_graph_add(&copy, clone, NULL, 0, &node->work);
		if (!err)
			copy->original = node->id;
	}
	for (size_t i = 0; i < graph->nodes.count && !err; i++) {
		const struct cudart_nodes *before = &graph->nodes.at[i]->before;

		for (size_t j = 0; j < before->count && !err; j++)
			err = connect_nodes(
				clone->nodes.at[before->at[j]->index],
				clone->nodes.at[i]);
	}
	if (err)
		cudart_graph_free(clone);
	else
		*result = clone;
	return err;
}

cudaGraphNode_t cudart_graph_find_copy(cudaGraph_t clone,
				       cudaGraphNode_t original)
{
	if (!cudart_is(original, CUDART_NODE))
		return NULL;
	for (size_t i = 0; i < clone->nodes.count; i++)
		if (clone->nodes.at[i]->original == original->id)
			return clone->nodes.at[i];
	return NULL;
}

/* Puts the nodes, and those of child graphs, in order. A cycle is an error. */
cudaError_t cudart_graph_sort(cudaGraph_t graph)
{
	struct cudart_nodes *order = &graph->order;
	cudaError_t err;

	order->count = 0;
	err = make_room(order, graph->nodes.count);
	for (size_t i = 0; i < graph->nodes.count && !err; i++) {
		cudaGraphNode_t node = graph->nodes.at[i];

		node->unsorted_before = node->before.count;
		if (!node->unsorted_before)
			push(order, node);
		if (node->work.type == cudaGraphNodeTypeGraph)
			err = cudart_graph_sort(node->work.graph);
	}
	for (size_t i = 0; i < order->count && !err; i++) {
		const struct cudart_nodes *after = &order->at[i]->after;

		for (size_t j = 0; j < after->count; j++)
			if (!--after->at[j]->unsorted_before)
				push(order, after->at[j]);
	}
	return STEPS(err, cudart_valid(order->count == graph->nodes.count));
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags)
{
	if (!graph || flags)
		return cudart_leave(cudaErrorInvalidValue);
	*graph = cudart_new(CUDART_GRAPH, sizeof(**graph));
	return cudart_leave(cudart_require(*graph, cudaErrorMemoryAllocation));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
	cudaError_t err =
		STEPS(cudart_graph_check(graph, NULL, 0),
		      cudart_require(!graph->owned && !graph->capturing,
				     cudaErrorIllegalState));

	if (!err)
		cudart_graph_free(graph);
	return cudart_leave(err);
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
	return cudart_leave(cudart_graph_clone(clone, graph));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node,
				     cudaGraphNode_t original,
				     cudaGraph_t clone)
{
	cudaError_t err =
		STEPS(cudart_valid(node), cudart_graph_check(clone, NULL, 0));

	if (!err)
		*node = cudart_graph_find_copy(clone, original);
	return cudart_leave(err, cudart_valid(*node));
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
	cudaError_t err = STEPS(cudart_valid(cudart_is(node, CUDART_NODE)),
				cudart_require(!node->graph->capturing,
					       cudaErrorIllegalState));

	if (!err)
		remove_node(node);
	return cudart_leave(err);
}

static cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t *from,
				const cudaGraphNode_t *to, size_t count,
				cudaError_t (*change)(cudaGraphNode_t,
						      cudaGraphNode_t))
{
	cudaError_t err = STEPS(cudart_graph_check(graph, from, count),
				cudart_graph_check(graph, to, count));

	for (size_t i = 0; i < count && !err; i++)
		err = change(from[i], to[i]);
	return cudart_leave(err);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph,
				     const cudaGraphNode_t *from,
				     const cudaGraphNode_t *to, size_t count)
{
	return change_edges(graph, from, to, count, connect_nodes);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
					const cudaGraphNode_t *from,
					const cudaGraphNode_t *to, size_t count)
{
	return change_edges(graph, from, to, count, disconnect_nodes);
}

/* The answer to a query: with no array it only counts, else it fills one. */
struct answer {
	cudaGraphNode_t *at;
	size_t room, count;
};

static void give(struct answer *answer, cudaGraphNode_t node)
{
	if (!answer->at)
		answer->count++;
	else if (answer->count < answer->room)
		answer->at[answer->count++] = node;
}

static size_t conclude(const struct answer *answer)
{
	for (size_t i = answer->count; answer->at && i < answer->room; i++)
		answer->at[i] = NULL;
	return answer->count;
}

static cudaError_t list(const struct cudart_nodes *nodes, bool only_roots,
			cudaGraphNode_t *result, size_t *count)
{
	struct answer answer = { result, 0, 0 };

	if (!count)
		return cudaErrorInvalidValue;
	if (result)
		answer.room = *count;
	for (size_t i = 0; i < nodes->count; i++)
		if (!only_roots || !nodes->at[i]->before.count)
			give(&answer, nodes->at[i]);
	*count = conclude(&answer);
	return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
			      size_t *count)
{
	return cudart_leave(cudart_graph_check(graph, NULL, 0),
			    list(&graph->nodes, false, nodes, count));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
				  size_t *count)
{
	return cudart_leave(cudart_graph_check(graph, NULL, 0),
			    list(&graph->nodes, true, nodes, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node,
					 cudaGraphNode_t *nodes, size_t *count)
{
	return cudart_leave(cudart_valid(cudart_is(node, CUDART_NODE)),
			    list(&node->before, false, nodes, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
					   cudaGraphNode_t *nodes,
					   size_t *count)
{
	return cudart_leave(cudart_valid(cudart_is(node, CUDART_NODE)),
			    list(&node->after, false, nodes, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
			      cudaGraphNode_t *to, size_t *count)
{
	struct answer tails = { from, 0, 0 }, heads = { to, 0, 0 };
	cudaError_t err = STEPS(cudart_graph_check(graph, NULL, 0),
				cudart_valid(count && !from == !to));

	if (err)
		return cudart_leave(err);
	if (from) {
		tails.room = *count;
		heads.room = *count;
	}
	for (size_t i = 0; i < graph->nodes.count; i++) {
		cudaGraphNode_t node = graph->nodes.at[i];

		for (size_t j = 0; j < node->before.count; j++) {
			give(&tails, node->before.at[j]);
			give(&heads, node);
		}
	}
	conclude(&tails);
	*count = conclude(&heads);
	return cudaSuccess;
}

static const char *label(const struct cudart_work *work)
{
	static const char *const names[] = {
		[cudaGraphNodeTypeMemcpy] = "MEMCPY",
		[cudaGraphNodeTypeMemset] = "MEMSET",
		[cudaGraphNodeTypeHost] = "HOST",
		[cudaGraphNodeTypeGraph] = "GRAPH",
		[cudaGraphNodeTypeEmpty] = "EMPTY",
		[cudaGraphNodeTypeWaitEvent] = "EVENT_WAIT",
		[cudaGraphNodeTypeEventRecord] = "EVENT_RECORD",
		[cudaGraphNodeTypeMemAlloc] = "MEM_ALLOC",
		[cudaGraphNodeTypeMemFree] = "MEM_FREE",
	};
	struct hetacc_kernel_info info;

	if (work->type != cudaGraphNodeTypeKernel)
		return names[work->type];

	/* A PTX name has no character that a label would need escaped. */
	return hetacc_kernel_get_info(work->launch.kernel, &info) ? "KERNEL" :
								    info.name;
}

/* The flags ask for more detail in the labels. */
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path,
				   unsigned int flags __attribute__((unused)))
{
	cudaError_t err =
		STEPS(cudart_graph_check(graph, NULL, 0), cudart_valid(path));
	FILE *out = err ? NULL : fopen(path, "we");

	if (!out)
		return cudart_leave(err ?: cudaErrorOperatingSystem);
	fputs("digraph dot {\n", out);
	for (size_t i = 0; i < graph->nodes.count; i++) {
		cudaGraphNode_t node = graph->nodes.at[i];

		fprintf(out, "\t%zu [label=\"%s\"];\n", i, label(&node->work));
		for (size_t j = 0; j < node->before.count; j++)
			fprintf(out, "\t%zu -> %zu;\n",
				node->before.at[j]->index, i);
	}
	fputs("}\n", out);
	return cudart_leave(
		cudart_require(!fclose(out), cudaErrorOperatingSystem));
}
