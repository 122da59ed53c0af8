/* SPDX-License-Identifier: MIT */
/* What a CUDA file may use without including anything. hetcc includes it. */
#ifndef HETACC_CUDA_PRELUDE_H
#define HETACC_CUDA_PRELUDE_H

#include <hetacc/device_math.h>

#include "device_launch_parameters.h"
#include "device_functions.h"
#include "vector_functions.h"
#include "cuda_runtime.h"
#include "cuda_device_runtime_api.h"

#endif /* HETACC_CUDA_PRELUDE_H */
