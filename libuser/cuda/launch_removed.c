// SPDX-License-Identifier: MIT
/* The launch in three calls that CUDA 10.1 removed. */
#include "libuser/cuda/work.h"
#include "libuser/headers/cuda/cuda.h"

#define MAX_PACKED 4096

static _Thread_local struct {
	char *bytes;
	size_t count;
} packed;

cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared,
			      cudaStream_t stream)
{
	packed.count = 0;
	return __cudaPushCallConfiguration(grid, block, shared, stream);
}

cudaError_t cudaSetupArgument(const void *arg, size_t size, size_t offset)
{
	if (!arg || offset > MAX_PACKED || size > MAX_PACKED - offset)
		return cudart_leave(cudaErrorInvalidValue);
	if (!packed.bytes)
		packed.bytes = calloc(1, MAX_PACKED);
	if (!packed.bytes)
		return cudart_leave(cudaErrorMemoryAllocation);
	memcpy(packed.bytes + offset, arg, size);
	packed.count = MAX(packed.count, offset + size);
	return cudaSuccess;
}

cudaError_t cudaLaunch(const void *func)
{
	void *extra[] = { CU_LAUNCH_PARAM_BUFFER_POINTER, packed.bytes,
			  CU_LAUNCH_PARAM_BUFFER_SIZE, &packed.count,
			  CU_LAUNCH_PARAM_END };
	struct cudaKernelNodeParams params = { .func = (void *)func,
					       .extra = extra };
	size_t shared;
	void *stream;
	cudaError_t err = __cudaPopCallConfiguration(
		&params.gridDim, &params.blockDim, &shared, &stream);

	params.sharedMemBytes = MIN(shared, UINT_MAX);
	err = STEPS(err, cudart_launch(&params, stream, false));
	free(packed.bytes);
	packed.bytes = NULL;
	packed.count = 0;
	return cudart_leave(err);
}
