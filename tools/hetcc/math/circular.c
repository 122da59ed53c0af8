// SPDX-License-Identifier: MIT
/* Sines, cosines and tangents of doubles, and atan2(). */
#include "wide.h"

#define HALF_PI ((struct wide){ PI / 2, 6.123233995736766e-17 })
#define HALF_PI_REST (-1.4973849048591698e-33)

/* An angle as a number of right angles, and a rest of at most half of one. */
struct angle {
	int quadrant;
	struct wide rest;
};

/* The bits of 2 / pi, after a word for those before the point. */
static const unsigned long two_over_pi[] = {
	0,
	0xa2f9836e4e441529,
	0xfc2757d1f534ddc0,
	0xdb6295993c439041,
	0xfe5163abdebbc561,
	0xb7246e3a424dd2e0,
	0x06492eea09d1921c,
	0xfe1deb1cb129a73e,
	0xe88235f52ebb4484,
	0xe99c7026b45f7e41,
	0x3991d639835339f4,
	0x9c845f8bbdf9283b,
	0x1ff897ffde05980f,
	0xef2f118b5a0a6d1f,
	0x6d367ecf27cb09b7,
	0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b,
	0x3d0739f78a5292ea,
	0x6bfb5fb11f8d5d08,
	0x56033046fc7b6bab,
};

/* Payne and Hanek: only 192 of those bits bear on x * 2 / pi modulo 4. */
static __attribute__((noinline)) struct angle reduce_large(double x)
{
	unsigned long bits = __builtin_bit_cast(unsigned long, fabs(x));
	unsigned long mantissa = (bits & ((1UL << 52) - 1)) | 1UL << 52;
	unsigned int first = (unsigned int)(bits >> 52) - 1075 - 2 + 64;
	const unsigned long *word = two_over_pi + first / 64;
	unsigned long window[3], middle, top;
	struct wide rest;
	int quadrant;

	for (int i = 0; i < 3; i++)
		window[i] = word[i] << first % 64 |
			    word[i + 1] >> 1 >> (63 - first % 64);
	middle = mantissa * window[1] + __nvvm_mulhi_ull(mantissa, window[2]);
	top = mantissa * window[0] + __nvvm_mulhi_ull(mantissa, window[1]) +
	      (middle < mantissa * window[1]);

	quadrant = (int)((top + (1UL << 61)) >> 62);
	rest = exact_sum((double)((long)(top << 2) >> 22) * 0x1p-42,
			 (double)((top << 44 | middle >> 20) >> 11) * 0x1p-95);
	rest = wide_add(rest, WIDE((double)(middle & 0x7fffffff) * 0x1p-126));
	rest = wide_mul(rest, HALF_PI);
	return x < 0 ? (struct angle){ -quadrant, wide_neg(rest) } :
		       (struct angle){ quadrant, rest };
}

static inline HOT struct angle reduce(double x)
{
	double n = rint(x * (2 / PI)), step = rounded_product(-n, HALF_PI.low);
	struct wide rest = exact_sum(fma(-n, HALF_PI.high, x), step);

	if (__builtin_expect(fabs(x) > 0x1p30 && fabs(x) < INFINITY, 0))
		return reduce_large(x);
	rest.low += fma(-n, HALF_PI_REST, fma(-n, HALF_PI.low, -step));
	return (struct angle){ __nvvm_d2i_rz(n), rest };
}

static inline HOT struct angle reduce_half_turns(double x)
{
	double halves = 2 * (x - 2 * trunc(x / 2)), n = rint(halves);

	return (struct angle){ __nvvm_d2i_rz(n),
			       wide_mul(WIDE(halves - n), HALF_PI) };
}

/* The sum of (-z)^k / (first + 2k)!, as far as matters for z below 0.62 */
static inline HOT double taylor(double z, int first)
{
	double factorial = 1, sum;
	int k = 2;

#pragma unroll
	for (; k <= first + 14; k++)
		factorial *= k;
	sum = 1 / factorial;
#pragma unroll
	for (k = first + 14; k > first; k -= 2)
		sum = fma(sum, -z, 1 / (factorial /= k * (k - 1)));
	return sum;
}

/* The sine of @angle plus @turn right angles, as an unrounded sum. */
static inline HOT struct wide sine(struct angle angle, unsigned int turn)
{
	double r = angle.rest.high, low = angle.rest.low, z = r * r;
	double one = fma(-0.5, z, 1);
	struct wide odd = { r, fma(-r * z, taylor(z, 3), low * one) };
	struct wide even = { one,
			     fma(z * z, taylor(z, 4),
				 fma(-r, low, fma(-0.5 * r, r, 1 - one))) };
	struct wide y = (turn += angle.quadrant) & 1 ? even : odd;

	return turn & 2 ? wide_neg(y) : y;
}

static inline HOT double rounded(struct wide x)
{
	return x.high + x.low;
}

RETURNS(double, sin, (double x), x == 0 ? x : rounded(sine(reduce(x), 0)))
RETURNS(double, cos, (double x), rounded(sine(reduce(x), 1)))
RETURNS(double, cospi, (double x), rounded(sine(reduce_half_turns(x), 1)) + 0)

double sinpi(double x)
{
	double y = rounded(sine(reduce_half_turns(x), 0));

	return y == 0 ? copysign(0, x) : y;
}

double tan(double x)
{
	struct angle angle = reduce(x);
	struct wide s = sine(angle, 0), c = sine(angle, 1);

	s = wide_div(exact_sum(s.high, s.low), exact_sum(c.high, c.low));
	return x == 0 ? x : s.high;
}

/* clang-format off */
#define PAIR(T, name, first, second) \
	HOT void name(T x, T *s, T *c) { *s = first(x), *c = second(x); }
PAIR(double, sincos, sin, cos) PAIR(double, sincospi, sinpi, cospi)
PAIR(float, sincosf, sinf, cosf) PAIR(float, sincospif, sinpif, cospif)
	/* clang-format on */

	double atan2(double y, double x)
{
	double a = fabs(y), b = fabs(x);
	double ratio = a == b ? a != 0 : fmin(a, b) / fmax(a, b);
	double quadrants = a > b ? 1 : __builtin_signbit(x) ? 2 : 0;
	double angle = atan(ratio);

	if ((a > b) != !!__builtin_signbit(x))
		angle = -angle;
	angle = fma(quadrants, HALF_PI.high,
		    fma(quadrants, HALF_PI.low, angle));
	return __builtin_isunordered(x, y) ? NAN : copysign(angle, y);
}
