// SPDX-License-Identifier: MIT
/* Checks what every pass may assume, so that a fault shows where it was made. */
#include "ir.h"

static const char *check_edges(const struct block *block)
{
	const struct block *other;
	u32 succs = 0;

	if (!block->last || !op_ends_block(block->last->op))
		return "a block has no end";
	for_each_succ(other, block)
		succs++;
	if (succs !=
	    (block->last->op == OP_BRA_IF ? 2 : block->last->op == OP_BRA))
		return "a block has the wrong number of successors";
	if (succs == 2 && block->succs[0] == block->succs[1])
		return "a branch goes to one block both ways";
	vec_for_each(other, &block->preds)
		if (other->succs[0] != block && other->succs[1] != block)
			return "a predecessor does not lead to its block";
	return NULL;
}

static const char *check_argument(const struct node *node, u32 index)
{
	const struct node *arg = node->args[index];
	const struct block *user = node->block;

	if (!arg || arg->op == OP_INPUT)
		return NULL;
	if (!arg->block || arg->block->mark != user->mark)
		return "an argument was removed";
	if (node->op == OP_PHI)
		user = user->preds.at[index];
	else if (arg->block == user && arg->number >= node->number)
		return "an argument comes after its use";
	return dominates(arg->block, user) ? NULL :
					     "an argument is not always there";
}

static enum bank wanted_bank(const struct node *node, u32 index)
{
	if (node->op == OP_PHI || node->op == OP_COPY)
		return node->bank;
	if (node->op == OP_ST_128 && index >= 2)
		return BANK_D;
	if (node->op == OP_SET)
		return node->variable->bank;
	if (node->op >= HETACC_OP_COUNT || op_is_call(node->op) ||
	    node->op == OP_RET)
		return node->args[index]->bank;
	return ir_opcodes[node->op].src[index];
}

static const char *check_node(const struct node *node)
{
	const char *fault = NULL;

	if (op_ends_block(node->op) && node->next)
		return "a block goes on after its end";
	if (node->op == OP_PHI && (node->nr_args != node->block->preds.count ||
				   (node->prev && node->prev->op != OP_PHI)))
		return "a phi does not fit its block";
	if (node->op == OP_RESULT && node->prev != node->args[0] &&
	    (!node->prev || node->prev->op != OP_RESULT))
		return "a result is apart from its call";
	for (u32 i = 0; i < node->nr_args && !fault; i++) {
		if ((node->args[i] ? node->args[i]->bank : BANK_NO) !=
		    wanted_bank(node, i))
			return "an argument is in the wrong bank";
		fault = check_argument(node, i);
	}
	return fault;
}

void ir_validate(struct function *function, const char *after)
{
	const void *current = pool_alloc(ir_pool(function), 1);
	const char *fault = NULL;
	struct block *block;
	struct node *node;
	u32 number = 0;

	vec_for_each(block, &function->blocks) {
		block->mark = current;
		for_each_node(node, block)
			node->number = number++;
	}
	vec_for_each(block, &function->blocks) {
		fault = fault ?: check_edges(block);
		for_each_node(node, block)
			fault = fault ?: check_node(node);
	}
	if (fault)
		pool_fail(ir_pool(function),
			  "internal error in %s after the %s pass: %s",
			  function->symbol->name, after, fault);
}
