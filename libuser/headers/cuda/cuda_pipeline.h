/* SPDX-License-Identifier: MIT */
/* The name by which most programs ask for __pipeline_memcpy_async(). */
#include "cuda_pipeline_primitives.h"
