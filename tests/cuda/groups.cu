// SPDX-License-Identifier: MIT
/*
 * Cooperative groups, warp collectives and atomics. The expected output was
 * recorded on an NVIDIA H200.
 */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include "device_test.h"

namespace cg = cooperative_groups;

#define COUNT 256

struct triple {
	short a, b, c;
};

__device__ __noinline__ unsigned describe(cg::thread_group group)
{
	group.sync();
	return group.size() * 1000 + group.thread_rank();
}

/* clang-format off */
#define ANY_GROUP(X, g) \
	X(g.thread_rank()) X(g.size()) X(g.meta_group_rank()) \
	X(g.meta_group_size()) X(g.shfl(v, 1)) X(!!g.any(v < 20)) \
	X(!!g.all(v > 9)) X(cg::reduce(g, v, cg::plus<int>())) \
	X(cg::reduce(g, v * 0.5, cg::greater<double>())) \
	X(cg::inclusive_scan(g, v)) X(cg::exclusive_scan(g, v)) \
	X(cg::inclusive_scan(g, v, cg::less<int>()))
#define IN_WARP(X, g) ANY_GROUP(X, g) \
	X(g.shfl_up(v, 2)) X(g.shfl_down(v, 3)) X(g.ballot(v & 1)) \
	X(g.match_any(v % 3)) X(g.shfl(triple{ 1, 2, (short)v }, 0).c) \
	X(describe(g))
#define CASES(X) \
	X(block.thread_rank()) X(describe(block)) X(cg::this_grid().size()) \
	X(describe(cg::tiled_partition(block, 4))) \
	IN_WARP(X, warp) IN_WARP(X, eight) X(eight.shfl_xor(v, 5)) \
	IN_WARP(X, thirds) ANY_GROUP(X, large) ANY_GROUP(X, half_of_large) \
	X(cg::binary_partition(warp, v & 1).size()) \
	X(cg::binary_partition(warp, v & 1).meta_group_rank()) \
	X(describe(cg::tiled_partition(thirds, 4))) \
	X(cg::invoke_one_broadcast(warp, [] { return 7; })) \
	X(__shfl_sync(~0u, v * 0x100000001ll, v, 16)) \
	X(__shfl_up_sync(~0u, v * 0.25, 3, 8) * 4) X(__uni_sync(~0u, t < 40)) \
	X(__match_any_sync(~0u, (long long)(v % 3) << 32)) \
	X(__match_all_sync(~0u, t / 48, &same)) X(same) \
	X(__reduce_min_sync(~0u, v - 500)) X(__reduce_xor_sync(~0u, (unsigned)v)) \
	X(__syncthreads_count(v & 1)) X(!!__syncthreads_and(v)) \
	X(!!__syncthreads_or(v > 990)) X(staged[COUNT - 1 - t]) \
	X(__isShared(staged) + 2 * __isGlobal(in) + 4 * __isGlobal(staged)) \
	X(__ldg(in + t) + __ldcg(in + t))
/* clang-format on */

__global__ void collectives(const int *in, uint64_t *out)
{
	__shared__ int staged[COUNT];
	cg::thread_block block = cg::this_thread_block();
	int t = block.thread_rank(), v, same;

	cg::memcpy_async(block, staged, in, sizeof(staged) / 2);
	if (t >= COUNT / 2)
		__pipeline_memcpy_async(staged + t, in + t, sizeof(int));
	__pipeline_commit();
	__pipeline_wait_prior(0);
	cg::wait(block);
	v = staged[t];

	cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
	auto eight = cg::tiled_partition<8>(warp);
	auto thirds = cg::labeled_partition(warp, v % 3);
	auto large = cg::tiled_partition<128>(block);
	auto half_of_large = cg::tiled_partition<64>(large);

	out += t;
#define STORE(call) *out = (long long)(call), out += COUNT;
	CASES(STORE)
}

struct cells {
	unsigned long long sum, low, mask;
	long long high;
	unsigned down, claimed;
	int difference;
	float swapped;
	unsigned short shorts[2];
};

__global__ void atomics(const int *in, cells *c)
{
	int v = in[threadIdx.x];

	atomicAdd_system(&c->sum, (unsigned long long)v << 30);
	atomicMin(&c->low, ~0ull - v);
	atomicOr(&c->mask, 1ull << v % 61);
	atomicMax(&c->high, -5ll - v);
	atomicDec(&c->down, 99);
	atomicSub_block(&c->difference, v);
	atomicExch(&c->swapped, 2.5f);
	if (!atomicCAS(c->shorts + 1, (unsigned short)0, (unsigned short)9))
		atomicAdd(&c->claimed, 1);
}

/* Each round, a block takes the value that its neighbour had. */
__global__ void rotate(int *ring)
{
	cg::grid_group grid = cg::this_grid();
	int rank = grid.thread_rank(), size = grid.size();

	ring[rank] = grid.is_valid() ? rank : -1;
	for (int round = 0; round < 3; round++) {
		grid.sync();
		int next = ring[(rank + blockDim.x) % size];
		cg::sync(grid);
		ring[rank] = next;
	}
}

int main(void)
{
#define NAME(call) #call,
	static const char *const names[] = { CASES(NAME) };
	const size_t rows = sizeof(names) / sizeof(*names);
	int *in = common<int>(COUNT), *ring = common<int>(4 * 40);
	uint64_t *out = common<uint64_t>(rows * COUNT);
	cells *c = common<cells>(1);
	void *args[] = { &ring };

	for (int i = 0; i < COUNT; i++)
		in[i] = random_bits() % 1000;
	collectives<<<1, dim3(16, 4, 4)>>>(in, out);
	c->low = ~0ull;
	c->high = -10000;
	atomics<<<1, COUNT>>>(in, c);
	REQUIRE(!cudaLaunchCooperativeKernel((void *)rotate, 4, 40, args));
	finish();

	for (size_t row = 0; row < rows; row++)
		print_digest(names[row], out + row * COUNT, COUNT);
	printf("%llx %llx %llx %lld %u %u %d %g %u %u\n", c->sum, c->low,
	       c->mask, c->high, c->down, c->claimed, c->difference, c->swapped,
	       c->shorts[0], c->shorts[1]);
	for (int i = 0; i < 4 * 40; i++)
		REQUIRE(ring[i] == (i + 3 * 40) % (4 * 40));
}
