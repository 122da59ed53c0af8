/* SPDX-License-Identifier: MIT */
/*
 * Adds nodes to a function. An operation that comes in two widths is named by
 * its 32-bit form, and takes the width of its first argument.
 */
#ifndef PTX_BUILD_H
#define PTX_BUILD_H

#include "ir.h"

#define CMP_LT HETACC_CMP_LT
#define CMP_EQ HETACC_CMP_EQ
#define CMP_GT HETACC_CMP_GT
#define CMP_NE (CMP_LT | CMP_GT)
#define CMP_LE (CMP_LT | CMP_EQ)
#define CMP_GE (CMP_GT | CMP_EQ)
#define CMP_ANY (CMP_LT | CMP_EQ | CMP_GT)
#define CMP_BELOW (CMP_LT | HETACC_CMP_UNSIGNED)
#define CMP_ABOVE (CMP_GT | HETACC_CMP_UNSIGNED)

struct builder {
	struct function *function;
	struct block *block;
	struct node *before; /* NULL: at the end of the block */
	const struct ptx_line *line;
	struct node_set *known; /* if set, pure nodes are simplified as made */
	u32 nesting;
};

void ir_move_to(struct builder *b, struct node *before);
struct node *ir_place(struct builder *b, enum op op, enum bank bank,
		      u32 nr_args);
struct node *ir_op(struct builder *b, enum op op, u16 mod, struct node *x,
		   struct node *y, struct node *z);
struct node *ir_input(struct builder *b, enum bank bank,
		      enum hetacc_input_kind kind, u64 value);
struct node *ir_slot(struct builder *b, struct slot *slot, u64 offset);
struct node *ir_result(struct builder *b, struct node *of, enum bank bank,
		       u32 index);
struct node *ir_load(struct builder *b, enum op op, u16 mod,
		     struct node *address, s32 offset);
struct node *ir_store(struct builder *b, enum op op, u16 mod,
		      struct node *address, s32 offset, struct node *value);
struct node *ir_extend(struct builder *b, struct node *x, u32 bits, bool sign);
struct node *ir_move(struct builder *b, struct node *x);

struct variable *ir_variable(struct builder *b, enum bank bank);
struct node *ir_get(struct builder *b, struct variable *variable);
void ir_set(struct builder *b, struct variable *variable, struct node *value);

void ir_jump(struct builder *b, struct block *to);
void ir_branch(struct builder *b, struct node *condition, struct block *yes,
	       struct block *no);

/* simplify.c: returns what stands for the pure @node, which may be itself. */
struct node *ir_simplify(struct builder *b, struct node *node);

static inline struct node *ir_const(struct builder *b, enum bank bank, u64 x)
{
	return ir_input(b, bank, HETACC_INPUT_CONSTANT, x & bank_mask(bank));
}

static inline struct node *ir_u32(struct builder *b, u32 x)
{
	return ir_const(b, BANK_R, x);
}

static inline struct node *ir_op1(struct builder *b, enum op op, struct node *x)
{
	return ir_op(b, op, 0, x, NULL, NULL);
}

static inline struct node *ir_op2(struct builder *b, enum op op, struct node *x,
				  struct node *y)
{
	return ir_op(b, op, 0, x, y, NULL);
}

/* With a constant as the second argument. */
static inline struct node *ir_opi(struct builder *b, enum op op, struct node *x,
				  u64 y)
{
	enum bank bank = ir_opcodes[op_in_bank(op, x->bank)].src[1];

	return ir_op2(b, op, x, ir_const(b, bank, y));
}

static inline struct node *ir_cmp(struct builder *b, u16 mod, struct node *x,
				  struct node *y)
{
	return ir_op(b, OP_CMP_32, mod, x, y, NULL);
}

static inline struct node *ir_cmpi(struct builder *b, u16 mod, struct node *x,
				   u64 y)
{
	return ir_cmp(b, mod, x, ir_const(b, x->bank, y));
}

static inline struct node *ir_pred(struct builder *b, u16 table, struct node *x,
				   struct node *y)
{
	return ir_op(b, OP_PRED, table & TABLE_TRUE, x, y, NULL);
}

static inline struct node *ir_not(struct builder *b, struct node *x)
{
	if (x->bank == BANK_P)
		return ir_pred(b, ~TABLE_A, x, x);
	return ir_opi(b, OP_XOR_32, x, ~0ull);
}

static inline struct node *ir_neg(struct builder *b, struct node *x)
{
	return ir_op2(b, OP_SUB_32, ir_const(b, x->bank, 0), x);
}

static inline struct node *ir_permute(struct builder *b, struct node *x,
				      struct node *y, u32 selector)
{
	return ir_op(b, OP_PRMT_32, 0, x, y, ir_u32(b, selector));
}

struct node *ir_select(struct builder *b, struct node *condition,
		       struct node *yes, struct node *no);

static inline struct node *ir_selecti(struct builder *b, struct node *condition,
				      u32 yes, u32 no)
{
	return ir_select(b, condition, ir_u32(b, yes), ir_u32(b, no));
}

#endif /* PTX_BUILD_H */
