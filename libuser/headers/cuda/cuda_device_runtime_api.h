/* SPDX-License-Identifier: MIT */
/*
 * Calls for dynamic parallelism that Thrust and CUB name in code which no kernel
 * reaches. Nothing defines them, so a kernel that does call one fails to build.
 */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#ifdef __CUDA__
extern "C" {
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters,
					dim3 grid, dim3 block,
					unsigned int shared_bytes,
					cudaStream_t stream);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
}
#endif

#endif /* __CUDA_DEVICE_RUNTIME_API_H__ */
