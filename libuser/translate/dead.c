// SPDX-License-Identifier: MIT
/* Removes the nodes that nothing observable needs, and counts the uses. */
#include "passes.h"

static bool has_effect(const struct node *node)
{
	switch (node->op) {
	case OP_PHI:
	case OP_ARG:
	case OP_RESULT:
	case OP_STACK:
	case OP_ACTIVE:
	case OP_CLOCK:
		return false;
	default:
		if (op_is_load(node->op))
			return node->mod & HETACC_MEM_VOLATILE;
		return !op_is_pure(node->op);
	}
}

/* Counts the uses that @root makes, and those of whatever that revives. */
static void keep(struct node *root)
{
	struct node *work = root;

	root->chain = NULL;
	while (work) {
		struct node *node = work;

		work = node->chain;
		for (u32 i = 0; i < node->nr_args; i++) {
			struct node *arg = node->args[i];

			if (!arg || arg->op == OP_INPUT || arg->uses++ ||
			    has_effect(arg))
				continue;
			arg->chain = work;
			work = arg;
		}
	}
}

void pass_dead(struct function *function)
{
	struct block *block;
	struct node *node;

	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			node->uses = 0;
	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			if (has_effect(node))
				keep(node);

	function->size = 0;
	vec_for_each(block, &function->blocks) {
		for_each_node_safe(node, block) {
			if (!node->uses && !has_effect(node)) {
				ir_remove(node);
				continue;
			}
			function->size++;
			if (!node->uses && op_narrow(node->op) == OP_ATOM_32) {
				node->op = op_in_bank(OP_RED_32, node->bank);
				node->bank = BANK_NO;
			}
		}
	}
}
