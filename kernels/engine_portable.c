// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The interpreter at one SIMD level, whose flags are in sources.mk. */
#define INTERPRET hetacc_interpret_portable
#define TENSOR_UNIT hetacc_tensor_portable

#include "simd/interpreter.h"
