/* SPDX-License-Identifier: MIT */
/*
 * What the files of the device's maths library share. They are compiled to
 * bitcode, which hetcc links into each file's device code.
 */
#ifndef HETCC_MATH_H
#define HETCC_MATH_H

#include "libuser/headers/hetacc/math_list.h"

#define DECLARE(result, name, parameters) result name parameters;
#define DECLARE_FLOAT(result, name, parameters) result name##f parameters;
HETACC_MATH_FUNCTIONS(DECLARE, double)
HETACC_MATH_FUNCTIONS(DECLARE_FLOAT, float)

/* Short enough to be cheaper than a call, even in unoptimised code. */
#define HOT __attribute__((always_inline))

#define RETURNS(T, name, parameters, value) \
	T name parameters                   \
	{                                   \
		return value;               \
	}

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define PI 3.14159265358979323846
#define LOG2_E 1.44269504088896340736

static inline double power_of_two(int n)
{
	return __builtin_bit_cast(double, (long)(n + 1023) << 52);
}

/* Splits positive, normal @x into a power of two and a factor nearest to 1. */
static inline double near_one(double x, int *exponent)
{
	const long root_half = 0x3fe6a09e667f3bcd;
	long bits = __builtin_bit_cast(long, x),
	     steps = (bits - root_half) >> 52;

	*exponent = (int)steps;
	return __builtin_bit_cast(double, bits - steps * (1L << 52));
}

/* pow(x, y), given @power, which is exp(y * log(fabs(x))). */
#define SIGNED_POWER(T, f)                                             \
	static inline T signed_power##f(T x, T y, T power)             \
	{                                                              \
		_Bool whole = trunc##f(y) == y;                        \
                                                                       \
		if (y == 0 || x == 1 || (x == -1 && whole))            \
			power = 1;                                     \
		if (whole && trunc##f(y / 2) != y / 2)                 \
			power = copysign##f(power, x);                 \
		return x < 0 && x > -INFINITY && !whole ? NAN : power; \
	}
SIGNED_POWER(double, )
SIGNED_POWER(float, f)

#endif /* HETCC_MATH_H */
