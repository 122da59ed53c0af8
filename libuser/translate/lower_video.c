// SPDX-License-Identifier: MIT
/* The video instructions, on one part of a word or on all its halves or bytes. */
#include "lower.h"

enum video_op {
	ADD,
	SUB,
	ABSDIFF,
	MIN,
	MAX,
	AVERAGE,
	SHL,
	SHR,
	SET
};

struct video {
	struct builder *b;
	enum video_op op;
	enum type types[2]; /* of the sources */
	u16 relation;
	bool wraps;
	bool saturates;
	bool is_signed; /* the result */
};

static struct video begin(struct statement *s)
{
	struct video v = { s->b, s->row->op,
			   .is_signed = type_is_signed(s->type) };

	v.types[0] = v.op == SET ? s->type : take_type(s, INTEGERS_32);
	v.types[1] = take_type(s, INTEGERS_32);
	if (v.op == SET)
		v.relation = take_relation(s, TYPE_S32);
	if (v.op == SHL || v.op == SHR)
		v.wraps = take_any(s, ".clamp", ".wrap") == 1;
	v.saturates = take(s, ".sat");
	return v;
}

/* @x and @y are signed, and have room for the exact result. */
static struct node *compute(const struct video *v, struct node *x,
			    struct node *y)
{
	struct builder *b = v->b;

	switch (v->op) {
	case ADD:
		return ir_op2(b, OP_ADD_32, x, y);
	case SUB:
		return ir_op2(b, OP_SUB_32, x, y);
	case ABSDIFF:
		x = ir_op2(b, OP_SUB_32, x, y);
		return ir_op2(b, OP_MAX_S32, x, ir_neg(b, x));
	case MIN:
		return ir_op2(b, OP_MIN_S32, x, y);
	case MAX:
		return ir_op2(b, OP_MAX_S32, x, y);
	case AVERAGE: /* rounds away from zero */
		x = ir_op2(b, OP_ADD_32, x, y);
		y = ir_op2(b, OP_ADD_32, x, ir_opi(b, OP_SHR_S32, x, 31));
		return ir_opi(b, OP_SHR_S32, ir_opi(b, OP_ADD_32, y, 1), 1);
	case SET:
		return ir_select(b, ir_cmp(b, v->relation, x, y),
				 ir_const(b, x->bank, 1),
				 ir_const(b, x->bank, 0));
	default:
		y = ir_op1(b, OP_LOW, y);
		y = v->wraps ? ir_opi(b, OP_AND_32, y, 31) :
			       ir_opi(b, OP_MIN_U32, y, 32);
		return ir_op2(b, v->op == SHL ? OP_SHL_32 : OP_SHR_S32, x, y);
	}
}

/* Part @index of the @bits-bit parts of @x. */
static struct node *part(struct builder *b, struct node *x, u32 index, u32 bits,
			 enum type type)
{
	return ir_extend(b, ir_opi(b, OP_SHR_U32, x, index * bits), bits,
			 type_is_signed(type));
}

static struct node *insert(struct builder *b, struct node *into, struct node *x,
			   u32 index, u32 bits)
{
	u32 mask = low_bits(bits) << index * bits;

	x = ir_opi(b, OP_AND_32, ir_opi(b, OP_SHL_32, x, index * bits), mask);
	return ir_op2(b, OP_OR_32, x, ir_opi(b, OP_AND_32, into, ~mask));
}

/* An operand, and apart from it a selector such as ".b3" or ".h10". */
struct selected {
	struct operand operand;
	u32 bits; /* 32 if there is no selector */
	struct word digits;
};

static struct selected take_selected(struct statement *s, u32 index, u32 words)
{
	struct selected x = { *take_operand(s, index), 32, {} };
	struct word suffix = x.operand.suffix;

	if (suffix.length < 3)
		return x;
	x.operand.suffix = (struct word){};
	x.bits = suffix.text[1] == 'b' ? 8 : 16;
	x.digits = (struct word){ suffix.text + 2, suffix.length - 2 };
	for (u32 i = 0; i < x.digits.length; i++)
		if ((u32)x.digits.text[i] - '0' >= words * 32 / x.bits)
			refuse(s);
	if (suffix.text[1] != 'b' && suffix.text[1] != 'h')
		refuse(s);
	return x;
}

static u32 only_digit(struct statement *s, const struct selected *x)
{
	if (x->digits.length > 1)
		refuse(s);
	return x->digits.length ? x->digits.text[0] - '0' : 0;
}

static struct node *widen(struct builder *b, struct node *x, bool sign)
{
	return ir_op1(b, sign ? OP_SEXT : OP_ZEXT, x);
}

/* Merging into a part of the result is refused: GPUs do not do as PTX says. */
static struct node *lower_scalar(struct statement *s)
{
	static const enum op afterwards[] = { OP_ADD_64, OP_MIN_S64,
					      OP_MAX_S64 };
	struct video v = begin(s);
	int then = take_any(s, ".add", ".min", ".max");

	struct builder *b = s->b;
	struct node *x[2], *y;

	for (u32 i = 0; i < 2; i++) {
		struct selected from = take_selected(s, i + 1, 1);

		y = operand_read(s, &from.operand, TYPE_B32);
		y = part(b, y, only_digit(s, &from), from.bits, v.types[i]);
		x[i] = widen(b, y, type_is_signed(v.types[i]));
	}
	y = compute(&v, x[0], x[1]);
	/* A GPU keeps 34 bits, and sets an unsigned sum no upper limit. */
	if (v.op == SHL && (v.saturates || then > 0))
		y = ir_opi(b, OP_SHR_S64, ir_opi(b, OP_SHL_64, y, 30), 30);
	if (v.saturates)
		y = clamp_integer(b, y, true,
				  v.is_signed || v.op == SHL ? 32 : 64,
				  v.is_signed);
	if (then >= 0)
		y = ir_op2(b, afterwards[then], y,
			   widen(b, source(s, 3, TYPE_B32), v.is_signed));
	result(s, TYPE_B32, ir_op1(b, OP_LOW, y));
	return NULL;
}

/* The row's @other is the number of parts. A selector picks them from b:a. */
static struct node *lower_packed(struct statement *s)
{
	u32 count = s->row->other, bits = 32 / count;
	struct selected at[3] = { take_selected(s, 0, 1),
				  take_selected(s, 1, 2),
				  take_selected(s, 2, 2) };
	struct node *words[2] = { operand_read(s, &at[1].operand, TYPE_B32),
				  operand_read(s, &at[2].operand, TYPE_B32) };
	struct node *total = source(s, 3, TYPE_B32), *x[2], *y;
	struct video v = begin(s);
	bool adds = take(s, ".add");

	for (u32 i = 0; i < 3; i++)
		if (at[i].bits < 32 &&
		    (at[i].bits != bits || (i && at[i].digits.length != count)))
			refuse(s);
	for (u32 n = 0; n < count; n++) {
		if (at[0].bits < 32 &&
		    !memchr(at[0].digits.text, '0' + n, at[0].digits.length))
			continue;
		for (u32 i = 0; i < 2; i++) {
			const char *digits = at[i + 1].digits.text;
			u32 which = digits ? (u32)digits[count - 1 - n] - '0' :
					     i * count + n;

			x[i] = part(s->b, words[which / count], which % count,
				    bits, v.types[i]);
		}
		y = compute(&v, x[0], x[1]);
		if (v.saturates)
			y = clamp_integer(s->b, y, true, bits, v.is_signed);
		total = adds ? ir_op2(s->b, OP_ADD_32, total, y) :
			       insert(s->b, total, y, n, bits);
	}
	operand_write(s, &at[0].operand, TYPE_B32, total);
	return NULL;
}

const struct instruction ptx_video_rows[] = {
	{ "vadd", INTEGERS_32, lower_scalar, ADD, 0 },
	{ "vsub", INTEGERS_32, lower_scalar, SUB, 0 },
	{ "vabsdiff", INTEGERS_32, lower_scalar, ABSDIFF, 0 },
	{ "vmin", INTEGERS_32, lower_scalar, MIN, 0 },
	{ "vmax", INTEGERS_32, lower_scalar, MAX, 0 },
	{ "vshl", INTEGERS_32, lower_scalar, SHL, 0 },
	{ "vshr", INTEGERS_32, lower_scalar, SHR, 0 },
	{ "vset", INTEGERS_32, lower_scalar, SET, 0 },
	{ "vadd2", INTEGERS_32, lower_packed, ADD, 2 },
	{ "vsub2", INTEGERS_32, lower_packed, SUB, 2 },
	{ "vavrg2", INTEGERS_32, lower_packed, AVERAGE, 2 },
	{ "vabsdiff2", INTEGERS_32, lower_packed, ABSDIFF, 2 },
	{ "vmin2", INTEGERS_32, lower_packed, MIN, 2 },
	{ "vmax2", INTEGERS_32, lower_packed, MAX, 2 },
	{ "vset2", INTEGERS_32, lower_packed, SET, 2 },
	{ "vadd4", INTEGERS_32, lower_packed, ADD, 4 },
	{ "vsub4", INTEGERS_32, lower_packed, SUB, 4 },
	{ "vavrg4", INTEGERS_32, lower_packed, AVERAGE, 4 },
	{ "vabsdiff4", INTEGERS_32, lower_packed, ABSDIFF, 4 },
	{ "vmin4", INTEGERS_32, lower_packed, MIN, 4 },
	{ "vmax4", INTEGERS_32, lower_packed, MAX, 4 },
	{ "vset4", INTEGERS_32, lower_packed, SET, 4 },
	{},
};
