// SPDX-License-Identifier: MIT
/* Prints a function between passes. */
#include "ir.h"

static void print_value(FILE *out, const struct node *node)
{
	if (is_const(node))
		fprintf(out, " %#llx", node->imm);
	else if (node->op == OP_INPUT)
		fprintf(out, " input%u.%llu", node->mod, node->imm);
	else
		fprintf(out, " %c%u", "rdpq_"[node->bank], node -> number);
}

static void print_node(FILE *out, const struct node *node)
{
	fputs("   ", out);
	if (node->bank != BANK_NO) {
		print_value(out, node);
		fputs(" =", out);
	}
	fprintf(out, " %s", ir_opcodes[node->op].mnemonic);
	if (node->mod)
		fprintf(out, "/%#x", node->mod);
	if (node->op == OP_CALL)
		fprintf(out, " %s",
			node->callees->functions.at[0]->symbol->name);
	else if (node->op == OP_GET || node->op == OP_SET ||
		 node->op == OP_SLOT)
		fprintf(out, " <%p>", (void *)node->variable);
	for (u32 i = 0; i < node->nr_args; i++)
		if (node->args[i])
			print_value(out, node->args[i]);
	if (node->imm)
		fprintf(out, " %+lld", (s64)node->imm);
	fputc('\n', out);
}

void ir_dump(FILE *out, const struct function *function, const char *after)
{
	struct block *block, *other;
	struct node *node;
	u32 number = 0;

	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			node->number = number++;
	fprintf(out, "%s after %s\n", function->symbol->name, after);
	vec_for_each(block, &function->blocks) {
		fprintf(out, "  b%u: depth %u, from", block->index,
			block->depth);
		vec_for_each(other, &block->preds)
			fprintf(out, " b%u", other->index);
		fputs(", to", out);
		for_each_succ(other, block)
			fprintf(out, " b%u", other->index);
		fputc('\n', out);
		for_each_node(node, block)
			print_node(out, node);
	}
}
