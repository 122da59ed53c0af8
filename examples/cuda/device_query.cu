// SPDX-License-Identifier: MIT
/* Lists the devices and their limits, then picks one by what it must offer. */
#include <stdio.h>
#include <stdlib.h>

#include <cuda_runtime.h>

static void check(cudaError_t err)
{
	if (err == cudaSuccess)
		return;
	fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(err));
	exit(1);
}

static void describe(int device)
{
	cudaDeviceProp p;

	check(cudaGetDeviceProperties(&p, device));
	printf("Device %d: %s\n", device, p.name);
	printf("  compute capability  %d.%d\n", p.major, p.minor);
	printf("  multiprocessors     %d at %d MHz\n", p.multiProcessorCount,
	       p.clockRate / 1000);
	printf("  global memory       %zu MiB\n", p.totalGlobalMem >> 20);
	printf("  constant memory     %zu KiB\n", p.totalConstMem >> 10);
	printf("  shared memory       %zu KiB a block\n",
	       p.sharedMemPerBlock >> 10);
	printf("  registers           %d a block\n", p.regsPerBlock);
	printf("  warp                %d threads\n", p.warpSize);
	printf("  largest block       %d threads, within %d x %d x %d\n",
	       p.maxThreadsPerBlock, p.maxThreadsDim[0], p.maxThreadsDim[1],
	       p.maxThreadsDim[2]);
	printf("  largest grid        %d x %d x %d blocks\n", p.maxGridSize[0],
	       p.maxGridSize[1], p.maxGridSize[2]);
	printf("  largest pitch       %zu bytes\n", p.memPitch);
	printf("  texture alignment   %zu bytes\n", p.textureAlignment);
}

int main(void)
{
	cudaDeviceProp wanted = {};
	int count, chosen, current;

	check(cudaGetDeviceCount(&count));
	for (int device = 0; device < count; device++)
		describe(device);

	wanted.major = 7;
	check(cudaChooseDevice(&chosen, &wanted));
	check(cudaSetDevice(chosen));
	check(cudaGetDevice(&current));
	printf("Using device %d\n", current);
	return current != chosen;
}
