// SPDX-License-Identifier: MIT
/*
 * What the runtime costs apart from the kernels: launches, copies, many buffers,
 * large grids and memory. Prints one "name value" line for each.
 */
#include <string.h>

#include "runtime.h"

#define COPY_BYTES (64ul << 20)
#define LIVE_BUFFERS 10000
#define GRID_BLOCKS 100000
#define THREADS 256

static float *arrays[3];
static void *copy_dst, *copy_src;
static unsigned int grid_blocks;

__global__ void empty()
{
}

/* However large the grid, each block works within the same few pages. */
__global__ void add(float *sum, const float *a, const float *b)
{
	unsigned int i = blockIdx.x % 64 * THREADS + threadIdx.x;

	sum[i] = a[i] + b[i];
}

static void launch_empty(void)
{
	empty<<<1, 1>>>();
}

static void finish(void)
{
	REQUIRE(cudaDeviceSynchronize());
}

static void add_once(void)
{
	add<<<grid_blocks, THREADS>>>(arrays[0], arrays[1], arrays[2]);
	finish();
}

static void add_often(void)
{
	for (int i = 0; i < WAITED_LAUNCHES; i++)
		add_once();
}

static double peak_mib(void)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];
	double kib = 0;

	REQUIRE(!status);
	while (fgets(line, sizeof(line), status))
		if (!strncmp(line, "VmHWM:", 6))
			kib = atof(line + 6);
	fclose(status);
	return kib / 1024;
}

static void measure_grids(void)
{
	double small, large, before;

	grid_blocks = GRID_BLOCKS;
	small = best_of(add_once);
	before = peak_mib();
	grid_blocks *= 10;
	large = best_of(add_once);
	printf("grid_x10_time_ratio %.2f\n", large / small);
	printf("grid_x10_extra_mib %.2f\n", peak_mib() - before);
}

/* The two cases take turns, so that a change in the machine's load hits both. */
static void measure_live_buffers(void)
{
	static void *buffers[LIVE_BUFFERS];
	double few = 1e9, many = 1e9;

	grid_blocks = 64;
	for (int round = 0; round < 3; round++) {
		few = fmin(few, best_of(add_often));
		for (void *&buffer : buffers)
			REQUIRE(cudaMalloc(&buffer, 1024));
		many = fmin(many, best_of(add_often));
		for (void *buffer : buffers)
			REQUIRE(cudaFree(buffer));
	}
	printf("live_buffers_time_ratio %.3f\n", many / few);
}

static void copy_with_libc(void)
{
	memcpy(copy_dst, copy_src, COPY_BYTES);
}

static void copy_with_runtime(void)
{
	REQUIRE(cudaMemcpy(copy_dst, copy_src, COPY_BYTES, cudaMemcpyDefault));
}

static double time_copy(void (*copy)(void), void *dst, void *src)
{
	copy_dst = dst;
	copy_src = src;
	return best_of(copy);
}

static void measure_copies(void)
{
	void *pageable = malloc(COPY_BYTES), *other = malloc(COPY_BYTES);
	void *device, *pinned;
	double plain;

	REQUIRE(!pageable || !other);
	REQUIRE(cudaMalloc(&device, COPY_BYTES));
	REQUIRE(cudaMallocHost(&pinned, COPY_BYTES));
	memset(pageable, 1, COPY_BYTES);
	memset(pinned, 1, COPY_BYTES);
	plain = time_copy(copy_with_libc, other, pageable);
	printf("upload_pinned_of_memcpy %.2f\n",
	       plain / time_copy(copy_with_runtime, device, pinned));
	printf("download_pinned_of_memcpy %.2f\n",
	       plain / time_copy(copy_with_runtime, pinned, device));
	printf("upload_pageable_of_memcpy %.2f\n",
	       plain / time_copy(copy_with_runtime, device, pageable));
	printf("download_pageable_of_memcpy %.2f\n",
	       plain / time_copy(copy_with_runtime, pageable, device));
	free(pageable);
	free(other);
}

int main()
{
	for (float *&array : arrays) {
		REQUIRE(cudaMalloc(&array, 64 * THREADS * sizeof(float)));
		REQUIRE(cudaMemset(array, 0, 64 * THREADS * sizeof(float)));
	}
	measure_launches();
	measure_grids();
	measure_live_buffers();
	measure_copies();
	/* The whole process at its peak, less the four buffers of the copies. */
	printf("overhead_mib %.1f\n", peak_mib() - (4 * COPY_BYTES >> 20));
	REQUIRE(cudaGetLastError());
	return 0;
}
