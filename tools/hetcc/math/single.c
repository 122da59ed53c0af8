// SPDX-License-Identifier: MIT
/*
 * The float functions that inner loops use, built on the engine's instructions
 * and on doubles, which cost it little more than floats. None has a table, and
 * all lanes of a wave take the same path.
 */
#include "math.h"

#define ROOT_HALF_BITS 0x3fe6a09e667f3bcdL

/* log2(x) to 38 bits, for x that is zero or not far below FLT_TRUE_MIN. */
static inline HOT double wide_log2(double x)
{
	long bits = __builtin_bit_cast(long, x);
	long exponent = (bits - ROOT_HALF_BITS) >> 52;
	double m = __builtin_bit_cast(double, bits - exponent * (1L << 52));
	double s = (m - 1) / (m + 1), z = s * s, sum = 2 * LOG2_E / 13;

	/* The series of 2 atanh(s), which is log(m) */
#pragma unroll
	for (int k = 11; k > 0; k -= 2)
		sum = fma(sum, z, 2 * LOG2_E / k);
	sum = fma(sum, s, (int)exponent);
	return x > 0 && x < INFINITY ? sum : log2f((float)x);
}

static inline HOT float wide_exp2(double x)
{
	double clamped = fmin(fmax(x, -200), 200), whole = rint(clamped);
	long scale = (long)((int)whole + 1023) << 52;
	float y = (float)(exp2f((float)(clamped - whole)) *
			  __builtin_bit_cast(double, scale));

	return __builtin_isnan(x) ? NAN : y;
}

static float general_powf(float x, float y)
{
	float power = wide_exp2(y * wide_log2(fabsf(x)));
	_Bool whole = truncf(y) == y, odd = whole && truncf(y / 2) != y / 2;

	power = y == 0 || x == 1 || (x == -1 && whole) ? 1 : power;
	power = odd ? copysignf(power, x) : power;
	return x < 0 && x > -INFINITY && !whole ? NAN : power;
}

HOT float powf(float x, float y)
{
	return y == 2 ? x * x : general_powf(x, y);
}

float exp10f(float x)
{
	return wide_exp2(x * 3.32192809488736234787);
}

float log10f(float x)
{
	return (float)(wide_log2(x) * 0.30102999566398119521);
}

float log1pf(float x)
{
	return fabsf(x) < 0x1p-25f ? x : (float)(wide_log2(1.0 + x) / LOG2_E);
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
