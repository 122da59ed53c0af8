// SPDX-License-Identifier: MIT
/* Removes branches that decide nothing, and blocks that do nothing. */
#include "passes.h"

#define MAX_SELECTS 2

static bool only_jumps(const struct block *block)
{
	return block->first->op == OP_BRA && block->succs[0] != block;
}

/* A path from a branch to @merge: directly, or through a block of its own. */
static struct block *last_before(struct block *block, u32 way,
				 const struct block *merge)
{
	struct block *succ = block->succs[way];

	if (succ == merge)
		return block;
	return only_jumps(succ) && succ->preds.count == 1 &&
			       succ->succs[0] == merge ?
		       succ :
		       NULL;
}

/* Where both ways meet again having done nothing, the phis can select. */
static bool select_instead(struct function *function, struct block *block,
			   struct block *merge)
{
	struct block *yes = last_before(block, 0, merge),
		     *no = last_before(block, 1, merge);
	struct builder b = { .function = function };
	u32 if_yes, if_no, selects = 0;
	struct node *phi;

	if (!yes || !no || merge == block)
		return false;
	if_yes = ir_pred_index(merge, yes);
	if_no = ir_pred_index(merge, no);
	for_each_phi(phi, merge)
		if (phi->args[if_yes] != phi->args[if_no])
			selects += phi->bank == BANK_P ? MAX_SELECTS : 1;
	if (selects > MAX_SELECTS)
		return false;
	ir_move_to(&b, block->last);
	for_each_phi(phi, merge)
		if (phi->args[if_yes] != phi->args[if_no])
			phi->args[if_yes] = ir_select(&b, block->last->args[0],
						      phi->args[if_yes],
						      phi->args[if_no]);
	ir_make_jump(block, 0);
	return true;
}

static void simplify_choice(struct function *function, struct block *block)
{
	struct node *condition = ir_current(block->last->args[0]);
	struct block *succ;

	if (is_const(condition)) {
		ir_make_jump(block, !condition->imm);
		return;
	}
	for_each_succ(succ, block)
		if (only_jumps(succ) &&
		    select_instead(function, block, succ->succs[0]))
			return;
}

/* Sends the predecessors of an empty block straight to where it leads. */
static void bypass(struct pool *pool, struct block *block)
{
	struct block *to = block->succs[0];
	u32 via = to->first->op == OP_PHI ? ir_pred_index(to, block) : 0;
	struct node *phi;

	for (u32 i = block->preds.count; i--;) {
		struct block *pred = block->preds.at[i];

		if (pred->succs[0] == to || pred->succs[1] == to)
			continue;
		ir_retarget(pred, block, to);
		ir_remove_pred(block, i);
		ir_add_pred(pool, to, pred);
		for_each_phi(phi, to)
			phi->args[phi->nr_args - 1] = phi->args[via];
	}
}

/* Appends the successor, to which nothing else leads, and leaves it empty. */
static void absorb(struct block *block)
{
	struct block *next = block->succs[0], *succ;
	struct node *node;

	ir_remove(block->last);
	for_each_node_safe(node, next) {
		if (node->op == OP_PHI) {
			ir_replace(node, node->args[0]);
		} else {
			ir_remove(node);
			ir_insert(block, NULL, node);
		}
	}
	for_each_succ(succ, next)
		succ->preds.at[ir_pred_index(succ, next)] = block;
	memcpy(block->succs, next->succs, sizeof(next->succs));
}

static void merge_chains(struct function *function)
{
	struct block *block;

	vec_for_each(block, &function->blocks)
		while (block->last && block->last->op == OP_BRA &&
		       block->succs[0]->preds.count == 1)
			absorb(block);
	ir_resolve(function);
	ir_analyse(function);
}

void pass_branches(struct function *function)
{
	struct block *block;

	merge_chains(function);
	for (u32 i = function->blocks.count; i--;) {
		block = function->blocks.at[i];
		if (block->last->op == OP_BRA_IF)
			simplify_choice(function, block);
	}
	ir_analyse(function);
	/* Backward, so that a run of empty blocks is crossed in one step. */
	for (u32 i = function->blocks.count; --i;)
		if (only_jumps(function->blocks.at[i]))
			bypass(ir_pool(function), function->blocks.at[i]);
	ir_analyse(function);
	merge_chains(function);
}
