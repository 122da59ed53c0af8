// SPDX-License-Identifier: MIT
/*
 * Replaces each GET by the value that was SET, adding phis at the dominance
 * frontiers after Cytron and others. A variable starts out as zero.
 */
#include "passes.h"

typedef VEC(struct variable *) variable_list;

static void find_frontiers(struct function *function)
{
	struct block *block, *pred;

	vec_for_each(block, &function->blocks) {
		block->frontier.count = 0;
		block->mark = NULL;
	}
	vec_for_each(block, &function->blocks) {
		vec_for_each(pred, &block->preds) {
			for (struct block *b = pred;
			     b != block->idom && b->mark != block;
			     b = b->idom) {
				b->mark = block;
				vec_push(ir_pool(function), &b->frontier,
					 block);
			}
		}
	}
}

/* Most variables have one SET that comes before every GET, and need no phi. */
static variable_list find_merged_variables(struct function *function)
{
	variable_list merged = {};
	struct block *block;
	struct node *node;

	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			if (node->op == OP_SET)
				vec_push(ir_pool(function),
					 &node->variable->sets, node);
	vec_for_each(block, &function->blocks) {
		for_each_node(node, block) {
			struct variable *v = node->variable;

			if (node->op != OP_GET || v->needs_phis ||
			    !v->sets.count)
				continue;
			v->needs_phis = v->sets.count > 1 ||
					v->sets.at[0]->block == block ||
					!dominates(v->sets.at[0]->block, block);
			if (v->needs_phis)
				vec_push(ir_pool(function), &merged, v);
		}
	}
	return merged;
}

static void place_phis(struct pool *pool, struct variable *variable)
{
	struct block *merge;
	struct node *def;

	vec_for_each(def, &variable->sets) {
		vec_for_each(merge, &def->block->frontier) {
			struct node *phi;

			if (merge->mark == variable)
				continue;
			merge->mark = variable;
			phi = ir_node(pool, OP_PHI, variable->bank,
				      merge->preds.count);
			phi->variable = variable;
			phi->line = merge->first->line;
			ir_insert(merge, merge->first, phi);
			vec_push(pool, &variable->sets, phi);
		}
	}
}

/* Each variable has a stack of its definitions on the way down the tree. */
static struct node *reaching(struct builder *b, struct variable *variable)
{
	struct node *def = variable->reaching;

	while (def && !dominates(def->block, b->block))
		def = def->chain;
	variable->reaching = def;
	if (!def)
		return ir_const(b, variable->bank, 0);
	return def->op == OP_SET ? ir_current(def->args[0]) : def;
}

static void rename_block(struct builder *b)
{
	struct block *succ;
	struct node *node;

	for_each_node_safe(node, b->block) {
		if (node->op == OP_GET) {
			ir_replace(node, reaching(b, node->variable));
		} else if (node->op == OP_SET ||
			   (node->op == OP_PHI && node->variable)) {
			reaching(b, node->variable);
			node->chain = node->variable->reaching;
			node->variable->reaching = node;
		}
	}
	for_each_succ(succ, b->block) {
		u32 index;

		if (succ->first->op != OP_PHI)
			continue;
		index = ir_pred_index(succ, b->block);
		for_each_phi(node, succ)
			if (node->variable)
				node->args[index] = reaching(b, node->variable);
	}
}

void pass_ssa(struct function *function)
{
	struct pool *pool = ir_pool(function);
	struct block **preorder =
		pool_array(pool, struct block *, function->blocks.count);
	variable_list merged = find_merged_variables(function);
	struct builder b = { .function = function };
	struct variable *variable;
	struct block *block;
	struct node *node;

	if (merged.count)
		find_frontiers(function);
	vec_for_each(variable, &merged)
		place_phis(pool, variable);
	vec_for_each(block, &function->blocks)
		preorder[block->tree_index] = block;
	for (u32 i = 0; i < function->blocks.count; i++) {
		b.block = preorder[i];
		rename_block(&b);
	}
	vec_for_each(block, &function->blocks) {
		for_each_node_safe(node, block) {
			ir_resolve_args(node);
			if (node->op == OP_SET)
				ir_remove(node);
			else if (node->op == OP_PHI)
				node->variable = NULL;
		}
	}
}
