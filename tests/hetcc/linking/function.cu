// SPDX-License-Identifier: MIT
/* A file with nothing for the host at all. */
extern __constant__ int factor;

__device__ int scaled(int x)
{
	return x * factor;
}
