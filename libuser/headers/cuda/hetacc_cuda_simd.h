/* SPDX-License-Identifier: MIT */
/* SIMD intrinsics: two 16-bit or four 8-bit lanes in a word. */
#ifndef HETACC_CUDA_SIMD_H
#define HETACC_CUDA_SIMD_H

#include "hetacc_cuda_define.h"

namespace hetacc
{

enum class lane_op {
	add,
	add_saturated,
	sub,
	sub_saturated,
	distance,
	mean,
	mean_down,
	min,
	max,
};

/* A comparison is the set of outcomes that make it true. */
enum {
	lane_lt = 1,
	lane_eq = 2,
	lane_gt = 4
};

struct lanes {
	int bits;
	bool is_signed;

	HETACC_DEVICE int get(unsigned word, int at) const
	{
		word <<= 32 - bits - at;
		return is_signed ? (int)word >> (32 - bits) :
				   word >> (32 - bits);
	}

	HETACC_DEVICE int saturate(int x) const
	{
		int high = (1 << (bits - is_signed)) - 1;
		int low = is_signed ? -high - 1 : 0;

		return x < low ? low : x > high ? high : x;
	}

	HETACC_DEVICE int apply(lane_op op, int a, int b) const
	{
		switch (op) {
		case lane_op::add:
			return a + b;
		case lane_op::add_saturated:
			return saturate(a + b);
		case lane_op::sub:
			return a - b;
		case lane_op::sub_saturated:
			return saturate(a - b);
		case lane_op::distance:
			return a < b ? b - a : a - b;
		case lane_op::mean: /* halves round away from zero */
			return (a + b + (a + b >= 0)) >> 1;
		case lane_op::mean_down:
			return (a + b) >> 1;
		case lane_op::min:
			return a < b ? a : b;
		default:
			return a < b ? b : a;
		}
	}

	HETACC_DEVICE unsigned map(lane_op op, unsigned a, unsigned b) const
	{
		unsigned word = 0;

		for (int at = 0; at < 32; at += bits)
			word |= (apply(op, get(a, at), get(b, at)) &
				 ((1u << bits) - 1))
				<< at;
		return word;
	}

	/* Gives 1 in each lane where the comparison holds. */
	HETACC_DEVICE unsigned compare(int outcomes, unsigned a,
				       unsigned b) const
	{
		unsigned word = 0;

		for (int at = 0; at < 32; at += bits) {
			int x = get(a, at), y = get(b, at);
			int got = x < y ? lane_lt : x > y ? lane_gt : lane_eq;

			word |= !!(outcomes & got) << at;
		}
		return word;
	}

	HETACC_DEVICE unsigned sum_distances(unsigned a, unsigned b) const
	{
		unsigned sum = 0;

		for (int at = 0; at < 32; at += bits)
			sum += apply(lane_op::distance, get(a, at), get(b, at));
		return sum;
	}
};

} // namespace hetacc

/* clang-format off */
#define HETACC_SIMD(name, is_signed, call) \
	HETACC_RETURNS(unsigned, name##2, (unsigned a, unsigned b), \
		hetacc::lanes{ 16, is_signed }.call) \
	HETACC_RETURNS(unsigned, name##4, (unsigned a, unsigned b), \
		hetacc::lanes{ 8, is_signed }.call)
#define HETACC_SIMD_MAP(name, is_signed, op) \
	HETACC_SIMD(name, is_signed, map(hetacc::lane_op::op, a, b))
HETACC_SIMD_MAP(__vadd, false, add)
HETACC_SIMD_MAP(__vaddss, true, add_saturated)
HETACC_SIMD_MAP(__vaddus, false, add_saturated)
HETACC_SIMD_MAP(__vsub, false, sub)
HETACC_SIMD_MAP(__vsubss, true, sub_saturated)
HETACC_SIMD_MAP(__vsubus, false, sub_saturated)
HETACC_SIMD_MAP(__vabsdiffs, true, distance)
HETACC_SIMD_MAP(__vabsdiffu, false, distance)
HETACC_SIMD_MAP(__vavgs, true, mean)
HETACC_SIMD_MAP(__vavgu, false, mean)
HETACC_SIMD_MAP(__vhaddu, false, mean_down)
HETACC_SIMD_MAP(__vmins, true, min)
HETACC_SIMD_MAP(__vminu, false, min)
HETACC_SIMD_MAP(__vmaxs, true, max)
HETACC_SIMD_MAP(__vmaxu, false, max)
HETACC_SIMD(__vsads, true, sum_distances(a, b))
HETACC_SIMD(__vsadu, false, sum_distances(a, b))

/* __vset gives 1 for true, and __vcmp all ones. */
#define HETACC_SIMD_COMPARE(name, is_signed, outcomes) \
	HETACC_SIMD(__vset##name, is_signed, compare(outcomes, a, b)) \
	HETACC_RETURNS(unsigned, __vcmp##name##2, (unsigned a, unsigned b), \
		__vset##name##2(a, b) * 0xffff) \
	HETACC_RETURNS(unsigned, __vcmp##name##4, (unsigned a, unsigned b), \
		__vset##name##4(a, b) * 0xff)
#define HETACC_SIMD_ORDER(name, outcomes) \
	HETACC_SIMD_COMPARE(name##s, true, outcomes) \
	HETACC_SIMD_COMPARE(name##u, false, outcomes)
HETACC_SIMD_COMPARE(eq, false, hetacc::lane_eq)
HETACC_SIMD_COMPARE(ne, false, hetacc::lane_lt | hetacc::lane_gt)
HETACC_SIMD_ORDER(lt, hetacc::lane_lt)
HETACC_SIMD_ORDER(le, hetacc::lane_lt | hetacc::lane_eq)
HETACC_SIMD_ORDER(gt, hetacc::lane_gt)
HETACC_SIMD_ORDER(ge, hetacc::lane_gt | hetacc::lane_eq)

#define HETACC_SIMD_SIGNS(n) \
	HETACC_RETURNS(unsigned, __vneg##n, (unsigned a), __vsub##n(0, a)) \
	HETACC_RETURNS(unsigned, __vnegss##n, (unsigned a), __vsubss##n(0, a)) \
	HETACC_RETURNS(unsigned, __vabs##n, (unsigned a), __vabsdiffs##n(a, 0)) \
	HETACC_RETURNS(unsigned, __vabsss##n, (unsigned a), \
		__vmaxs##n(a, __vnegss##n(a)))
HETACC_SIMD_SIGNS(2)
HETACC_SIMD_SIGNS(4)
/* clang-format on */

#undef HETACC_SIMD_SIGNS
#undef HETACC_SIMD_ORDER
#undef HETACC_SIMD_COMPARE
#undef HETACC_SIMD_MAP
#undef HETACC_SIMD

#endif /* HETACC_CUDA_SIMD_H */
