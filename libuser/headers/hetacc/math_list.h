/* SPDX-License-Identifier: MIT */
/* The functions of the device's maths library. Each has a float form too. */
#ifndef HETACC_MATH_LIST_H
#define HETACC_MATH_LIST_H

/* X(result, name, parameters), where T is float or double */
/* clang-format off */
#define HETACC_MATH_FUNCTIONS(X, T) \
	X(T, acos, (T)) X(T, acosh, (T)) X(T, asin, (T)) X(T, asinh, (T)) \
	X(T, atan, (T)) X(T, atan2, (T, T)) X(T, atanh, (T)) X(T, cbrt, (T)) \
	X(T, ceil, (T)) X(T, copysign, (T, T)) X(T, cos, (T)) X(T, cosh, (T)) \
	X(T, cospi, (T)) X(T, cyl_bessel_i0, (T)) X(T, cyl_bessel_i1, (T)) \
	X(T, erf, (T)) X(T, erfc, (T)) X(T, exp, (T)) X(T, exp10, (T)) \
	X(T, exp2, (T)) X(T, expm1, (T)) X(T, fabs, (T)) X(T, fdim, (T, T)) \
	X(T, floor, (T)) X(T, fma, (T, T, T)) X(T, fmax, (T, T)) \
	X(T, fmin, (T, T)) X(T, fmod, (T, T)) X(T, frexp, (T, int *)) \
	X(T, hypot, (T, T)) X(int, ilogb, (T)) X(T, j0, (T)) X(T, j1, (T)) \
	X(T, jn, (int, T)) X(T, ldexp, (T, int)) X(T, lgamma, (T)) \
	X(long long, llrint, (T)) X(long long, llround, (T)) X(T, log, (T)) \
	X(T, log10, (T)) X(T, log1p, (T)) X(T, log2, (T)) X(T, logb, (T)) \
	X(long, lrint, (T)) X(long, lround, (T)) X(T, modf, (T, T *)) \
	X(T, nan, (const char *)) X(T, nearbyint, (T)) \
	X(T, nextafter, (T, T)) X(T, norm, (int, const T *)) \
	X(T, norm3d, (T, T, T)) X(T, norm4d, (T, T, T, T)) X(T, pow, (T, T)) \
	X(T, rcbrt, (T)) X(T, remainder, (T, T)) X(T, remquo, (T, T, int *)) \
	X(T, rhypot, (T, T)) X(T, rint, (T)) X(T, rnorm, (int, const T *)) \
	X(T, rnorm3d, (T, T, T)) X(T, rnorm4d, (T, T, T, T)) X(T, round, (T)) \
	X(T, rsqrt, (T)) X(T, scalbln, (T, long)) X(T, scalbn, (T, int)) \
	X(T, sin, (T)) X(void, sincos, (T, T *, T *)) \
	X(void, sincospi, (T, T *, T *)) X(T, sinh, (T)) X(T, sinpi, (T)) \
	X(T, sqrt, (T)) X(T, tan, (T)) X(T, tanh, (T)) X(T, tgamma, (T)) \
	X(T, trunc, (T)) X(T, y0, (T)) X(T, y1, (T)) X(T, yn, (int, T))
/* clang-format on */

#endif /* HETACC_MATH_LIST_H */
