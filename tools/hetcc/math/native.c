// SPDX-License-Identifier: MIT
/* The functions that are one instruction, or little more. */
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

#define BUILTIN(name, params, args)              \
	HOT double name params(double)           \
	{                                        \
		return __builtin_##name args;    \
	}                                        \
	HOT float name##f params(float)          \
	{                                        \
		return __builtin_##name##f args; \
	}
#define ONE(T) (T x)
#define TWO(T) (T x, T y)
#define THREE(T) (T x, T y, T z)

BUILTIN(sqrt, ONE, (x))
BUILTIN(fabs, ONE, (x))
BUILTIN(floor, ONE, (x))
BUILTIN(ceil, ONE, (x))
BUILTIN(trunc, ONE, (x))
BUILTIN(rint, ONE, (x))
BUILTIN(nearbyint, ONE, (x))
BUILTIN(round, ONE, (x))
BUILTIN(fmin, TWO, (x, y))
BUILTIN(fmax, TWO, (x, y))
BUILTIN(copysign, TWO, (x, y))
BUILTIN(fma, THREE, (x, y, z))
