// SPDX-License-Identifier: MIT
/* Compares __morton() with its definition, for each kind of operand. */
#include <stdio.h>

#define COUNT 300

__managed__ unsigned x[COUNT], y[COUNT], result[3][COUNT];

__global__ void interleave(unsigned same)
{
	unsigned i = threadIdx.x;

	result[0][i] = __morton(x[i], y[i]);
	result[1][i] = __morton(i, same);
	result[2][i] = __morton(same, ~same);
}

static int wrong(unsigned a, unsigned b, unsigned got)
{
	unsigned want = 0;

	for (int i = 0; i < 16; i++)
		want |= (a >> i & 1) << 2 * i | (b >> i & 1) << (2 * i + 1);
	if (got != want)
		printf("__morton(%#x, %#x) is %#x, not %#x\n", a, b, got, want);
	return got != want;
}

int main(void)
{
	const unsigned same = 0x1234abcd;

	for (unsigned i = 0; i < COUNT; i++) {
		x[i] = i * 0x9e3779b9;
		y[i] = i * 0x85ebca6b;
	}
	interleave<<<1, COUNT>>>(same);
	if (cudaDeviceSynchronize() != cudaSuccess)
		return 1;
	for (unsigned i = 0; i < COUNT; i++)
		if (wrong(x[i], y[i], result[0][i]) ||
		    wrong(i, same, result[1][i]) ||
		    wrong(same, ~same, result[2][i]))
			return 1;
	printf("%d results are right\n", 3 * COUNT);
	return 0;
}
