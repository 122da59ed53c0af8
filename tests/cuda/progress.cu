// SPDX-License-Identifier: MIT
/* Threads that wait for each other from different places all get to go on. */
#include "check.h"

/* Each lane waits for the one above it, inside a call from one of two places. */
__device__ __noinline__ int wait_turn(volatile int *turn, int mine)
{
	while (*turn != mine)
		;
	*turn = mine - 1;
	return mine;
}

__global__ void relay(int *turn, int *out)
{
	int t = threadIdx.x;

	if (t % 2)
		out[t] = 100 + wait_turn(turn, t);
	else
		out[t] = -wait_turn(turn, t);
}

/* The two halves of a warp meet at different shuffles. */
__global__ void cross(int *out)
{
	int t = threadIdx.x, v;

	if (t & 16)
		asm volatile("shfl.sync.bfly.b32 %0, %1, 16, 31, -1;"
			     : "=r"(v)
			     : "r"(t));
	else
		asm volatile("shfl.sync.down.b32 %0, %1, 16, 31, -1;"
			     : "=r"(v)
			     : "r"(t));
	out[t] = v;
}

/* Pairs of warps hand a value over at barriers of their own. */
__global__ void hand_over(int *out)
{
	__shared__ volatile int box[5];
	int t = threadIdx.x, pair = t / 64;

	if (t / 32 % 2) {
		box[pair] = 7 * pair;
		asm volatile("bar.arrive %0, 64;" ::"r"(pair + 1) : "memory");
		out[t] = 7 * pair;
	} else {
		asm volatile("bar.sync %0, 64;" ::"r"(pair + 1) : "memory");
		out[t] = box[pair];
	}
}

/* The first block waits for the last, with a load that does not look like it. */
__global__ void plain_spin(int *flag, int *out)
{
	__shared__ volatile int seen;
	int value = 5;

	if (blockIdx.x == gridDim.x - 1)
		*flag = value;
	if (!blockIdx.x)
		do
			asm volatile("ld.global.s32 %0, [%1];"
				     : "=r"(value)
				     : "l"(flag)
				     : "memory");
		while (!value);
	seen = value;
	out[blockIdx.x] = seen;
}

template <class Expected>
static int wrong(const char *name, const int *out, int count, Expected expected)
{
	std::vector<int> got = download(out, count);

	for (int i = 0; i < count; i++) {
		if (got[i] != expected(i)) {
			printf("%s: %d at %d, not %d\n", name, got[i], i,
			       expected(i));
			return 1;
		}
	}
	return 0;
}

int main()
{
	int *out = zeros<int>(320), failures = 0;

	relay<<<1, 40>>>(upload(std::vector<int>{ 39 }), out);
	failures += wrong("relay", out, 40,
			  [](int t) { return t % 2 ? 100 + t : -t; });
	cross<<<1, 64>>>(out);
	failures += wrong("cross", out, 64, [](int t) { return t ^ 16; });
	hand_over<<<1, 320>>>(out);
	failures +=
		wrong("hand_over", out, 320, [](int t) { return t / 64 * 7; });
	plain_spin<<<8, 1>>>(zeros<int>(1), out);
	failures += wrong("plain_spin", out, 8, [](int) { return 5; });
	return failures;
}
