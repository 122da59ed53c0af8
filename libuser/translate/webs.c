// SPDX-License-Identifier: MIT
/*
 * Decides which values share a register, after Sreedhar and Boissinot.
 *
 * Each phi gets a copy of every argument and of its result, so that it and its
 * arguments can always share one and no edge needs splitting. Each copy then
 * vanishes unless its two sides hold different values at the same time.
 */
#include <stdlib.h>

#include "machine.h"

/* Copies go before a branch's comparison, which the engine fuses with it. */
static struct node *place_for_copies(const struct block *block)
{
	struct node *end = block->last, *test = end->prev;

	if (end->op == OP_BRA_IF && test && test == end->args[0] &&
	    test->uses == 1 && op_is_pure(test->op))
		return test;
	return end;
}

static void isolate_phis(struct builder *b, struct block *block)
{
	struct node *phi, *own, *rest = ir_after_phis(block);
	struct block *pred;

	/* The node that others refer to becomes the copy. */
	while (rest->prev && rest->prev->op == OP_PHI && rest->prev->uses) {
		phi = rest->prev;
		ir_move_to(b, block->first);
		own = ir_place(b, OP_PHI, phi->bank, phi->nr_args);
		vec_for_each(pred, &block->preds) {
			ir_move_to(b, place_for_copies(pred));
			own->args[pred_at] = ir_move(b, phi->args[pred_at]);
		}
		phi->op = OP_COPY;
		phi->nr_args = 1;
		phi->args[0] = own;
		rest = phi;
	}
}

/* No input can stand for a predicate. */
static void load_predicates(struct builder *b, struct node *node)
{
	for (u32 i = 0; i < node->nr_args && node->op != OP_COPY; i++) {
		struct node *arg = node->args[i];

		if (arg && arg->op == OP_INPUT && arg->bank == BANK_P) {
			ir_move_to(b, node);
			node->args[i] = ir_move(b, arg);
		}
	}
}

/* Values that appear all at once have one position. */
static void number_nodes(struct function *function, web_list *webs)
{
	struct pool *pool = ir_pool(function);
	struct block *block;
	struct node *node;
	u32 number = 0;

	vec_for_each(block, &function->blocks) {
		block->number = ++number;
		block->mark = NULL;
		for_each_node(node, block) {
			if (node->op != OP_PHI && node->op != OP_ARG &&
			    node->op != OP_RESULT)
				number++;
			node->number = number;
			if (!has_register(node))
				continue;
			node->web = pool_new(pool, struct web);
			node->web->bank = node->bank;
			vec_push(pool, webs, node->web);
		}
	}
}

static void note_users(struct pool *pool, const struct node *node)
{
	for (u32 i = 0; i < node->nr_args; i++) {
		struct node *arg = node->args[i];

		if (!has_register(arg))
			continue;
		if (node->op == OP_PHI)
			vec_push(pool, &arg->block->live_out, arg);
		else if (arg->block != node->block)
			vec_push(pool, &arg->web->users, node->block);
	}
}

/* Walks back from the blocks that use @value to the one that makes it. */
static void spread(struct pool *pool, struct node *value, block_list *work)
{
	struct block *block, *pred;

	vec_for_each(block, &value->web->users)
		vec_push(pool, work, block);
	while (work->count) {
		block = vec_pop(work);
		if (block->mark == value || block == value->block)
			continue;
		block->mark = value;
		vec_push(pool, &block->live_in, value);
		vec_for_each(pred, &block->preds) {
			if (pred->live_out.count &&
			    vec_last(&pred->live_out) == value)
				continue;
			vec_push(pool, &pred->live_out, value);
			vec_push(pool, work, pred);
		}
	}
}

static void find_liveness(struct function *function)
{
	block_list work = {};
	struct block *block;
	struct node *node;

	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			note_users(ir_pool(function), node);
	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			if (has_register(node))
				spread(ir_pool(function), node, &work);
}

static void open_range(struct pool *pool, struct node *node, u32 start)
{
	struct range range = { start, start + 1, node };
	struct web *web = node->web;

	if (web->ranges.count && vec_last(&web->ranges).end == start) {
		vec_last(&web->ranges).end++;
		return;
	}
	while (range.value->op == OP_COPY)
		range.value = range.value->args[0];
	vec_push(pool, &web->ranges, range);
}

static void add_ranges(struct pool *pool, const struct block *block)
{
	struct node *node;

	vec_for_each(node, &block->live_in)
		open_range(pool, node, block->number * 2);
	for_each_node(node, block) {
		for (u32 i = 0; i < node->nr_args && node->op != OP_PHI; i++)
			if (has_register(node->args[i]))
				vec_last(&node->args[i]->web->ranges).end =
					node->number * 2 + 1;
		if (has_register(node))
			open_range(pool, node,
				   node->number * 2 + (node->op != OP_PHI));
	}
	vec_for_each(node, &block->live_out)
		vec_last(&node->web->ranges).end = block->last->number * 2 + 2;
}

/* The first range of @web that ends after @position. */
static u32 first_after(const struct web *web, u32 position)
{
	u32 low = 0, high = web->ranges.count;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (web->ranges.at[middle].end <= position)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool interfere(const struct web *a, const struct web *b)
{
	u32 i = first_after(a, b->ranges.at[0].start);
	u32 j = first_after(b, a->ranges.at[0].start);

	while (i < a->ranges.count && j < b->ranges.count) {
		const struct range *x = &a->ranges.at[i], *y = &b->ranges.at[j];

		if (x->start < y->end && y->start < x->end &&
		    x->value != y->value)
			return true;
		if (x->end < y->end)
			i++;
		else
			j++;
	}
	return false;
}

static void merge(struct pool *pool, struct web *into, struct web *from)
{
	u32 i = into->ranges.count, j = from->ranges.count, total = i + j;
	struct range *ranges = vec_reserve(pool, &into->ranges, total);

	while (j) {
		if (i && ranges[i - 1].start > from->ranges.at[j - 1].start) {
			ranges[i + j - 1] = ranges[i - 1];
			i--;
		} else {
			ranges[i + j - 1] = from->ranges.at[j - 1];
			j--;
		}
	}
	into->ranges.count = i ?: 1;
	for (i = into->ranges.count; i < total; i++) {
		struct range *last = &vec_last(&into->ranges);

		if (ranges[i].start < last->end)
			last->end = max_t(u32, last->end, ranges[i].end);
		else
			ranges[into->ranges.count++] = ranges[i];
	}
	from->merged = into;
}

static void coalesce(struct pool *pool, struct node *x, struct node *y)
{
	struct web *a = web_of(x), *b = web_of(y);

	if (a == b || interfere(a, b))
		return;
	if (a->ranges.count >= b->ranges.count)
		merge(pool, a, b);
	else
		merge(pool, b, a);
}

static int innermost_first(const void *left, const void *right)
{
	const struct node *a = *(struct node *const *)left;
	const struct node *b = *(struct node *const *)right;

	if (a->block->depth != b->block->depth)
		return a->block->depth > b->block->depth ? -1 : 1;
	return a->number < b->number ? -1 : 1;
}

static void coalesce_all(struct function *function)
{
	struct pool *pool = ir_pool(function);
	node_list copies = {};
	struct block *block;
	struct node *node;

	vec_for_each(block, &function->blocks) {
		for_each_node(node, block) {
			for (u32 i = 0; node->op == OP_PHI && i < node->nr_args;
			     i++)
				coalesce(pool, node, node->args[i]);
			if (node->op == OP_COPY && has_register(node->args[0]))
				vec_push(pool, &copies, node);
		}
	}
	if (!copies.count || function->program->options.plain)
		return;
	qsort(copies.at, copies.count, sizeof(struct node *), innermost_first);
	vec_for_each(node, &copies)
		coalesce(pool, node, node->args[0]);
}

web_list find_webs(struct function *function)
{
	struct builder b = { .function = function };
	web_list webs = {};
	struct block *block;
	struct node *node;
	struct web *web;
	u32 count = 0;

	vec_for_each(block, &function->blocks)
		isolate_phis(&b, block);
	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			load_predicates(&b, node);
	number_nodes(function, &webs);
	find_liveness(function);
	vec_for_each(block, &function->blocks)
		add_ranges(ir_pool(function), block);
	coalesce_all(function);
	vec_for_each(web, &webs)
		if (!web->merged)
			webs.at[count++] = web;
	webs.count = count;
	return webs;
}
