// SPDX-License-Identifier: MIT
/*
 * Gives each loop one way in and one way back, and moves out of it what does
 * not change. With one way back, at the loop's end, lanes that finish a round
 * early wait there for the others instead of running a round ahead.
 */
#include "passes.h"

/* Routes the edges to @head from inside its loop, or outside, through a block. */
static void funnel(struct function *function, struct block *head, bool inside)
{
	struct pool *pool = ir_pool(function);
	struct builder b = { function, ir_block(function),
			     .line = head->first->line };
	struct node *phi, *merged;
	u32 count = head->preds.count;

	/* in_loop() must put it on the same side as the edges that it takes. */
	b.block->index = inside ? head->index + head->loop_size - 1 :
				  head->index - 1;
	b.block->loop = inside ? head : head->outer;
	for_each_phi(phi, head) {
		merged = ir_place(&b, OP_PHI, phi->bank, count);
		merged->nr_args = 0;
		for (u32 i = count; i--;)
			if (in_loop(head->preds.at[i], head) == inside)
				merged->args[merged->nr_args++] = phi->args[i];
	}
	for (u32 i = count; i--;) {
		struct block *pred = head->preds.at[i];

		if (in_loop(pred, head) != inside)
			continue;
		ir_retarget(pred, head, b.block);
		vec_push(pool, &b.block->preds, pred);
		ir_remove_pred(head, i);
	}
	ir_jump(&b, head);
	merged = b.block->first;
	for_each_phi(phi, head) {
		phi->args[phi->nr_args - 1] = merged;
		merged = merged->next;
	}
}

static bool needs_funnel(const struct block *head, bool inside)
{
	const struct block *pred, *only = NULL;

	vec_for_each(pred, &head->preds) {
		if (in_loop(pred, head) != inside)
			continue;
		if (only)
			return true;
		only = pred;
	}
	if (inside)
		return only && only->loop != head;
	return only && (only->succs[1] || only->loop != head->outer);
}

void pass_loops(struct function *function)
{
	for (u32 i = function->blocks.count; i--;) {
		struct block *head = function->blocks.at[i];

		if (head->loop != head)
			continue;
		if (needs_funnel(head, true))
			funnel(function, head, true);
		if (needs_funnel(head, false))
			funnel(function, head, false);
	}
	ir_analyse(function);
}

static bool is_invariant(const struct node *node, const struct block *head)
{
	for (u32 i = 0; i < node->nr_args; i++)
		if (node->args[i] && node->args[i]->block &&
		    in_loop(node->args[i]->block, head))
			return false;
	return true;
}

/* Only what runs in every round is worth computing in advance. */
static void hoist(struct function *function, struct node *node)
{
	for (struct block *head; (head = node->block->loop);) {
		struct block *latch =
			function->blocks.at[head->index + head->loop_size - 1];

		if (!is_invariant(node, head) ||
		    !dominates(node->block, latch) ||
		    head->idom->loop != head->outer)
			return;
		ir_remove(node);
		ir_insert(head->idom, head->idom->last, node);
	}
}

void pass_hoist(struct function *function)
{
	struct block *block;
	struct node *node;

	vec_for_each(block, &function->blocks)
		for_each_node_safe(node, block)
			if (op_is_pure(node->op))
				hoist(function, node);
}
