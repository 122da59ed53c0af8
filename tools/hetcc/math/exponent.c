// SPDX-License-Identifier: MIT
/* The functions that take a number apart, or step through its neighbours. */
#include "math.h"

#define BIAS 1023
#define FRACTION_BITS 52
#define INT_MAX __INT_MAX__

static long bits_of(double x)
{
	return __builtin_bit_cast(long, x);
}

static int clamp(long n, int limit)
{
	return (int)(n < -limit ? -limit : n > limit ? limit : n);
}

int ilogb(double x)
{
	int shift = fabs(x) < 0x1p-1022 ? 64 : 0;

	if (!(fabs(x) > 0))
		return -INT_MAX - 1;
	if (fabs(x) == INFINITY)
		return INT_MAX;
	x = fabs(x) * power_of_two(shift);
	return (int)(bits_of(x) >> FRACTION_BITS) - BIAS - shift;
}

double logb(double x)
{
	if (!__builtin_isfinite(x))
		return fabs(x);
	return x == 0 ? -INFINITY : (double)ilogb(x);
}

/* The largest step comes last, so that a subnormal result rounds only once. */
double scalbln(double x, long n)
{
	int last = clamp(n, 1000), middle = clamp(n - last, 1000);

	return x * power_of_two(clamp(n - last - middle, 1000)) *
	       power_of_two(middle) * power_of_two(last);
}

double frexp(double x, int *exponent)
{
	*exponent = x != 0 && __builtin_isfinite(x) ? ilogb(x) + 1 : 0;
	return scalbln(x, -*exponent);
}

/* clang-format off */
RETURNS(double, scalbn, (double x, int n), scalbln(x, n))
RETURNS(double, ldexp, (double x, int n), scalbln(x, n))
RETURNS(float, scalblnf, (float x, long n), (float)(x * power_of_two(clamp(n, 300))))
RETURNS(float, scalbnf, (float x, int n), scalblnf(x, n))
RETURNS(float, ldexpf, (float x, int n), scalblnf(x, n))
RETURNS(int, ilogbf, (float x), ilogb(x))
RETURNS(float, logbf, (float x), (float)logb(x))
RETURNS(float, frexpf, (float x, int *exponent), (float)frexp(x, exponent))
/* clang-format on */

#define PARTS(T, f, Bits)                                                      \
	T modf##f(T x, T *whole)                                               \
	{                                                                      \
		*whole = trunc##f(x);                                          \
		return copysign##f(x == *whole ? 0 : x - *whole, x);           \
	}                                                                      \
	T nextafter##f(T x, T y)                                               \
	{                                                                      \
		Bits bits = __builtin_bit_cast(Bits, x);                       \
                                                                               \
		if (!__builtin_islessgreater(x, y))                            \
			return x == y ? y : x + y;                             \
		if (x == 0)                                                    \
			return copysign##f(__builtin_bit_cast(T, (Bits)1), y); \
		bits += (x < y) == (x > 0) ? 1 : -1;                           \
		return __builtin_bit_cast(T, bits);                            \
	}

PARTS(double, , long)
PARTS(float, f, int)
