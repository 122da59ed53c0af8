/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What each element-wise operation makes of one vector of lanes. */
#ifndef HETACC_TENSOR_ARITHMETIC_H
#define HETACC_TENSOR_ARITHMETIC_H

#include "lanes.h"

#define OP(name) HETACC_TENSOR_OP_##name

static __always_inline vf32 with_sign_of(vf32 size, vf32 x)
{
	return (vf32)((vu32)size | ((vu32)x & F32_SIGN));
}

static __always_inline vf32 vtanh(vf32 x)
{
	static const float series[] = {
		1,
		-1.f / 3,
		2.f / 15,
		-17.f / 315,
		62.f / 2835,
		-1382.f / 155925,
		21844.f / 6081075,
		-929569.f / 638512875.f,
	};
	vf32 size = vabs(x), far = 1 - 2 / (vexp(size + size) + 1);

	return vselect(size < 0.5f, x * vseries(x * x, series),
		       with_sign_of(far, x));
}

/* Below zero, e^x / (1 + e^x) keeps the digits of a tiny result. */
static __always_inline vf32 vsigmoid(vf32 x)
{
	vf32 small = vexp(-vabs(x));

	return vselect(x < 0, small, vf(1)) / (1 + small);
}

/* 1 - erf(@size), within 2e-7: Abramowitz and Stegun's formula 7.1.26. */
static __always_inline vf32 verfc(vf32 size)
{
	static const float series[] = { 0.254829592f, -0.284496736f,
					1.421413741f, -1.453152027f,
					1.061405429f };
	vf32 t = 1 / (1 + 0.3275911f * size);

	return t * vseries(t, series) * vexp(-size * size);
}

static __always_inline vf32 verf(vf32 x)
{
	static const float series[] = {
		1,
		-1.f / 3,
		1.f / 10,
		-1.f / 42,
		1.f / 216,
		-1.f / 1320,
		1.f / 9360,
		-1.f / 75600,
		1.f / 685440,
		-1.f / 6894720,
		1.f / 76204800.f,
	};
	const float two_over_root_pi = 1.1283791670955126f;

	return vselect(vabs(x) < 1,
		       two_over_root_pi * x * vseries(x * x, series),
		       with_sign_of(1 - verfc(vabs(x)), x));
}

static __always_inline vf32 vgelu(vf32 x)
{
	vf32 scaled = x * 0.7071067811865476f;

	return 0.5f * x *
	       vselect(scaled < -1, verfc(-scaled), 1 + verf(scaled));
}

static __always_inline vf32 float_result(u32 op, u32 mod, vf32 a, vf32 b)
{
	switch (op) {
	case OP(ADD):
		return a + b;
	case OP(SUB):
		return a - b;
	case OP(MUL):
		return a * b;
	case OP(DIV):
		return a / b;
	case OP(MIN):
		return vmin(a, b);
	case OP(MAX):
		return vmax(a, b);
	case OP(LEAKY):
		return vselect(a < 0, a * b, a);
	case OP(ABS):
		return vabs(a);
	case OP(SIGN):
		return vselect(vabs(a) > 0, with_sign_of(vf(1), a), vabs(a));
	case OP(ROUND):
		return vround(a, mod);
	case OP(SQRT):
		return vsqrt(a);
	case OP(RSQRT):
		return vrsqrt(a);
	case OP(EXP):
		return vexp(a);
	case OP(EXP2):
		return vexp2(a);
	case OP(LOG):
		return vlog(a);
	case OP(LOG2):
		return vlog2(a);
	case OP(SIN):
		return vsin(a);
	case OP(COS):
		return vcos(a);
	case OP(TANH):
		return vtanh(a);
	case OP(SIGMOID):
		return vsigmoid(a);
	case OP(ERF):
		return verf(a);
	default:
		return vgelu(a);
	}
}

/* All ones in each lane that is below zero. */
static __always_inline vu32 negative(enum kind kind, vu32 a)
{
	return (vu32)((vs32)a >> 31) & (kind == KIND_SIGNED ? ~0u : 0);
}

/* With the sign bits flipped, unsigned lanes compare as signed ones do. */
static __always_inline vs32 ordered(enum kind kind, vu32 a)
{
	return (vs32)(a ^ (kind == KIND_UNSIGNED ? F32_SIGN : 0));
}

/* Dividing the magnitudes leaves only zero for the CPU to object to. */
static __always_inline vu32 divide(enum kind kind, vu32 a, vu32 b)
{
	vu32 a_sign = negative(kind, a), b_sign = negative(kind, b);
	vu32 by_zero = (vu32)(b == 0), sign = a_sign ^ b_sign;
	vu32 size =
		((a ^ a_sign) - a_sign) / (((b ^ b_sign) - b_sign) | by_zero);

	return ((size ^ sign) - sign) | by_zero;
}

static __always_inline vu32 integer_result(u32 op, enum kind kind, vu32 a,
					   vu32 b)
{
	vu32 sign = negative(kind, a), in_range = (vu32)(b >> 5 == 0);

	switch (op) {
	case OP(ADD):
		return a + b;
	case OP(SUB):
		return a - b;
	case OP(MUL):
		return a * b;
	case OP(DIV):
		return divide(kind, a, b);
	case OP(MIN):
		return vselect(ordered(kind, a) < ordered(kind, b), a, b);
	case OP(MAX):
		return vselect(ordered(kind, a) > ordered(kind, b), a, b);
	case OP(AND):
		return a & b;
	case OP(OR):
		return a | b;
	case OP(XOR):
		return a ^ b;
	case OP(SHL):
		return a << (b & 31) & in_range;
	case OP(SHR):
		return ((a ^ sign) >> (b & 31) & in_range) ^ sign;
	case OP(ABS):
		return (a ^ sign) - sign;
	default:
		return sign | ((vu32)(a != 0) & 1);
	}
}

static __always_inline vu32 result_of(u32 op, u32 mod, enum kind kind, vu32 a,
				      vu32 b)
{
	if (kind != KIND_FLOAT)
		return integer_result(op, kind, a, b);
	return (vu32)vcanonical(float_result(op, mod, (vf32)a, (vf32)b));
}

/* As ADD, MIN or MAX does, for the &enum hetacc_combine of a reduction. */
static __always_inline vu32 combine(u32 how, enum kind kind, vu32 a, vu32 b)
{
	if (how == HETACC_COMBINE_MIN)
		return result_of(OP(MIN), 0, kind, a, b);
	if (how == HETACC_COMBINE_MAX)
		return result_of(OP(MAX), 0, kind, a, b);
	return result_of(OP(ADD), 0, kind, a, b);
}

/* All ones where the outcome of comparing @a with @b is among @outcomes. */
static __always_inline vu32 compare(u32 outcomes, enum kind kind, vu32 a,
				    vu32 b)
{
	vs32 less = ordered(kind, a) < ordered(kind, b);
	vs32 more = ordered(kind, a) > ordered(kind, b), same = a == b;

	if (kind == KIND_FLOAT) {
		less = (vf32)a < (vf32)b;
		more = (vf32)a > (vf32)b;
		same = (vf32)a == (vf32)b;
	}
	return (vu32)((((less & HETACC_CMP_LT) | (same & HETACC_CMP_EQ) |
			(more & HETACC_CMP_GT) |
			(~(less | same | more) & HETACC_CMP_NAN)) &
		       (s32)outcomes) != 0);
}

#endif /* HETACC_TENSOR_ARITHMETIC_H */
