// SPDX-License-Identifier: MIT
/* A shared object with device code of its own, for main.cu to load and unload. */

__device__ int total = 10;
__managed__ int calls = 5;

__global__ void accumulate(int amount)
{
	total += amount;
	calls++;
}

extern "C" int plugin_add(int amount)
{
	int sum = 0;

	accumulate<<<1, 1>>>(amount);
	cudaMemcpyFromSymbol(&sum, total, sizeof(sum));
	return sum * 100 + calls;
}
