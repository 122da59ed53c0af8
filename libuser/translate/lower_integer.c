// SPDX-License-Identifier: MIT
/* Integer arithmetic. */
#include "lower.h"

static enum op signed_or_not(const struct statement *s)
{
	return type_is_signed(s->type) ? s->row->op : s->row->other;
}

static struct node *widen(struct statement *s, struct node *x)
{
	return ir_op1(s->b, type_is_signed(s->type) ? OP_SEXT : OP_ZEXT, x);
}

struct node *add_saturated(struct statement *s, enum op op, struct node *x,
			   struct node *y)
{
	struct node *exact;

	if (s->type != TYPE_S32)
		refuse(s);
	exact = ir_op2(s->b, op, widen(s, x), widen(s, y));
	exact = ir_opi(s->b, OP_MAX_S32, exact, (s64)INT32_MIN);
	return ir_op1(s->b, OP_LOW, ir_opi(s->b, OP_MIN_S32, exact, INT32_MAX));
}

/*
 * x + y or x - y, with .sat, the carry in if @chained, and .cc. As on a GPU, a
 * subtraction adds the complement, so its carry is set unless it borrows.
 */
static struct node *add(struct statement *s, enum op op, struct node *x,
			struct node *y, bool chained)
{
	struct builder *b = s->b;
	struct node *sum, *total, *carry, *out;

	if (!chained && take(s, ".sat"))
		return add_saturated(s, op, x, y);
	if (!chained && !s->nr_modifiers)
		return ir_op2(b, op, x, y);
	if (type_bytes(s->type) < 4)
		refuse(s);
	carry = chained ? ir_get(b, s->body->carry) :
			  ir_u32(b, op == OP_SUB_32);
	if (x->bank == BANK_D)
		carry = ir_op1(b, OP_ZEXT, carry);
	sum = ir_op2(b, OP_ADD_32, x, op == OP_SUB_32 ? ir_not(b, y) : y);
	total = ir_op2(b, OP_ADD_32, sum, carry);
	if (!take(s, ".cc"))
		return total;
	out = ir_cmp(b, CMP_BELOW, sum, x);
	out = ir_pred(b, TABLE_A | TABLE_B, out,
		      ir_cmp(b, CMP_BELOW, total, sum));
	out = ir_selecti(b, out, 1, 0);
	if (s->guard)
		out = ir_select(b, s->guard, out, ir_get(b, s->body->carry));
	ir_set(b, s->body->carry, out);
	return total;
}

static struct node *lower_add(struct statement *s)
{
	struct node *x = source(s, 1, s->type), *y = source(s, 2, s->type);

	return add(s, s->row->op, x, y, s->row->other);
}

/* Also makes the statement's type that of the product. */
static struct node *multiply(struct statement *s)
{
	int part = take_any(s, ".lo", ".hi", ".wide");
	bool sign = type_is_signed(s->type);
	struct builder *b = s->b;
	struct node *x, *y;

	if (part < 0 || (part == 2 && type_bytes(s->type) == 8))
		refuse(s);
	x = part ? source_extended(s, 1, s->type) : source(s, 1, s->type);
	y = part ? source_extended(s, 2, s->type) : source(s, 2, s->type);
	if (part == 2)
		s->type++;
	if (part == 2 && type_bytes(s->type) == 8)
		return ir_op2(b, sign ? OP_MULW_S32 : OP_MULW_U32, x, y);
	if (part == 1 && type_bytes(s->type) > 2)
		return ir_op2(b, sign ? OP_MULHI_S32 : OP_MULHI_U32, x, y);
	return half_of(b, ir_op2(b, OP_MUL_32, x, y), part == 1);
}

static struct node *lower_mad(struct statement *s)
{
	struct node *product = multiply(s);

	return add(s, OP_ADD_32, product, source(s, 3, s->type), s->row->other);
}

static struct node *lower_mul24(struct statement *s)
{
	int part = take_any(s, ".lo", ".hi");
	bool sign = type_is_signed(s->type);
	struct builder *b = s->b;
	struct node *x = ir_extend(b, source(s, 1, s->type), 24, sign);
	struct node *y = ir_extend(b, source(s, 2, s->type), 24, sign);

	if (part < 0)
		refuse(s);
	if (!part)
		return ir_op2(b, OP_MUL_32, x, y);
	x = ir_op2(b, sign ? OP_MULW_S32 : OP_MULW_U32, x, y);
	return ir_op1(b, OP_LOW, ir_opi(b, OP_SHR_U32, x, 16));
}

static struct node *lower_mad24(struct statement *s)
{
	struct node *product = lower_mul24(s);

	return add(s, OP_ADD_32, product, source(s, 3, s->type), false);
}

static struct node *lower_binary(struct statement *s)
{
	struct node *x = source_extended(s, 1, s->type);

	return ir_op2(s->b, signed_or_not(s), x,
		      source_extended(s, 2, s->type));
}

static struct node *lower_sad(struct statement *s)
{
	struct node *x = source_extended(s, 1, s->type);
	struct node *y = source_extended(s, 2, s->type);
	bool sign = type_is_signed(s->type);
	struct node *high = ir_op2(s->b, sign ? OP_MAX_S32 : OP_MAX_U32, x, y);
	struct node *low = ir_op2(s->b, sign ? OP_MIN_S32 : OP_MIN_U32, x, y);

	x = ir_op2(s->b, OP_SUB_32, high, low);
	return ir_op2(s->b, OP_ADD_32, x, source(s, 3, s->type));
}

static struct node *lower_neg(struct statement *s)
{
	return ir_neg(s->b, source(s, 1, s->type));
}

static struct node *lower_abs(struct statement *s)
{
	struct node *x = source_extended(s, 1, s->type);

	return ir_op2(s->b, OP_MAX_S32, x, ir_neg(s->b, x));
}

static struct node *field(struct builder *b, struct node *x, u32 index,
			  u32 bits, enum type type)
{
	return ir_extend(b, ir_opi(b, OP_SHR_U32, x, index * bits), bits,
			 type_is_signed(type));
}

/* dp4a and dp2a; the row's op is the number of products. */
static struct node *lower_dot(struct statement *s)
{
	enum type y_type = take_type(s, INTEGERS_32);
	u32 count = s->row->op;
	int part = count == 2 ? take_any(s, ".lo", ".hi") : 0;
	struct node *x = source(s, 1, s->type), *y = source(s, 2, y_type);
	struct node *sum = source(s, 3, TYPE_B32);

	if (part < 0)
		refuse(s);
	for (u32 i = 0; i < count; i++) {
		struct node *left = field(s->b, x, i, 32 / count, s->type);
		struct node *right = field(s->b, y, part * 2 + i, 8, y_type);

		sum = ir_op2(s->b, OP_ADD_32,
			     ir_op2(s->b, OP_MUL_32, left, right), sum);
	}
	return sum;
}

#define SIGNED (TYPES(S16) | TYPES(S32) | TYPES(S64))

/* For the sums, @other says whether the carry comes in. */
const struct instruction ptx_integer_rows[] = {
	{ "add", INTEGERS, lower_add, OP_ADD_32, false },
	{ "sub", INTEGERS, lower_add, OP_SUB_32, false },
	{ "addc", INTEGERS_32_64, lower_add, OP_ADD_32, true },
	{ "subc", INTEGERS_32_64, lower_add, OP_SUB_32, true },
	{ "mul", INTEGERS, multiply, 0, 0 },
	{ "mad", INTEGERS, lower_mad, 0, false },
	{ "madc", INTEGERS_32_64, lower_mad, 0, true },
	{ "mul24", INTEGERS_32, lower_mul24, 0, 0 },
	{ "mad24", INTEGERS_32, lower_mad24, 0, 0 },
	{ "div", INTEGERS, lower_binary, OP_DIV_S32, OP_DIV_U32 },
	{ "rem", INTEGERS, lower_binary, OP_REM_S32, OP_REM_U32 },
	{ "min", INTEGERS, lower_binary, OP_MIN_S32, OP_MIN_U32 },
	{ "max", INTEGERS, lower_binary, OP_MAX_S32, OP_MAX_U32 },
	{ "sad", INTEGERS, lower_sad, 0, 0 },
	{ "neg", SIGNED, lower_neg, 0, 0 },
	{ "abs", SIGNED, lower_abs, 0, 0 },
	{ "dp4a", INTEGERS_32, lower_dot, 4, 0 },
	{ "dp2a", INTEGERS_32, lower_dot, 2, 0 },
	{},
};
