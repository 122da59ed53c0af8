// SPDX-License-Identifier: MIT
/* mistakes CASE [wrong]: a CUDA kernel with one mistake, or without it. */
#include <string.h>

#define KERNEL(name) __global__ void name(int *v, bool wrong)
#define T threadIdx.x

KERNEL(overrun)
{
	v[T + 2 * wrong] = 1; // overrun: out-of-bounds
}

KERNEL(last_byte)
{
	((char *)v)[192 + T + wrong] = 1; // last_byte: out-of-bounds
}

KERNEL(far_away)
{
	v[T + 100000 * wrong] = 1; // far_away: out-of-bounds
}

KERNEL(neighbour)
{
	__shared__ int a[64], b[64];

	a[T] = b[T] = T;
	__syncthreads();
	v[T] = a[T + wrong] + b[63 - T]; // neighbour: out-of-bounds
}

KERNEL(freed)
{
	v[T] = 1; // freed: use-after-free
}

KERNEL(crooked)
{
	*(int *)((char *)v + 2 * wrong) = 1; // crooked: misaligned
}

KERNEL(unset)
{
	v[T] += 1; // unset: never-written
}

KERNEL(unset_shared)
{
	__shared__ int s[64];

	if (T || !wrong)
		s[T] = T;
	__syncthreads();
	v[T] = s[63 - T]; // unset_shared: never-written
}

/* By the last lap, the engine knows its way to both factors. */
KERNEL(last_factor)
{
	__shared__ float a[512], b[512];
	float sum = 0;

	a[T] = b[T] = T;
	if (T != 2 || !wrong)
		a[T + 256] = b[T + 256] = T;
	__syncthreads();
#pragma unroll 1
	for (int k = 0; k < 4; k++)
		sum += a[T + k] * b[T + k]; // last_factor: never-written
	if (T < 64)
		v[T] = sum;
}

KERNEL(leak)
{
	v[T] = 1; // leak: leak
}

KERNEL(stuck)
{
	if (T < 16 || !wrong)
		asm volatile("bar.sync 1, 64;");
	else
		asm volatile("bar.sync 2, 64;"); // stuck: deadlock
}

KERNEL(race)
{
	__shared__ int s[64];

	s[T] = 0;
	__syncthreads();
	s[T] = v[T] + 1;
	if (!wrong)
		__syncthreads();
	v[T] = s[63 - T]; // race: race
}

KERNEL(overwrite)
{
	__shared__ int s[64];

	s[T] = T;
	__syncthreads();
	v[T] = s[63 - T];
	if (!wrong)
		__syncthreads();
	s[T] = 0; // overwrite: race
	__syncthreads();
	v[T] += s[63 - T];
}

KERNEL(in_warp)
{
	__shared__ char s[64];

	s[T] = T;
	if (!wrong)
		__syncwarp();
	v[T] = s[T ^ 1]; // in_warp: race
}

/* All may write one value, and all may add atomically. */
KERNEL(counter)
{
	__shared__ int sum;

	sum = 0;
	if (!wrong)
		__syncthreads();
	atomicAdd(&sum, 1); // counter: race
	__syncthreads();
	v[T] = sum;
}

KERNEL(skipped)
{
	if (T < 16 || !wrong)
		__syncthreads(); // skipped: divergent-barrier
	v[T] = 1;
}

KERNEL(two_barriers)
{
	if (T < 32 || !wrong)
		v[T] = __syncthreads_count(1);
	else
		__syncthreads(); // two_barriers: divergent-barrier
}

KERNEL(returned)
{
	if (T >= 40 && wrong)
		return;
	__syncthreads(); // returned: early-exit
	v[T] = 1;
}

KERNEL(caller)
{
	v[T] = __ballot_sync(wrong ? 0xffff : ~0u, 1); // caller: wrong-mask
}

KERNEL(absent)
{
	unsigned int mask = wrong ? ~0u : 0xffff, x = T;

	if (T < 16)
		x = __shfl_sync(mask, x, 0); // absent: wrong-mask
	v[T] = x;
}

KERNEL(source)
{
	if (T < 16)
		v[T] = __shfl_sync(0xffff, T, 15 + wrong); // source: wrong-mask
}

KERNEL(halves)
{
	if (T % 2)
		v[T] = 1;
}

#define IS(name) !strcmp(argv[1], #name)
#define RUN(name)     \
	if (IS(name)) \
	name<<<1, 64>>>(v, wrong)

int main(int argc, char **argv)
{
	bool wrong = argc > 2;
	int *v;

	cudaMalloc(&v, 256);
	cudaMemset(v, 0, wrong && IS(unset) ? 64 : 256);
	if (wrong && IS(freed))
		cudaFree(v);
	RUN(overrun);
	RUN(last_byte);
	RUN(far_away);
	RUN(neighbour);
	RUN(freed);
	RUN(crooked);
	RUN(unset);
	RUN(unset_shared);
	if (IS(last_factor))
		last_factor<<<1, 256>>>(v, wrong);
	RUN(leak);
	RUN(stuck);
	RUN(race);
	RUN(overwrite);
	RUN(in_warp);
	RUN(counter);
	RUN(skipped);
	RUN(two_barriers);
	RUN(returned);
	RUN(caller);
	RUN(absent);
	RUN(source);
	RUN(halves);
	if (!wrong || !(IS(leak) || IS(freed)))
		cudaFree(v);
}
