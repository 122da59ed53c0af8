/* SPDX-License-Identifier: MIT */
/*
 * <math.h> and <cmath> for kernels of all three languages.
 *
 * This only declares the functions, which keeps compiling quick: hetcc links
 * what a file uses from a bitcode library, before it optimises. The overloads
 * of <cmath> are constexpr, so the device may call them, and they end up in
 * these same functions.
 */
#ifndef HETACC_DEVICE_MATH_H
#define HETACC_DEVICE_MATH_H

#include "device_libc.h"

/* X(result, name, parameters), where T is float or double */
/* clang-format off */
#define HETACC_MATH_FUNCTIONS(X, T) \
	X(T, acos, (T)) X(T, acosh, (T)) X(T, asin, (T)) X(T, asinh, (T)) \
	X(T, atan, (T)) X(T, atan2, (T, T)) X(T, atanh, (T)) X(T, cbrt, (T)) \
	X(T, ceil, (T)) X(T, copysign, (T, T)) X(T, cos, (T)) X(T, cosh, (T)) \
	X(T, cospi, (T)) X(T, cyl_bessel_i0, (T)) X(T, cyl_bessel_i1, (T)) \
	X(T, erf, (T)) X(T, erfc, (T)) X(T, erfcinv, (T)) X(T, erfcx, (T)) \
	X(T, erfinv, (T)) X(T, exp, (T)) X(T, exp10, (T)) X(T, exp2, (T)) \
	X(T, expm1, (T)) X(T, fabs, (T)) X(T, fdim, (T, T)) X(T, floor, (T)) \
	X(T, fma, (T, T, T)) X(T, fmax, (T, T)) X(T, fmin, (T, T)) \
	X(T, fmod, (T, T)) X(T, frexp, (T, int *)) X(T, hypot, (T, T)) \
	X(int, ilogb, (T)) X(T, j0, (T)) X(T, j1, (T)) X(T, jn, (int, T)) \
	X(T, ldexp, (T, int)) X(T, lgamma, (T)) X(long long, llrint, (T)) \
	X(long long, llround, (T)) X(T, log, (T)) X(T, log10, (T)) \
	X(T, log1p, (T)) X(T, log2, (T)) X(T, logb, (T)) X(long, lrint, (T)) \
	X(long, lround, (T)) X(T, modf, (T, T *)) X(T, nan, (const char *)) \
	X(T, nearbyint, (T)) X(T, nextafter, (T, T)) \
	X(T, norm, (int, const T *)) X(T, norm3d, (T, T, T)) \
	X(T, norm4d, (T, T, T, T)) X(T, normcdf, (T)) X(T, normcdfinv, (T)) \
	X(T, pow, (T, T)) X(T, rcbrt, (T)) X(T, remainder, (T, T)) \
	X(T, remquo, (T, T, int *)) X(T, rhypot, (T, T)) X(T, rint, (T)) \
	X(T, rnorm, (int, const T *)) X(T, rnorm3d, (T, T, T)) \
	X(T, rnorm4d, (T, T, T, T)) X(T, round, (T)) X(T, rsqrt, (T)) \
	X(T, scalbln, (T, long)) X(T, scalbn, (T, int)) X(T, sin, (T)) \
	X(void, sincos, (T, T *, T *)) X(void, sincospi, (T, T *, T *)) \
	X(T, sinh, (T)) X(T, sinpi, (T)) X(T, sqrt, (T)) X(T, tan, (T)) \
	X(T, tanh, (T)) X(T, tgamma, (T)) X(T, trunc, (T)) X(T, y0, (T)) \
	X(T, y1, (T)) X(T, yn, (int, T))
/* clang-format on */

#define HETACC_MATH_DOUBLE(result, name, parameters) \
	__device__ result name parameters noexcept;
#define HETACC_MATH_FLOAT(result, name, parameters) \
	__device__ result name##f parameters noexcept;
extern "C" {
HETACC_MATH_FUNCTIONS(HETACC_MATH_DOUBLE, double)
HETACC_MATH_FUNCTIONS(HETACC_MATH_FLOAT, float)
}
#undef HETACC_MATH_FLOAT
#undef HETACC_MATH_DOUBLE
#undef HETACC_MATH_FUNCTIONS

/* The overloads of <cmath> that cannot be constexpr. */
HETACC_DEVICE float frexp(float x, int *exponent)
{
	return frexpf(x, exponent);
}

HETACC_DEVICE float modf(float x, float *whole)
{
	return modff(x, whole);
}

HETACC_DEVICE float remquo(float x, float y, int *quotient)
{
	return remquof(x, y, quotient);
}

#include <math.h>

#endif /* HETACC_DEVICE_MATH_H */
