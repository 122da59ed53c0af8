// SPDX-License-Identifier: MIT
/*
 * Orders a function's blocks and finds its dominators and loops.
 *
 * The engine always runs the lowest instruction that has lanes, so lanes meet
 * soonest if every edge but those that close a loop goes forward and each
 * loop's blocks are adjacent. A cycle with two ways in is not a loop here; its
 * backward edge is merely slower.
 */
#include "ir.h"

#define UNSEEN UINT32_MAX

/* Of two successors, the one that came later in the text stays later. */
static struct block *unseen_succ(const struct block *block)
{
	struct block *succ, *best = NULL;

	for_each_succ(succ, block)
		if (succ->number == UNSEEN &&
		    (!best || succ->index > best->index))
			best = succ;
	return best;
}

static void sort_reverse_postorder(struct function *function)
{
	block_list *blocks = &function->blocks;
	struct block *block, *succ, *entry = blocks->at[0];
	u32 count = 0;

	vec_for_each(block, blocks)
		block->number = UNSEEN;
	/* The path back to the entry is kept in idom. */
	entry->idom = NULL;
	entry->number = 0;
	for (block = entry; block;) {
		succ = unseen_succ(block);
		if (succ) {
			succ->number = 0;
			succ->idom = block;
			block = succ;
		} else {
			blocks->at[count++] = block;
			block = block->idom;
		}
	}
	blocks->count = count;
	for (u32 i = 0; i < count / 2; i++) {
		block = blocks->at[i];
		blocks->at[i] = blocks->at[count - 1 - i];
		blocks->at[count - 1 - i] = block;
	}
	vec_for_each(block, blocks) {
		block->index = block_at;
		block->idom = NULL;
		block->loop = NULL;
		block->outer = NULL;
		block->loop_size = 0;
		block->tree_size = 1;
		for (u32 i = block->preds.count; i--;)
			if (block->preds.at[i]->number == UNSEEN)
				ir_remove_pred(block, i);
	}
}

/* Blocks with @stamp were passed before, and so lie under @known. */
static struct block *common_dominator(struct block *known, struct block *other,
				      u32 stamp)
{
	while (known != other && other->number != stamp) {
		if (other->index > known->index) {
			other->number = stamp;
			other = other->idom;
		} else {
			known = known->idom;
		}
	}
	return known;
}

/* The iteration of Cooper, Harvey and Kennedy. */
static void find_dominators(const block_list *blocks)
{
	struct block *block, *pred;
	bool changed;
	u32 stamp = 0;

	do {
		changed = false;
		vec_for_each(block, blocks) {
			struct block *idom = NULL;

			stamp++;
			vec_for_each(pred, &block->preds)
				if (pred->idom || !pred->index)
					idom = idom ? common_dominator(idom,
								       pred,
								       stamp) :
						      pred;
			changed |= idom != block->idom;
			block->idom = idom;
		}
	} while (changed);

	for (u32 i = blocks->count; --i;)
		blocks->at[i]->idom->tree_size += blocks->at[i]->tree_size;
	vec_for_each(block, blocks) {
		block->tree_index = block->idom ? block->idom->number : 0;
		block->number = block->tree_index + 1;
		if (block->idom)
			block->idom->number += block->tree_size;
	}
}

/* Inner loops are already known, and are taken in whole. */
static void find_loop(struct pool *pool, struct block *head, block_list *work)
{
	struct block *block, *pred;

	vec_for_each(pred, &head->preds)
		if (dominates(head, pred))
			vec_push(pool, work, pred);
	if (!work->count)
		return;
	head->loop = head;
	head->loop_size = 1;
	while (work->count) {
		block = vec_pop(work);
		if (block->loop) {
			for (block = block->loop; block->outer;)
				block = block->outer;
			if (block == head)
				continue;
			block->outer = head;
			head->loop_size += block->loop_size;
		} else {
			block->loop = head;
			head->loop_size++;
		}
		vec_for_each(pred, &block->preds)
			vec_push(pool, work, pred);
	}
}

/* Pulls each loop's blocks up behind its head, and puts traps last. */
static void gather_loops(const block_list *blocks)
{
	u32 next = 0, last = blocks->count;
	struct block *block;

	vec_for_each(block, blocks) {
		struct block *around = block->loop == block ? block->outer :
							      block->loop;
		u32 *position = around ? &around->number : &next;

		block->depth =
			(around ? around->depth : 0) + (block->loop == block);
		if (block->last->op == OP_TRAP) {
			block->index = --last;
			continue;
		}
		block->index = *position;
		block->number = block->index + 1;
		*position += block->loop_size ?: 1;
	}
	for (u32 i = 0; i < blocks->count; i++) {
		while ((block = blocks->at[i])->index != i) {
			blocks->at[i] = blocks->at[block->index];
			blocks->at[block->index] = block;
		}
	}
}

void ir_analyse(struct function *function)
{
	block_list work = {};

	sort_reverse_postorder(function);
	find_dominators(&function->blocks);
	for (u32 i = function->blocks.count; i--;)
		find_loop(ir_pool(function), function->blocks.at[i], &work);
	gather_loops(&function->blocks);
}
