// SPDX-License-Identifier: MIT
/*
 * Makes one instruction of two where the device has it. This hides structure
 * from the other passes, so it comes after them. It needs the use counts.
 */
#include "passes.h"

static bool is_negation(const struct node *node)
{
	return op_narrow(node->op) == OP_XOR_32 &&
	       is_value(node->args[1], 1ull << (bank_bits(node->bank) - 1));
}

static bool is_integer_product(const struct node *node)
{
	return node->op == OP_MUL_32 ||
	       (node->op == OP_SHL_32 && is_const(node->args[1]) &&
		node->args[1]->imm < 32);
}

/* The product that the sum @node could absorb, as an argument's index, or -1. */
static int product_of(const struct node *node)
{
	enum op op = op_narrow(node->op);
	bool real = (op == OP_ADD_F32 || op == OP_SUB_F32) && node->contracts;
	int best = -1;

	for (int i = 0; i < 2 && (real || node->op == OP_ADD_32); i++) {
		const struct node *x = node->args[i];

		if (!(real ? op_narrow(x->op) == OP_MUL_F32 && x->contracts :
			     is_integer_product(x)) ||
		    x->block->loop != node->block->loop)
			continue;
		if (best < 0 || x->uses < node->args[best]->uses)
			best = i;
	}
	return best;
}

static void absorb_product(struct builder *b, struct node *node, int which)
{
	struct node *product = node->args[which];

	if (op_narrow(node->op) == OP_SUB_F32)
		node->mod = which ? HETACC_FMA_NEG_PRODUCT :
				    HETACC_FMA_NEG_ADDEND;
	node->op = node->op == OP_ADD_32 ? OP_MAD_32 :
					   op_in_bank(OP_FMA_F32, node->bank);
	node->args[2] = node->args[!which];
	node->args[0] = product->args[0];
	node->args[1] = product->op == OP_SHL_32 ?
				ir_u32(b, 1u << product->args[1]->imm) :
				product->args[1];
}

static void absorb_negations(struct node *fma)
{
	for (u32 i = 0; i < 3; i++) {
		if (is_negation(fma->args[i])) {
			fma->args[i] = fma->args[i]->args[0];
			fma->mod ^= i == 2 ? HETACC_FMA_NEG_ADDEND :
					     HETACC_FMA_NEG_PRODUCT;
		}
	}
}

/* "not (a < b)" is "a >= b", if the comparison has no other use. */
static void absorb_comparison(struct node *node)
{
	const struct node *x = node->args[0];
	enum op op = op_narrow(x->op);

	if (x != node->args[1] || (node->mod & 9) != 1 || x->uses != 2 ||
	    (op != OP_CMP_32 && op != OP_CMP_F32))
		return;
	node->op = x->op;
	node->mod = x->mod ^
		    (op == OP_CMP_32 ? CMP_ANY : CMP_ANY | HETACC_CMP_NAN);
	memcpy(node->own_args, x->own_args, sizeof(x->own_args));
}

void pass_fuse(struct function *function)
{
	struct builder b = { .function = function };
	node_list sums = {};
	struct block *block;
	struct node *node;

	/* A product goes only if all its uses absorb it. */
	vec_for_each(block, &function->blocks) {
		for_each_node(node, block) {
			node->count = 0;
			if (product_of(node) < 0)
				continue;
			node->args[product_of(node)]->count++;
			vec_push(ir_pool(function), &sums, node);
		}
	}
	vec_for_each(node, &sums) {
		const struct node *product = node->args[product_of(node)];

		if (product->count == product->uses)
			absorb_product(&b, node, product_of(node));
	}
	vec_for_each(block, &function->blocks) {
		for_each_node(node, block) {
			if (op_narrow(node->op) == OP_FMA_F32)
				absorb_negations(node);
			else if (node->op == OP_PRED)
				absorb_comparison(node);
		}
	}
}
