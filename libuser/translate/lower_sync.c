// SPDX-License-Identifier: MIT
/* Barriers, fences, and the instructions that the lanes of a warp run together. */
#include "lower.h"

/* The forms without .sync involve whichever lanes happen to be there. */
static struct node *lanes(struct statement *s, u32 index)
{
	if (take(s, ".sync"))
		return source(s, index, TYPE_B32);
	return ir_op1(s->b, OP_ACTIVE, NULL);
}

static struct node *reduce_at_barrier(struct statement *s)
{
	enum {
		COUNT,
		ALL,
		ANY
	} kind = take_any(s, ".popc", ".and", ".or");
	bool counted = s->nr_operands > 3;
	struct node *id = source(s, 1, TYPE_U32);
	struct node *threads = counted ? source(s, 2, TYPE_U32) :
					 ir_u32(s->b, 0);
	struct node *x = source(s, 2 + counted, TYPE_PRED);

	if (kind > ANY)
		refuse(s);
	x = ir_op(s->b, OP_BAR_COUNT, 0, id, threads,
		  kind == ALL ? ir_not(s->b, x) : x);
	return kind == COUNT ?
		       x :
		       ir_cmpi(s->b, kind == ALL ? CMP_EQ : CMP_NE, x, 0);
}

static struct node *lower_bar(struct statement *s)
{
	struct node *id;
	int arrives;

	if (take(s, ".warp") && take(s, ".sync")) {
		ir_op(s->b, OP_WARP_SYNC, 0, NULL, NULL,
		      source(s, 0, TYPE_B32));
		return NULL;
	}
	take(s, ".cta");
	take(s, ".aligned");
	if (take(s, ".red"))
		return reduce_at_barrier(s);
	arrives = take_any(s, ".sync", ".arrive");
	if (arrives < 0)
		refuse(s);
	id = source(s, 0, TYPE_U32);
	ir_op(s->b, OP_BAR, arrives, id,
	      s->nr_operands > 1 ? source(s, 1, TYPE_U32) : ir_u32(s->b, 0),
	      NULL);
	return NULL;
}

static struct node *lower_fence(struct statement *s)
{
	take_any(s, ".sc", ".acq_rel", ".acquire", ".release");
	if (take_any(s, ".cta", ".gl", ".gpu", ".sys") < 0 &&
	    !(take(s, ".proxy") && take(s, ".alias")))
		refuse(s);
	ir_op1(s->b, OP_FENCE, NULL);
	return NULL;
}

static struct node *lower_nanosleep(struct statement *s)
{
	source(s, 0, TYPE_U32);
	ir_op1(s->b, OP_YIELD, NULL);
	return NULL;
}

static struct node *lower_activemask(struct statement *s)
{
	return ir_op1(s->b, OP_ACTIVE, NULL);
}

static struct node *ballot(struct builder *b, struct node *x,
			   struct node *among)
{
	return ir_op(b, OP_BALLOT, 0, x, NULL, among);
}

static struct node *lower_vote(struct statement *s)
{
	int mode = take_any(s, ".ballot", ".any", ".all", ".uni");
	struct node *x = source(s, 1, TYPE_PRED), *among = lanes(s, 2), *any,
		    *all;
	struct builder *b = s->b;

	if (mode < 0)
		refuse(s);
	if (!mode)
		return ballot(b, x, among);
	any = mode == 2 ? NULL : ir_cmpi(b, CMP_NE, ballot(b, x, among), 0);
	all = mode == 1 ? NULL :
			  ir_cmpi(b, CMP_EQ, ballot(b, ir_not(b, x), among), 0);
	return any && all ? ir_pred(b, ~TABLE_A | TABLE_B, any, all) :
	       any	  ?:
			    all;
}

static void write_pair(struct statement *s, struct node *value,
		       struct node *flag)
{
	const struct operand *to = take_operand(s, 0);

	operand_write(s, to, TYPE_B32, value);
	if (to->second)
		operand_write(s, to->second, TYPE_PRED, flag);
}

static struct node *lower_match(struct statement *s)
{
	int all = take_any(s, ".any", ".all");
	struct node *x = source(s, 1, s->type), *among = lanes(s, 2), *same,
		    *agree;
	struct builder *b = s->b;

	if (all < 0)
		refuse(s);
	if (x->bank == BANK_R) {
		same = ir_op(b, OP_MATCH, 0, x, NULL, among);
	} else {
		same = ir_op(b, OP_MATCH, 0, ir_op1(b, OP_LOW, x), NULL, among);
		x = ir_op(b, OP_MATCH, 0, ir_op1(b, OP_HIGH, x), NULL, among);
		same = ir_op2(b, OP_AND_32, same, x);
	}
	if (!all)
		return same;
	agree = ir_cmp(b, CMP_EQ, same,
		       ballot(b, ir_const(b, BANK_P, true), among));
	write_pair(s, ir_select(b, agree, same, ir_u32(b, 0)), agree);
	return NULL;
}

static struct node *lower_redux(struct statement *s)
{
	static const u16 operations[][2] = {
		{ HETACC_ATOM_ADD, HETACC_ATOM_ADD },
		{ HETACC_ATOM_MIN_U, HETACC_ATOM_MIN_S },
		{ HETACC_ATOM_MAX_U, HETACC_ATOM_MAX_S },
		{ HETACC_ATOM_AND, HETACC_ATOM_AND },
		{ HETACC_ATOM_OR, HETACC_ATOM_OR },
		{ HETACC_ATOM_XOR, HETACC_ATOM_XOR },
	};
	int which = take_any(s, ".add", ".min", ".max", ".and", ".or", ".xor");
	struct node *x = source(s, 1, s->type);

	if (which < 0)
		refuse(s);
	return ir_op(s->b, OP_REDUX, operations[which][type_is_signed(s->type)],
		     x, NULL, lanes(s, 2));
}

static struct node *lower_shfl(struct statement *s)
{
	int mode = take_any(s, ".idx", ".up", ".down", ".bfly");
	struct node *x = source(s, 1, TYPE_B32), *lane = source(s, 2, TYPE_B32);
	struct builder *b = s->b;

	if (mode < 0)
		refuse(s);
	lane = ir_permute(b, lane, source(s, 3, TYPE_B32), 0x0540);
	x = ir_op(b, OP_SHFL, mode, x, lane, lanes(s, 4));
	write_pair(s, x, ir_op(b, OP_SHFL_OK, mode, NULL, lane, NULL));
	return NULL;
}

#define BARRIER_TYPES (UNTYPED | TYPES(U32) | TYPES(PRED))

const struct instruction ptx_sync_rows[] = {
	{ "bar", BARRIER_TYPES, lower_bar, 0, 0 },
	{ "barrier", BARRIER_TYPES, lower_bar, 0, 0 },
	{ "membar", UNTYPED, lower_fence, 0, 0 },
	{ "fence", UNTYPED, lower_fence, 0, 0 },
	{ "nanosleep", TYPES(U32), lower_nanosleep, 0, 0 },
	{ "activemask", TYPES(B32), lower_activemask, 0, 0 },
	{ "vote", TYPES(PRED) | TYPES(B32), lower_vote, 0, 0 },
	{ "match", BITS_32_64, lower_match, 0, 0 },
	{ "redux", INTEGERS_32 | TYPES(B32), lower_redux, 0, 0 },
	{ "shfl", TYPES(B32), lower_shfl, 0, 0 },
	{},
};
