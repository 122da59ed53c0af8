/* SPDX-License-Identifier: MIT */
/*
 * Graphs. As in CUDA, two threads must not use one graph at once.
 *
 * A graph runs as one sequence in the stream that launches it, each node after
 * those that it depends on. CUDA allows branches to overlap, and promises
 * nothing of the kind.
 */
#ifndef CUDART_GRAPH_H
#define CUDART_GRAPH_H

#include "libuser/cuda/work.h"

#pragma GCC visibility push(hidden)

struct cudart_nodes {
	cudaGraphNode_t *at;
	size_t count, room;
};

struct CUgraphNode_st {
	cudaGraph_t graph;
	struct cudart_work work;
	struct cudart_nodes before; /* the nodes that it depends on */
	struct cudart_nodes after; /* those that depend on it */
	uint64_t id; /* never used again */
	uint64_t original; /* in a clone, the id of what it was copied from */
	size_t index; /* in graph->nodes */
	size_t unsorted_before; /* used while sorting */
	bool disabled;
};

struct CUgraph_st {
	struct cudart_nodes nodes; /* in the order of their making */
	struct cudart_nodes order; /* as of the last cudart_graph_sort() */
	bool owned; /* by a node, so not the program's to destroy */
	bool capturing;
};

/* graph.c */
bool cudart_nodes_has(const struct cudart_nodes *nodes, cudaGraphNode_t node);
cudaError_t cudart_nodes_merge(struct cudart_nodes *nodes,
			       const cudaGraphNode_t *more, size_t count);
cudaError_t cudart_graph_check(cudaGraph_t graph, const cudaGraphNode_t *nodes,
			       size_t count);
cudaError_t cudart_graph_add(cudaGraphNode_t *result, cudaGraph_t graph,
			     const cudaGraphNode_t *deps, size_t count,
			     const struct cudart_work *work);
cudaError_t cudart_graph_clone(cudaGraph_t *result, cudaGraph_t graph);
cudaGraphNode_t cudart_graph_find_copy(cudaGraph_t clone,
				       cudaGraphNode_t original);
void cudart_graph_free(cudaGraph_t graph);
cudaError_t cudart_graph_sort(cudaGraph_t graph);

/* graph_exec.c */
cudaError_t cudart_graph_run(struct hetacc_stream *stream, cudaGraph_t graph,
			     unsigned int flags);
cudaGraphNode_t cudart_exec_node(cudaGraphExec_t exec,
				 cudaGraphNode_t original);

#pragma GCC visibility pop

#endif
