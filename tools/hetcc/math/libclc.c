// SPDX-License-Identifier: MIT
/*
 * The functions that come from libclc. OpenCL allows more error than CUDA does,
 * so only those that measure within CUDA's bounds are taken. Most float forms
 * are the double form, rounded.
 */
#include "math.h"

/* clang-format off */
/* OpenCL's functions are overloaded, so their symbols are mangled. */
#define IMPORT(T, name, symbol, parameters, arguments) \
	T clc_##name parameters __asm__(symbol); \
	RETURNS(T, name, parameters, clc_##name arguments)
#define DOUBLE_1(length, name) \
	IMPORT(double, name, "_Z" #length #name "d", (double x), (x))
#define DOUBLE_2(length, name) \
	IMPORT(double, name, "_Z" #length #name "dd", (double x, double y), (x, y))
#define FLOAT_1(length, name) \
	IMPORT(float, name##f, "_Z" #length #name "f", (float x), (x))
#define NARROWED_1(length, name) DOUBLE_1(length, name) \
	RETURNS(float, name##f, (float x), (float)name(x))
#define NARROWED_2(length, name) DOUBLE_2(length, name) \
	RETURNS(float, name##f, (float x, float y), (float)name(x, y))

DOUBLE_1(3, cos) DOUBLE_1(3, exp) DOUBLE_1(5, exp10) DOUBLE_1(4, exp2)
DOUBLE_1(3, log) DOUBLE_1(5, log10) DOUBLE_1(5, log1p) DOUBLE_1(4, log2)
DOUBLE_1(3, sin) DOUBLE_1(3, tan) DOUBLE_1(4, tanh)

DOUBLE_1(4, acos) FLOAT_1(4, acos)
DOUBLE_1(4, asin) FLOAT_1(4, asin)
DOUBLE_1(4, atan) FLOAT_1(4, atan)
DOUBLE_1(3, erf) FLOAT_1(3, erf)

NARROWED_1(5, acosh) NARROWED_1(5, asinh) NARROWED_1(5, atanh)
NARROWED_1(4, cbrt) NARROWED_1(4, cosh) NARROWED_1(5, cospi)
NARROWED_1(4, erfc) NARROWED_1(5, expm1) NARROWED_1(6, lgamma)
NARROWED_1(4, sinh) NARROWED_1(5, sinpi)
NARROWED_2(5, atan2) NARROWED_2(4, fmod) NARROWED_2(9, remainder)

IMPORT(double, remquo, "_Z6remquoddPi", (double x, double y, int *quotient),
	(x, y, quotient))
RETURNS(float, remquof, (float x, float y, int *quotient),
	(float)remquo(x, y, quotient))

#define PAIR(T, name, sine, cosine) \
	HOT void name(T x, T *s, T *c) { *s = sine(x), *c = cosine(x); }
PAIR(double, sincos, sin, cos) PAIR(double, sincospi, sinpi, cospi)
PAIR(float, sincosf, sinf, cosf) PAIR(float, sincospif, sinpif, cospif)
	/* clang-format on */

	double clc_pow(double x, double y) __asm__("_Z3powdd");

static __attribute__((noinline)) double general_pow(double x, double y)
{
	return clc_pow(x, y);
}

/* Most powers in programs are squares, and then the test folds away. */
HOT double pow(double x, double y)
{
	return y == 2 ? x * x : general_pow(x, y);
}
