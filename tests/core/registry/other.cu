// SPDX-License-Identifier: MIT
/* Device code that main.cu links with. */

__device__ int total = 1000;

__device__ int twice(int value)
{
	return 2 * value;
}

int read_total()
{
	int value = 0;

	cudaMemcpyFromSymbol(&value, total, sizeof(value));
	return value;
}
