// SPDX-License-Identifier: MIT
/* The functions that are one instruction, or exact and little more. */
#include "math.h"

#define ENGINE(name, mnemonic)                                             \
	HOT float name(float x)                                            \
	{                                                                  \
		float y;                                                   \
		asm("hetacc." mnemonic ".f32 %0, %1;" : "=f"(y) : "f"(x)); \
		return y;                                                  \
	}

ENGINE(expf, "exp")
ENGINE(exp2f, "exp2")
ENGINE(logf, "log")
ENGINE(log2f, "log2")
ENGINE(sinf, "sin")
ENGINE(cosf, "cos")
ENGINE(rsqrtf, "rsqrt")

/* clang-format off */
#define BOTH(result, name, parameters, value) \
	HOT RETURNS(result(double), name, parameters(double), value) \
	HOT RETURNS(result(float), name##f, parameters(float), value)
#define SAME(T) T
#define LONG(T) long
#define LONG_LONG(T) long long
#define ONE(T) (T x)
#define TWO(T) (T x, T y)
#define THREE(T) (T x, T y, T z)
#define TAG(T) (const char *tag)

BOTH(SAME, sqrt, ONE, __builtin_elementwise_sqrt(x))
BOTH(SAME, fabs, ONE, __builtin_elementwise_abs(x))
BOTH(SAME, floor, ONE, __builtin_elementwise_floor(x))
BOTH(SAME, ceil, ONE, __builtin_elementwise_ceil(x))
BOTH(SAME, trunc, ONE, __builtin_elementwise_trunc(x))
BOTH(SAME, rint, ONE, __builtin_elementwise_rint(x))
BOTH(SAME, nearbyint, ONE, __builtin_elementwise_rint(x))
BOTH(SAME, round, ONE, __builtin_elementwise_round(x))
BOTH(SAME, fmin, TWO, __builtin_elementwise_min(x, y))
BOTH(SAME, fmax, TWO, __builtin_elementwise_max(x, y))
BOTH(SAME, copysign, TWO, __builtin_elementwise_copysign(x, y))
BOTH(SAME, fma, THREE, __builtin_elementwise_fma(x, y, z))
BOTH(SAME, fdim, TWO, x <= y ? 0 : x - y)
BOTH(SAME, nan, TAG, ((void)tag, NAN))
BOTH(LONG, lrint, ONE, __nvvm_d2ll_rn(x))
BOTH(LONG, lround, ONE, __nvvm_d2ll_rz(__builtin_elementwise_round(x)))
BOTH(LONG_LONG, llrint, ONE, lrint(x))
BOTH(LONG_LONG, llround, ONE, lround(x))
/* clang-format on */
