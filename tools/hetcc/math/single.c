// SPDX-License-Identifier: MIT
/*
 * The float functions that inner loops use, built on the engine's instructions
 * and on doubles, which cost it little more than floats. None has a table, and
 * all lanes of a wave take the same path.
 */
#include "math.h"

/* log2(x) to 38 bits, for x that is zero or not far below FLT_TRUE_MIN. */
static inline HOT double fine_log2(double x)
{
	int exponent;
	double m = near_one(x, &exponent);
	double s = (m - 1) / (m + 1), z = s * s, sum = 2 * LOG2_E / 13;

	/* The series of 2 atanh(s), which is log(m) */
#pragma unroll
	for (int k = 11; k > 0; k -= 2)
		sum = fma(sum, z, 2 * LOG2_E / k);
	sum = fma(sum, s, exponent);
	return x > 0 && x < INFINITY ? sum : log2f((float)x);
}

static inline HOT float fine_exp2(double x)
{
	double clamped = fmin(fmax(x, -200), 200), whole = rint(clamped);
	float y = (float)(exp2f((float)(clamped - whole)) *
			  power_of_two((int)whole));

	return __builtin_isnan(x) ? NAN : y;
}

static float general_powf(float x, float y)
{
	return signed_powerf(x, y, fine_exp2(y * fine_log2(fabsf(x))));
}

HOT float powf(float x, float y)
{
	return y == 2 ? x * x : general_powf(x, y);
}

float exp10f(float x)
{
	return fine_exp2(x * 3.32192809488736234787);
}

float log10f(float x)
{
	return (float)(fine_log2(x) * 0.30102999566398119521);
}

float log1pf(float x)
{
	return fabsf(x) < 0x1p-25f ? x : (float)(fine_log2(1.0 + x) / LOG2_E);
}

HOT float tanf(float x)
{
	return sinf(x) / cosf(x);
}

float tanhf(float x)
{
	float z = x * x;
	/* Lambert's continued fraction, cut at 9, as a correction to x */
	float near = fmaf(
		x * z, -fmaf(z, 14, 315) / fmaf(fmaf(z, 15, 420), z, 945), x);
	float far = 1 - 2 / (expf(2 * fabsf(x)) + 1);

	return copysignf(z < 0.5f ? near : far, x);
}

/* The rest are rare enough to be the double function, rounded. */
/* clang-format off */
#define NARROWED_1(name) RETURNS(float, name##f, (float x), (float)name(x))
#define NARROWED_2(name) \
	RETURNS(float, name##f, (float x, float y), (float)name(x, y))
NARROWED_1(acosh) NARROWED_1(asinh) NARROWED_1(atanh) NARROWED_1(cbrt)
NARROWED_1(cosh) NARROWED_1(cospi) NARROWED_1(erfc) NARROWED_1(expm1)
NARROWED_1(lgamma) NARROWED_1(sinh) NARROWED_1(sinpi) NARROWED_1(tgamma)
NARROWED_2(atan2) NARROWED_2(fmod) NARROWED_2(remainder)
RETURNS(float, remquof, (float x, float y, int *quotient),
	(float)remquo(x, y, quotient))
	/* clang-format on */
