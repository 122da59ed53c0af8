// SPDX-License-Identifier: MIT
/* cuda::atomic, cuda::barrier and cuda::pipeline. */
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/limits>
#include <cuda/std/utility>

#include "device_test.h"

#define THREADS 96
#define ROUNDS 5

struct totals {
	cuda::atomic<int> count;
	cuda::std::atomic<unsigned long long> bits;
	float sum;
	int least;
};

__global__ void atomics(totals *t)
{
	t->count++;
	t->bits |= 1ull << threadIdx.x % 50;
	cuda::atomic_ref<float, cuda::thread_scope_device>(t->sum).fetch_add(
		0.5f, cuda::memory_order_relaxed);
	cuda::atomic_ref<int>(t->least).fetch_min(threadIdx.x + 3);
}

/* The upper threads leave, and the rest pass values round a ring. */
__global__ void ring(int *out)
{
	__shared__ cuda::barrier<cuda::thread_scope_block> barrier;
	__shared__ int values[THREADS];
	int t = threadIdx.x;

	if (t == 0)
		init(&barrier, THREADS);
	__syncthreads();
	values[t] = t;
	if (t >= 50)
		return barrier.arrive_and_drop();
	for (int round = 0; round < ROUNDS; round++) {
		barrier.wait(barrier.arrive());
		int next = values[(t + 1) % 50];
		barrier.arrive_and_wait();
		values[t] = next;
	}
	out[t] = values[t];
}

/* The first warp produces, through two stages, what the other two consume. */
__global__ void staged(const int *in, int *out)
{
	__shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2>
		state;
	__shared__ int stages[2][32];
	int t = threadIdx.x;
	auto pipe = cuda::make_pipeline(cooperative_groups::this_thread_block(),
					&state,
					t < 32 ? cuda::pipeline_role::producer :
						 cuda::pipeline_role::consumer);

	for (int round = 0; round < ROUNDS; round++) {
		if (t < 32) {
			pipe.producer_acquire();
			cuda::memcpy_async(&stages[round % 2][t],
					   in + 32 * round + t,
					   cuda::aligned_size_t<4>(4), pipe);
			pipe.producer_commit();
		} else {
			pipe.consumer_wait();
			out[t] += stages[round % 2][t % 32];
			pipe.consumer_release();
		}
	}
}

int main(void)
{
	totals *t = common<totals>(1);
	int *in = common<int>(32 * ROUNDS), *out = common<int>(2 * THREADS);

	for (int i = 0; i < 32 * ROUNDS; i++)
		in[i] = i;
	t->count = 4;
	t->least = cuda::std::numeric_limits<int>::max();
	atomics<<<2, THREADS>>>(t);
	ring<<<1, THREADS>>>(out);
	staged<<<1, THREADS>>>(in, out + THREADS);
	finish();

	REQUIRE(t->count == 4 + 2 * THREADS &&
		t->bits.load() == (1ull << 50) - 1);
	REQUIRE(t->sum == THREADS && t->least == 3);
	for (int i = 0; i < 50; i++)
		REQUIRE(out[i] == (i + ROUNDS) % 50);
	for (int i = 32; i < THREADS; i++)
		REQUIRE(out[THREADS + i] ==
			ROUNDS * (i % 32 + 16 * (ROUNDS - 1)));
}
