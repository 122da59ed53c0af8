/* SPDX-License-Identifier: MIT */
/*
 * What the files of the device's maths library share. They are compiled to
 * bitcode for the device, with no fusing of a * b + c unless it is written so.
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

#endif /* HETCC_MATH_H */
