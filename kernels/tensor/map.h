/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The element-wise operations: widen a piece, compute, narrow. */
#ifndef HETACC_TENSOR_MAP_H
#define HETACC_TENSOR_MAP_H

#include "convert.h"

/* X(operation, nanoseconds for a vector) */
/* clang-format off */
#define FLOAT_OPS(X) \
	X(ADD, 1) X(SUB, 1) X(MUL, 1) X(DIV, 4) X(MIN, 2) X(MAX, 2) X(LEAKY, 1) \
	X(ABS, 1) X(SIGN, 1) X(ROUND, 4) X(SQRT, 8) X(RSQRT, 12) X(EXP, 6) \
	X(EXP2, 6) X(LOG, 12) X(LOG2, 12) X(SIN, 64) X(COS, 64) X(TANH, 16) \
	X(SIGMOID, 12) X(ERF, 20) X(GELU, 32)
#define INTEGER_OPS(X) \
	X(ADD, 1) X(SUB, 1) X(MUL, 1) X(DIV, 64) X(MIN, 1) X(MAX, 1) X(AND, 1) \
	X(OR, 1) X(XOR, 1) X(SHL, 1) X(SHR, 1) X(ABS, 1) X(SIGN, 1)
/* clang-format on */

/**
 * struct pass - one operation over one piece
 * @out: the result's lanes
 * @a: the first input
 * @b: the second, or the first again
 * @count: the elements
 * @mod: the modifier
 * @kind: how to read the inputs
 */
struct pass {
	u32 *out;
	struct input a, b;
	u32 count, mod;
	enum kind kind;
};

static __always_inline void sweep(struct pass pass, u32 op, enum kind kind)
{
	size_t i;

	for_each_vector(i, pass.count)
		VECTOR(pass.out, i) = result_of(op, pass.mod, kind,
						vector_at(pass.a, i),
						vector_at(pass.b, i));
}

/* A function each keeps their spilled vectors out of one big frame. */
#define DEFINE_SWEEP(name, ns)                                     \
	static noinline void sweep_##name(const struct pass *pass) \
	{                                                          \
		sweep(*pass, OP(name), KIND_FLOAT);                \
	}
FLOAT_OPS(DEFINE_SWEEP)
#undef DEFINE_SWEEP

/* These two return the cost of a vector. */
static __always_inline u32 sweep_floats(const struct pass *pass, u32 op)
{
	switch (op) {
#define CASE(name, ns)              \
	case OP(name):              \
		sweep_##name(pass); \
		return ns;
		FLOAT_OPS(CASE)
#undef CASE
	}
	return 0;
}

static noinline u32 sweep_integers(const struct pass *pass, u32 op)
{
	enum kind kind = pass->kind == KIND_SIGNED ? KIND_SIGNED :
						     KIND_UNSIGNED;

	switch (op) {
#define CASE(name, ns)                        \
	case OP(name):                        \
		sweep(*pass, OP(name), kind); \
		return ns;
		INTEGER_OPS(CASE)
#undef CASE
	}
	return 0;
}

static void apply(struct run *run, const struct pass *pass, u32 op)
{
	u32 ns = pass->kind == KIND_FLOAT ? sweep_floats(pass, op) :
					    sweep_integers(pass, op);

	run->fuel -= lane_fuel(pass->count, ns);
}

/* The operations that give 1 or 0, which is @one in dst's lanes. */
static noinline void decide(struct pass pass, u32 op, u32 one)
{
	u32 size_bits = pass.kind == KIND_FLOAT ? ~F32_SIGN : ~0u;
	size_t i;

	for_each_vector(i, pass.count) {
		vu32 a = vector_at(pass.a, i), b = vector_at(pass.b, i), truth;
		vu32 a_set = (vu32)((a & size_bits) != 0);
		vu32 b_set = (vu32)((b & size_bits) != 0);

		if (op == OP(COMPARE))
			truth = compare(pass.mod, pass.kind, a, b);
		else if (op == OP(BOTH))
			truth = a_set & b_set;
		else
			truth = op == OP(EITHER) ? a_set | b_set :
						   a_set ^ b_set;
		VECTOR(pass.out, i) = truth & one;
	}
}

static noinline void choose(struct pass pass, const u32 *truth)
{
	size_t i;

	for_each_vector(i, pass.count) {
		vu32 v = vselect(VECTOR(truth, i), vector_at(pass.a, i),
				 vector_at(pass.b, i));

		VECTOR(pass.out, i) =
			pass.kind == KIND_FLOAT ? (vu32)vcanonical((vf32)v) : v;
	}
}

static noinline void ramp(struct pass pass, u32 first)
{
	size_t i;

	for_each_vector(i, pass.count) {
		vu32 v = viota() + (u32)(first + i);

		if (pass.kind == KIND_FLOAT)
			v = (vu32)vconvert(v, vf32);
		v = result_of(OP(MUL), 0, pass.kind, v, vector_at(pass.b, i));
		VECTOR(pass.out, i) = result_of(OP(ADD), 0, pass.kind, v,
						vector_at(pass.a, i));
	}
}

static void chain(struct run *run, struct pass *pass)
{
	struct input c = load(run, SRC_C, pass->count);
	u32 ops = run->work->desc.arg, *out = pass->out;

	pass->out = buffer_of(run, DST);
	apply(run, pass, ops & 0xff);
	pass->a = (struct input){ (u8 *)pass->out, ~(size_t)0 };
	pass->b = c;
	pass->out = out;
	apply(run, pass, ops >> 8);
}

static __always_inline bool map_piece(struct run *run, u32 count)
{
	const struct work *work = run->work;
	u32 op = work->desc.op, type = type_of(work, DST);
	bool masks = op != OP(SELECT) && op != OP(CHAIN);
	const u32 *mask = masks ? load_mask(run, count) : NULL;
	bool direct = !mask && size_of(type) == 4 && count % VEC_LANES == 0;
	struct pass pass = {
		.out = direct ? (u32 *)piece_of(run, DST) : buffer_of(run, DST),
		.a = load(run, SRC_A, count),
		.count = count,
		.mod = work->desc.mod,
		.kind = kind_of(type_of(work, SRC_A)),
	};

	pass.b = is_present(work, SRC_B) ? load(run, SRC_B, count) : pass.a;
	switch (op) {
	case OP(CONVERT):
		convert(run, pass.out, pass.a, count);
		break;
	case OP(COMPARE):
	case OP(BOTH):
	case OP(EITHER):
	case OP(DIFFER):
		decide(pass, op, type_in(type, TYPES_FLOAT) ? F32_ONE : 1);
		break;
	case OP(SELECT):
		choose(pass, load_truth(run, SRC_C, count));
		break;
	case OP(CHAIN):
		chain(run, &pass);
		break;
	case OP(RAMP):
		ramp(pass, work->done);
		break;
	default:
		apply(run, &pass, op);
	}
	if (!direct)
		store(run, pass.out, mask, count);
	run->fuel -= lane_fuel(count, 2);
	return true;
}

static noinline enum hetacc_tensor_result run_map(struct run *run)
{
	return walk(run, PIECE, map_piece, NULL);
}

#endif /* HETACC_TENSOR_MAP_H */
