// SPDX-License-Identifier: MIT
/* Remainders, which are exact. */
#include "math.h"

#define DIGIT_BITS 48

/* Long division of sizes. *@quotient gets the last digit. */
static inline HOT double divide(double x, double y, long *quotient)
{
	*quotient = 0;
	if (!(x < INFINITY && y > 0))
		return NAN;
	while (x >= y) {
		double divisor = y, digit;

		if (__builtin_expect(x * 0x1p-50 >= y, 0))
			divisor = scalbn(y, (ilogb(x) - ilogb(y) - 1) /
						    DIGIT_BITS * DIGIT_BITS);
		/* Rounding can make the digit one too large. */
		digit = trunc(x / divisor);
		digit -= fma(-digit, divisor, x) < 0;
		x = fma(-digit, divisor, x);
		*quotient = divisor == y ? (long)digit : 0;
	}
	return x;
}

double fmod(double x, double y)
{
	long quotient;

	return copysign(divide(fabs(x), fabs(y), &quotient), x);
}

double remquo(double x, double y, int *quotient)
{
	long count;
	double rest = divide(fabs(x), fabs(y), &count), over = fabs(y) - rest;

	if (over < rest || (over == rest && count % 2)) {
		rest = -over;
		count++;
	}
	*quotient = (int)(count % 8) * ((x < 0) == (y < 0) ? 1 : -1);
	return __builtin_signbit(x) ? -rest : rest;
}

RETURNS(double, remainder, (double x, double y), remquo(x, y, &(int){ 0 }))
