// SPDX-License-Identifier: MIT
/* Comparison and selection. */
#include "lower.h"

#define UNORDERED HETACC_CMP_NAN
#define ANY_INTEGER (BITS | INTEGERS)

static const struct relation {
	const char *name;
	u16 outcomes;
	u32 types;
} relations[] = {
	{ ".eq", CMP_EQ, NUMBERS },
	{ ".ne", CMP_NE, NUMBERS },
	{ ".lt", CMP_LT, NUMBERS },
	{ ".le", CMP_LE, NUMBERS },
	{ ".gt", CMP_GT, NUMBERS },
	{ ".ge", CMP_GE, NUMBERS },
	{ ".lo", CMP_BELOW, ANY_INTEGER },
	{ ".ls", CMP_BELOW | CMP_EQ, ANY_INTEGER },
	{ ".hi", CMP_ABOVE, ANY_INTEGER },
	{ ".hs", CMP_ABOVE | CMP_EQ, ANY_INTEGER },
	{ ".equ", CMP_EQ | UNORDERED, FLOATS },
	{ ".neu", CMP_NE | UNORDERED, FLOATS },
	{ ".ltu", CMP_LT | UNORDERED, FLOATS },
	{ ".leu", CMP_LE | UNORDERED, FLOATS },
	{ ".gtu", CMP_GT | UNORDERED, FLOATS },
	{ ".geu", CMP_GE | UNORDERED, FLOATS },
	{ ".num", CMP_ANY, FLOATS },
	{ ".nan", UNORDERED, FLOATS },
};

u16 take_relation(struct statement *s, enum type type)
{
	for (u32 i = 0; i < ARRAY_SIZE(relations); i++)
		if (relations[i].types >> type & 1 &&
		    take(s, relations[i].name))
			return relations[i].outcomes;
	refuse(s);
}

static struct node *comparable(struct statement *s, u32 index, enum type type,
			       u32 half, bool flush)
{
	struct node *x = half_of(s->b, source(s, index, type), half);

	type = type_element(type);
	x = flush ? float_flush(s->b, type, x) : x;
	return type == TYPE_F64 ? x : float_convert(s->b, TYPE_F32, type, 0, x);
}

/*
 * Gives the outcome for each half of a packed type, or else the outcome and
 * its opposite, each combined with the third source if there is one.
 */
static void compare(struct statement *s, enum type type, struct node *out[2])
{
	static const u16 tables[] = { TABLE_A & TABLE_B, TABLE_A | TABLE_B,
				      TABLE_A ^ TABLE_B };
	u16 mod = take_relation(s, type);
	int combine = take_any(s, ".and", ".or", ".xor");
	bool flush = type_is_float(type) && take(s, ".ftz");
	bool packed = type != type_element(type);
	struct node *x;

	if (type_is_float(type)) {
		for (u32 half = 0; half <= packed; half++) {
			x = comparable(s, 1, type, half, flush);
			out[half] = ir_op(s->b, OP_CMP_F32, mod, x,
					  comparable(s, 2, type, half, flush),
					  NULL);
		}
	} else {
		if (mod == CMP_EQ || mod == CMP_NE)
			type = TYPE_B8 + __builtin_ctz(type_bytes(type));
		else if (!type_is_signed(type))
			mod |= HETACC_CMP_UNSIGNED;
		x = source_extended(s, 1, type);
		out[0] = ir_cmp(s->b, mod, x, source_extended(s, 2, type));
	}
	if (!packed)
		out[1] = ir_not(s->b, out[0]);
	for (u32 i = 0; i < 2 && combine >= 0; i++)
		out[i] = ir_pred(s->b, tables[combine], out[i],
				 source(s, 3, TYPE_PRED));
}

static struct node *lower_setp(struct statement *s)
{
	const struct operand *to = take_operand(s, 0);
	struct node *outcomes[2];

	compare(s, s->type, outcomes);
	operand_write(s, to, TYPE_PRED, outcomes[0]);
	if (to->second)
		operand_write(s, to->second, TYPE_PRED, outcomes[1]);
	return NULL;
}

static struct node *lower_set(struct statement *s)
{
	static const u32 ones[TYPE_COUNT] = { [TYPE_F16] = 0x3c00,
					      [TYPE_BF16] = 0x3f80,
					      [TYPE_F32] = 0x3f800000 };
	enum type from = take_type(s, NUMBERS);
	u32 yes = ones[type_element(s->type)] ?: ~0u;
	struct node *outcomes[2], *low;

	compare(s, from, outcomes);
	low = ir_selecti(s->b, outcomes[0], yes, 0);
	if (from == type_element(from))
		return low;
	return pack_halves(s->b, low, ir_selecti(s->b, outcomes[1], yes, 0));
}

static struct node *lower_selp(struct statement *s)
{
	struct node *yes = source(s, 1, s->type), *no = source(s, 2, s->type);

	return ir_select(s->b, source(s, 3, TYPE_PRED), yes, no);
}

static struct node *lower_slct(struct statement *s)
{
	enum type type = take_type(s, TYPES(S32) | TYPES(F32));
	struct node *yes = source(s, 1, s->type), *no = source(s, 2, s->type);
	struct node *x = source(s, 3, type);

	if (type == TYPE_F32 && take(s, ".ftz"))
		x = float_flush(s->b, type, x);
	x = ir_op(s->b, type == TYPE_F32 ? OP_CMP_F32 : OP_CMP_32, CMP_GE, x,
		  ir_u32(s->b, 0), NULL);
	return ir_select(s->b, x, yes, no);
}

const struct instruction ptx_compare_rows[] = {
	{ "setp", NUMBERS, lower_setp, 0, 0 },
	{ "set", TYPES(U16) | TYPES(S16) | INTEGERS_32 | TYPES(F32) | HALVES,
	  lower_set, 0, 0 },
	{ "selp", NUMBERS, lower_selp, 0, 0 },
	{ "slct", NUMBERS, lower_slct, 0, 0 },
	{},
};
