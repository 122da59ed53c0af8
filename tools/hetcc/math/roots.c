// SPDX-License-Identifier: MIT
/* Lengths of vectors, cube roots and reciprocal roots. */
#include "wide.h"

double rsqrt(double x)
{
	return 1 / sqrt(x);
}

double cbrt(double x)
{
	int exponent, thirds;
	double m = frexp(fabs(x), &exponent), y;

	thirds = exponent / 3;
	m *= power_of_two(exponent - 3 * thirds);
	y = exp2f(log2f((float)m) / 3);
	for (int i = 0; i < 2; i++) /* Newton's method */
		y -= (fma(y * y, y, -m) + y * fma(y, y, -y * y)) / (3 * y * y);
	return x != 0 && __builtin_isfinite(x) ?
		       copysign(y * power_of_two(thirds), x) :
		       x;
}

double rcbrt(double x)
{
	double y = 1 / cbrt(x);
	struct wide cube;

	if (y == 0 || !__builtin_isfinite(y))
		return y;
	/* A step of Newton's method, ordered so that nothing overflows */
	cube = wide_mul(wide_mul(wide_mul(WIDE(x), WIDE(y)), WIDE(y)), WIDE(y));
	return fma(y / 3, (1 - cube.high) - cube.low, y);
}

/* The length of @v, or with @sign -1 its reciprocal. */
static inline HOT double length(int count, const double *v, int sign)
{
	struct wide sum = WIDE(0);
	double largest = 0, scale, root;

	for (int i = 0; i < count; i++)
		largest = fmax(largest, fabs(v[i]));
	if (largest == INFINITY)
		return sign > 0 ? INFINITY : 0;
	scale = largest > 0x1p300 ? 0x1p-600 : largest < 0x1p-300 ? 0x1p700 : 1;
	for (int i = 0; i < count; i++)
		sum = wide_add(sum, wide_mul(WIDE(v[i] * scale),
					     WIDE(v[i] * scale)));
	root = sqrt(sum.high);
	if (sign > 0)
		return root / scale;
	if (root == 0)
		return INFINITY;
	sum.low = (fma(-root, root, sum.high) + sum.low) / (2 * root);
	return wide_div(WIDE(1), (struct wide){ root, sum.low }).high * scale;
}

/* A double holds the square of any float, so there is nothing to scale. */
static inline HOT float lengthf(int count, const float *v, int sign)
{
	double sum = 0;
	_Bool infinite = 0;

	for (int i = 0; i < count; i++) {
		sum = fma(v[i], v[i], sum);
		infinite |= fabsf(v[i]) == INFINITY;
	}
	sum = infinite ? INFINITY : sqrt(sum);
	return (float)(sign > 0 ? sum : 1 / sum);
}

/* clang-format off */
#define LENGTHS(T, f, r, sign) \
	RETURNS(T, r##hypot##f, (T x, T y), length##f(2, (T[]){ x, y }, sign)) \
	RETURNS(T, r##norm3d##f, (T x, T y, T z), \
		length##f(3, (T[]){ x, y, z }, sign)) \
	RETURNS(T, r##norm4d##f, (T x, T y, T z, T w), \
		length##f(4, (T[]){ x, y, z, w }, sign)) \
	RETURNS(T, r##norm##f, (int count, const T *v), length##f(count, v, sign))
LENGTHS(double, , , 1)
LENGTHS(double, , r, -1)
LENGTHS(float, f, , 1)
LENGTHS(float, f, r, -1)
RETURNS(float, rcbrtf, (float x), (float)(1 / cbrt(x)))
/* clang-format on */
