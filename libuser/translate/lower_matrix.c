// SPDX-License-Identifier: MIT
/*
 * Matrices that are spread over a warp, built from shuffles.
 *
 * All of them come in tiles of eight rows. Each row belongs to a quad of four
 * lanes, each of which has a register of consecutive elements.
 */
#include "lower.h"

#define QUAD 4
#define MAX_TILES 4

struct place {
	struct node *row; /* the lane's quad */
	struct node *column; /* its number within that */
};

static struct place lane_place(struct statement *s)
{
	struct node *rank = ir_input(s->b, BANK_R, HETACC_INPUT_THREAD_RANK, 0);
	struct node *lane = ir_opi(s->b, OP_AND_32, rank, HETACC_WARP_SIZE - 1);

	if (!take(s, ".sync") || !take(s, ".aligned"))
		refuse(s);
	return (struct place){ ir_opi(s->b, OP_SHR_U32, lane, 2),
			       ir_opi(s->b, OP_AND_32, lane, QUAD - 1) };
}

/* @x of lane @index * @factor + @offset. */
static struct node *from_lane(struct builder *b, struct node *x,
			      struct node *index, u32 factor, u32 offset)
{
	const u32 whole_warp = (HETACC_WARP_SIZE - 1) << 8;
	struct node *lane, *low;

	if (x->bank == BANK_D) {
		low = from_lane(b, ir_op1(b, OP_LOW, x), index, factor, offset);
		x = from_lane(b, ir_op1(b, OP_HIGH, x), index, factor, offset);
		return ir_op2(b, OP_PACK, low, x);
	}
	lane = ir_opi(b, OP_MUL_32, index, factor);
	lane = ir_opi(b, OP_ADD_32, lane, offset + whole_warp);
	return ir_op(b, OP_SHFL, HETACC_SHFL_INDEX, x, lane, ir_u32(b, ~0u));
}

/* Loads from the row whose address that lane has; shared addresses are short. */
static struct node *load_from_row(struct builder *b, enum op op,
				  struct node *row, struct node *at, u32 bytes)
{
	at = ir_op2(b, OP_ADD_32, row, ir_opi(b, OP_MUL_32, at, bytes));
	return ir_load(b, op, 0, ir_op1(b, OP_ZEXT, at), 0);
}

static struct node *lower_ldmatrix(struct statement *s)
{
	struct place at = lane_place(s);
	int log_tiles = take_any(s, ".x1", ".x2", ".x4");
	bool transposed = take(s, ".trans");
	struct builder *b = s->b;
	struct node *address = ir_op1(b, OP_LOW, source_address(s, 1));
	struct node *tiles[MAX_TILES], *row, *halves[2];

	take_any(s, ".shared", ".shared::cta");
	if (log_tiles < 0 || !take(s, ".m8n8"))
		refuse(s);
	for (u32 i = 0; i < 1u << log_tiles; i++) {
		if (!transposed) {
			row = from_lane(b, address, at.row, 1, 8 * i);
			tiles[i] =
				load_from_row(b, OP_LD_32, row, at.column, 4);
			continue;
		}
		for (u32 half = 0; half < 2; half++) {
			row = from_lane(b, address, at.column, 2, 8 * i + half);
			halves[half] =
				load_from_row(b, OP_LD_U16, row, at.row, 2);
		}
		tiles[i] = pack_halves(b, halves[0], halves[1]);
	}
	result_vector(s, TYPE_B32, 1 << log_tiles, tiles);
	return NULL;
}

static struct node *lower_movmatrix(struct statement *s)
{
	struct place at = lane_place(s);
	struct node *x = source(s, 1, TYPE_B32), *lane, *upper, *selector;
	struct builder *b = s->b;

	if (!take(s, ".m8n8") || !take(s, ".trans"))
		refuse(s);
	lane = ir_op2(b, OP_ADD_32, ir_opi(b, OP_MUL_32, at.column, 2 * QUAD),
		      ir_opi(b, OP_SHR_U32, at.row, 1));
	upper = ir_cmpi(b, CMP_NE, ir_opi(b, OP_AND_32, at.row, 1), 0);
	selector = ir_selecti(b, upper, 0x7632, 0x5410);
	upper = from_lane(b, x, lane, 1, QUAD);
	x = ir_op(b, OP_PRMT_32, 0, from_lane(b, x, lane, 1, 0), upper,
		  selector);
	result(s, TYPE_B32, x);
	return NULL;
}

static const struct shape {
	const char *name;
	u32 types; /* of A and B */
	u32 tiles_down; /* in A, C and D */
	u32 tiles_across; /* in A */
} shapes[] = {
	{ ".m16n8k8", TYPES(F16) | TYPES(BF16), 2, 1 },
	{ ".m16n8k16", TYPES(F16) | TYPES(BF16), 2, 2 },
	{ ".m16n8k4", TYPES(TF32), 2, 1 },
	{ ".m16n8k8", TYPES(TF32), 2, 2 },
	{ ".m8n8k4", TYPES(F64), 1, 1 },
	{ ".m8n8k16", TYPES(U8) | TYPES(S8), 1, 1 },
	{ ".m16n8k16", TYPES(U8) | TYPES(S8), 2, 1 },
	{ ".m16n8k32", TYPES(U8) | TYPES(S8), 2, 2 },
};

struct product {
	const struct shape *shape;
	enum type a_type, b_type;
	enum type sum_type;
	u16 round;
	struct node *a[MAX_TILES], *b[MAX_TILES];
	struct node *sums[MAX_TILES]; /* two columns for each tile down */
};

static const struct shape *take_shape(struct statement *s, enum type type)
{
	for (u32 i = 0; i < ARRAY_SIZE(shapes); i++)
		if (shapes[i].types >> type & 1 && take(s, shapes[i].name))
			return &shapes[i];
	refuse(s);
}

static struct node *element(struct builder *b, struct node *x, enum type type,
			    u32 index)
{
	if (type == TYPE_TF32)
		return ir_opi(b, OP_AND_32, x, ~0x1fffu);
	if (type == TYPE_F64)
		return x;
	if (type_is_float(type))
		return float_convert(b, TYPE_F32, type, 0,
				     half_of(b, x, index));
	return ir_extend(b, ir_opi(b, OP_SHR_U32, x, index * 8), 8,
			 type_is_signed(type));
}

/* Adds the products of the elements of two registers. */
static struct node *dot(struct builder *b, const struct product *p,
			struct node *left, struct node *right, struct node *sum)
{
	for (u32 i = 0; i < DIV_ROUND_UP(4, type_bytes(p->a_type)); i++) {
		struct node *x = element(b, left, p->a_type, i);
		struct node *y = element(b, right, p->b_type, i);

		sum = ir_op(b, p->sum_type == TYPE_S32 ? OP_MAD_32 : OP_FMA_F32,
			    p->round, x, y, sum);
	}
	return sum;
}

/* A lane's row of A lies in its own quad, and column n of B in quad n. */
static void multiply(struct builder *b, struct product *p, struct place at)
{
	u32 down = p->shape->tiles_down;

	for (u32 step = 0; step < p->shape->tiles_across * QUAD; step++) {
		u32 tile = step / QUAD, lane = step % QUAD;
		struct node *columns[2], *row = NULL;

		for (u32 i = 0; i < 2; i++)
			columns[i] = from_lane(b, p->b[tile], at.column,
					       2 * QUAD, i * QUAD + lane);
		for (u32 i = 0; i < 2 * down; i++) {
			if (i % 2 == 0)
				row = from_lane(b, p->a[tile * down + i / 2],
						at.row, QUAD, lane);
			p->sums[i] = dot(b, p, row, columns[i % 2], p->sums[i]);
		}
	}
}

static void read_addend(struct statement *s, enum type type, u32 count,
			struct node **values)
{
	source_vector(s, 3, type == TYPE_F16 ? TYPE_F16X2 : type,
		      type == TYPE_F16 ? count / 2 : count, values);
	for (u32 i = count; type == TYPE_F16 && i--;)
		values[i] = element(s->b, values[i / 2], type, i % 2);
}

static void write_sums(struct statement *s, u32 count, struct node **sums)
{
	if (s->type != TYPE_F16) {
		result_vector(s, s->type, count, sums);
		return;
	}
	for (u32 i = 0; i < count; i++) {
		struct node *x =
			float_convert(s->b, TYPE_F16, TYPE_F32, 0, sums[i]);

		sums[i / 2] = i % 2 ? pack_halves(s->b, sums[i / 2], x) : x;
	}
	result_vector(s, TYPE_F16X2, count / 2, sums);
}

static struct node *lower_mma(struct statement *s)
{
	struct product p = { .a_type = take_type(s, ~UNTYPED) };
	enum type holder = p.a_type == TYPE_F64 ? TYPE_B64 : TYPE_B32;
	struct place at = lane_place(s);
	struct node *addend[MAX_TILES];
	bool saturate;
	u32 count;

	p.shape = take_shape(s, p.a_type);
	p.b_type = take_type(s, p.shape->types);
	p.sum_type = p.a_type == TYPE_F64    ? TYPE_F64 :
		     type_is_float(p.a_type) ? TYPE_F32 :
					       TYPE_S32;
	if (!take(s, ".row") || !take(s, ".col") ||
	    (s->type != p.sum_type &&
	     (s->type != TYPE_F16 || p.a_type != TYPE_F16)))
		refuse(s);
	if (p.sum_type == TYPE_F64)
		p.round = take_rounding_or_even(s);
	saturate = p.sum_type == TYPE_S32 && take(s, ".satfinite");
	count = 2 * p.shape->tiles_down;

	source_vector(s, 1, holder, p.shape->tiles_down * p.shape->tiles_across,
		      p.a);
	source_vector(s, 2, holder, p.shape->tiles_across, p.b);
	read_addend(s, take_type(s, 1u << s->type | 1u << p.sum_type), count,
		    addend);
	for (u32 i = 0; i < count; i++)
		p.sums[i] = saturate ? ir_u32(s->b, 0) : addend[i];
	multiply(s->b, &p, at);
	for (u32 i = 0; i < count && saturate; i++)
		p.sums[i] = add_saturated(s, OP_ADD_32, p.sums[i], addend[i]);
	write_sums(s, count, p.sums);
	return NULL;
}

const struct instruction ptx_matrix_rows[] = {
	{ "ldmatrix", TYPES(B16), lower_ldmatrix, 0, 0 },
	{ "movmatrix", TYPES(B16), lower_movmatrix, 0, 0 },
	{ "mma", TYPES(F16) | REALS | TYPES(S32), lower_mma, 0, 0 },
	{},
};
