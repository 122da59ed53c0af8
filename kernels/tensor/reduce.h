/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The operations that make one value of many: REDUCE, TALLY, FIND and POOL.
 *
 * Element i of a row goes into partial sum i % PARTIALS, and the partial sums
 * are then folded in halves. That order is the same at every SIMD level.
 */
#ifndef HETACC_TENSOR_REDUCE_H
#define HETACC_TENSOR_REDUCE_H

#include "map.h"

#define PARTIAL_VECTORS (PARTIALS / VEC_LANES)
#define NOT_FOUND 0xffffffffu

/* The lane that leaves any other as it is. */
static __always_inline u32 neutral(u32 how, enum kind kind)
{
	u32 lowest = kind == KIND_SIGNED ? F32_SIGN : 0;

	if (how != HETACC_COMBINE_MIN && how != HETACC_COMBINE_MAX)
		return 0;
	if (kind == KIND_FLOAT)
		return HETACC_NAN_F32;
	return how == HETACC_COMBINE_MAX ? lowest : ~lowest;
}

/* All ones for the lanes from @i on that are in the piece and not masked out. */
static __always_inline vs32 taking_part(const u32 *mask, u32 i, u32 count)
{
	vs32 inside = (vs32)viota() < (s32)(count - i);

	if (mask)
		inside &= (vs32)VECTOR(mask, i);
	return inside;
}

static __always_inline vu32 mean(enum kind kind, vu32 sum, u32 count)
{
	vu32 divisor = vsplat(vu32, count);

	if (kind == KIND_FLOAT)
		divisor = (vu32)vconvert(divisor, vf32);
	return result_of(OP(DIV), 0, kind, sum, divisor);
}

static __always_inline void accumulate(u32 how, enum kind kind, u32 *partial,
				       struct input in, const u32 *mask,
				       u32 count)
{
	const vu32 nothing = vsplat(vu32, neutral(how, kind));
	vu32 sum[PARTIAL_VECTORS];
	u32 i, j;

	for (j = 0; j < PARTIAL_VECTORS; j++)
		sum[j] = VECTOR(partial, j * VEC_LANES);
	for (i = 0; i < count; i += PARTIALS) {
#pragma GCC unroll 4
		for (j = 0; j < PARTIAL_VECTORS; j++) {
			u32 at = i + j * VEC_LANES;
			vu32 v;

			if (at >= count)
				break;
			v = vector_at(in, at);
			if (mask || count - at < VEC_LANES)
				v = vselect(taking_part(mask, at, count), v,
					    nothing);
			/* A NaN is made canonical once, at the end. */
			if (kind == KIND_FLOAT && how == HETACC_COMBINE_ADD)
				sum[j] = (vu32)((vf32)sum[j] + (vf32)v);
			else
				sum[j] = combine(how, kind, sum[j], v);
		}
	}
	for (j = 0; j < PARTIAL_VECTORS; j++)
		VECTOR(partial, j * VEC_LANES) = sum[j];
}

static __always_inline enum kind reduced_kind(const struct work *work)
{
	return work->desc.op == OP(TALLY) ? KIND_SIGNED :
					    kind_of(type_of(work, SRC_A));
}

static __always_inline bool reduce_piece(struct run *run, u32 count)
{
	struct work *work = run->work;
	const u32 *mask = load_mask(run, count);
	enum kind kind = reduced_kind(work);
	u32 how = work->desc.mod, i;
	struct input in;

	if (!work->primed) {
		for_each_vector(i, PARTIALS)
			VECTOR(work->partial, i) =
				vsplat(vu32, neutral(how, kind));
		work->primed = true;
	}
	if (work->desc.op == OP(TALLY))
		in = (struct input){ (u8 *)load_truth(run, SRC_A, count),
				     ~(size_t)0 };
	else
		in = load(run, SRC_A, count);

	if (how == HETACC_COMBINE_MEAN) {
		for (i = 0; mask && i < count; i++)
			work->seen -= !mask[i];
		work->seen += count;
		how = HETACC_COMBINE_ADD;
	}
	if (kind == KIND_FLOAT && how == HETACC_COMBINE_ADD)
		accumulate(HETACC_COMBINE_ADD, KIND_FLOAT, work->partial, in,
			   mask, count);
	else
		accumulate(how, kind, work->partial, in, mask, count);
	run->fuel -= lane_fuel(count, 3);
	return true;
}

static __always_inline void reduce_result(struct run *run)
{
	struct work *work = run->work;
	enum kind kind = reduced_kind(work);
	u32 how = work->desc.mod, half, i;
	vu32 v;

	for (half = PARTIALS / 2; half >= VEC_LANES; half /= 2)
		for_each_vector(i, half)
			VECTOR(work->partial, i) =
				combine(how, kind, VECTOR(work->partial, i),
					VECTOR(work->partial, i + half));
	v = VECTOR(work->partial, 0);
#pragma GCC unroll 4
	for (half = VEC_LANES / 2; half; half /= 2)
		v = combine(how, kind, v, vswap(v, half));

	if (work->desc.op == OP(TALLY))
		v = -v; /* each truth was all ones */
	if (how == HETACC_COMBINE_MEAN)
		v = mean(kind, v, work->seen);
	write_element(type_of(work, DST), piece_of(run, DST), v[0]);
	work->primed = false;
	work->seen = 0;
	run->fuel -= lane_fuel(PARTIALS, 16);
}

static noinline enum hetacc_tensor_result run_reduce(struct run *run)
{
	return walk(run, PIECE, reduce_piece, reduce_result);
}

/* What FIND keeps in the partial sums. */
enum {
	BEST_LANE,
	BEST_RANK,
	BEST_INDEX
};

/* Ranks lanes so that the one sought is the highest, as signed integers. */
static __always_inline vs32 rank_of(u32 sought, enum kind kind, vu32 v)
{
	vs32 rank = ordered(kind, v);

	if (kind == KIND_FLOAT) {
		rank = (vs32)((vf32)v + 0); /* the two zeros are equal */
		rank ^= (vs32)((vu32)(rank >> 31) >> 1);
	}
	if (sought >= HETACC_FIND_FIRST)
		return (rank != (kind == KIND_UNSIGNED ? (s32)F32_SIGN : 0)) &
		       1;
	if (sought == HETACC_FIND_MIN)
		rank = ~rank;
	if (kind == KIND_FLOAT)
		rank = vselect((vf32)v == (vf32)v, rank,
			       vsplat(vs32, (s32)F32_SIGN));
	return rank;
}

static __always_inline bool find_piece(struct run *run, u32 count)
{
	struct work *work = run->work;
	enum kind kind = kind_of(type_of(work, SRC_A));
	u32 sought = work->desc.mod, *ranks = buffer_of(run, DST), i, half;
	bool last = sought == HETACC_FIND_LAST;
	const u32 *mask = load_mask(run, count);
	struct input in = load(run, SRC_A, count);
	vs32 top = vsplat(vs32, (s32)F32_SIGN);
	u32 first = work->seen;

	for_each_vector(i, count) {
		vs32 rank = rank_of(sought, kind, vector_at(in, i));

		VECTOR(ranks, i) = (vu32)rank;
		top = vselect(taking_part(mask, i, count) & (rank > top), rank,
			      top);
	}
#pragma GCC unroll 4
	for (half = VEC_LANES / 2; half; half /= 2)
		top = (vs32)combine(HETACC_COMBINE_MAX, KIND_SIGNED, (vu32)top,
				    vswap((vu32)top, half));
	work->seen += count;
	run->fuel -= lane_fuel(count, 4);

	if (sought >= HETACC_FIND_FIRST && top[0] <= 0)
		return true;
	if (work->primed && !last && top[0] <= (s32)work->partial[BEST_RANK])
		return true;
	for_each_vector(i, count) {
		u32 hits = vbits(taking_part(mask, i, count) &
				 ((vs32)VECTOR(ranks, i) == top));
		u32 lane;

		if (!hits)
			continue;
		lane = last ? 31 - __builtin_clz(hits) : __builtin_ctz(hits);
		work->partial[BEST_LANE] = vector_at(in, i)[lane % VEC_LANES];
		work->partial[BEST_RANK] = top[0];
		work->partial[BEST_INDEX] = first + i + lane;
		work->primed = true;
		if (!last)
			break;
	}
	return true;
}

static __always_inline void find_result(struct run *run)
{
	struct work *work = run->work;
	vu32 best = vsplat(vu32, work->primed ? work->partial[BEST_LANE] : 0);

	if (kind_of(type_of(work, SRC_A)) == KIND_FLOAT)
		best = (vu32)vcanonical((vf32)best);
	if (is_present(work, SRC_B))
		write_element(type_of(work, SRC_B), piece_of(run, SRC_B),
			      best[0]);
	write_element(type_of(work, DST), piece_of(run, DST),
		      work->primed ? work->partial[BEST_INDEX] : NOT_FOUND);
	work->primed = false;
	work->seen = 0;
}

static noinline enum hetacc_tensor_result run_find(struct run *run)
{
	return walk(run, PIECE, find_piece, find_result);
}

/* Combines the current piece of a into the sums, which last in the scratch. */
static void pool_piece(struct run *run, u32 count)
{
	struct work *work = run->work;
	u32 how = work->desc.mod, op = OP(ADD), i;
	struct pass pass = {
		.out = buffer_of(run, DST),
		.a = { (u8 *)buffer_of(run, DST), ~(size_t)0 },
		.b = load(run, SRC_A, count),
		.count = count,
		.kind = kind_of(type_of(work, SRC_A)),
	};

	if (!work->seen++)
		for_each_vector(i, count)
			VECTOR(pass.out, i) =
				vsplat(vu32, neutral(how, pass.kind));
	if (how == HETACC_COMBINE_MIN || how == HETACC_COMBINE_MAX)
		op = how == HETACC_COMBINE_MIN ? OP(MIN) : OP(MAX);
	apply(run, &pass, op);
	run->fuel -= PIECE_FUEL + lane_fuel(count, 1);
}

/* Unlike walk(), this takes each piece through the inner loops in turn. */
static noinline enum hetacc_tensor_result run_pool(struct run *run)
{
	struct work *work = run->work;
	enum kind kind = kind_of(type_of(work, SRC_A));
	u32 inner = work->desc.arg, *sums = buffer_of(run, DST), i;

	do {
		u32 count = min_t(u32, work->desc.count - work->done, PIECE);

		pool_piece(run, count);
		if (step_loops(work, 0, inner) < inner)
			continue;
		if (work->desc.mod == HETACC_COMBINE_MEAN) {
			for_each_vector(i, count)
				VECTOR(sums, i) =
					mean(kind, VECTOR(sums, i), work->seen);
			run->fuel -= 4 * count;
		}
		store(run, sums, NULL, count);
		work->seen = 0;
		work->done += count;
		if (work->done < work->desc.count)
			continue;
		work->done = 0;
		if (step_loops(work, inner, work->desc.loops) ==
		    work->desc.loops)
			return HETACC_TENSOR_DONE;
	} while (run->fuel > 0);
	return HETACC_TENSOR_MORE;
}

#endif /* HETACC_TENSOR_REDUCE_H */
