/* SPDX-License-Identifier: MIT */
/*
 * Programs include this beside <curand_kernel.h> out of habit. cuRAND's host API
 * is not provided, so any use of it is a compile error.
 */
#include "cuda_runtime.h"
