// SPDX-License-Identifier: MIT
/*
 * The four steps of nearly every CUDA program: allocate on the device, copy the
 * input there, run a kernel, and copy the result back.
 */
#include <stdio.h>
#include <stdlib.h>

#include <cuda_runtime.h>

#define COUNT 10000
#define BLOCK 256

/* One thread makes one sum. The last block has threads to spare. */
__global__ void add(const float *a, const float *b, float *sum, int count)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	if (i < count)
		sum[i] = a[i] + b[i];
}

static void check(cudaError_t err)
{
	if (err == cudaSuccess)
		return;
	fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(err));
	exit(1);
}

int main(void)
{
	static float a[COUNT], b[COUNT], sum[COUNT];
	float *dev_a, *dev_b, *dev_sum;
	int wrong = 0;

	for (int i = 0; i < COUNT; i++) {
		a[i] = (float)i;
		b[i] = (float)i / 2;
	}

	check(cudaMalloc(&dev_a, sizeof(a)));
	check(cudaMalloc(&dev_b, sizeof(b)));
	check(cudaMalloc(&dev_sum, sizeof(sum)));

	check(cudaMemcpy(dev_a, a, sizeof(a), cudaMemcpyHostToDevice));
	check(cudaMemcpy(dev_b, b, sizeof(b), cudaMemcpyHostToDevice));

	/* The launch returns at once; the copy after it waits for the kernel. */
	add<<<(COUNT + BLOCK - 1) / BLOCK, BLOCK>>>(dev_a, dev_b, dev_sum,
						    COUNT);
	check(cudaGetLastError());

	check(cudaMemcpy(sum, dev_sum, sizeof(sum), cudaMemcpyDeviceToHost));

	check(cudaFree(dev_a));
	check(cudaFree(dev_b));
	check(cudaFree(dev_sum));

	for (int i = 0; i < COUNT; i++)
		wrong += sum[i] != a[i] + b[i];
	printf("%g + %g = %g\n", a[COUNT - 1], b[COUNT - 1], sum[COUNT - 1]);
	printf("%d of %d sums are right\n", COUNT - wrong, COUNT);
	return wrong != 0;
}
