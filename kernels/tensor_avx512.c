// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The tensor unit, built with the flags that sources.mk gives this level. */
#define HETACC_TENSOR_ENTRY hetacc_tensor_avx512
#include "tensor/unit.h"
