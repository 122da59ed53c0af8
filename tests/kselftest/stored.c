// SPDX-License-Identifier: MIT
/*
 * Replays a program that the first release's translator made, and that is never
 * made again. This was its source:
 *
 *	__shared__ unsigned tile[64];
 *	unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
 *
 *	tile[t] = steps(src[i]);
 *	__syncthreads();
 *	dst[i] = tile[63 - t] + __shfl_xor_sync(~0u, t, 1) +
 *		 (unsigned)sqrtf(src[i]) + (unsigned)(0.25 * (value + i));
 *	atomicAdd(&dst[gridDim.x * blockDim.x], tile[t]);
 */
#include "fixture.h"

#define BLOCKS 3
#define THREADS 64
#define ITEMS (BLOCKS * THREADS)
#define VALUE 1000

static __u32 steps(__u32 n)
{
	__u32 count = 0;

	for (; n > 1; count++)
		n = n & 1 ? 3 * n + 1 : n / 2;
	return count;
}

CLIENT_TEST(a_stored_program_still_runs)
{
	FILE *file = fopen("tests/kselftest/stored.image", "r");
	struct buffer src = buffer_create(client, PAGE);
	struct buffer dst = buffer_create(client, PAGE);
	struct queue queue = queue_create(client, 0);
	struct image image = { .head = malloc(PAGE) };
	__u32 total = 0;

	MUST(file && image.head);
	image.bytes = fread(image.head, 1, PAGE, file);
	fclose(file);
	for (__u32 i = 0; i < ITEMS; i++)
		src.words[i] = i * i + i;

	ASSERT_EQ(0, run(&queue, &LAUNCH(load(client, image), BLOCKS, THREADS,
					 dst.address, src.address, VALUE)));
	for (__u32 i = 0; i < ITEMS; i++) {
		__u32 mirrored = steps(src.words[i ^ (THREADS - 1)]);

		EXPECT_EQ(mirrored + (i % THREADS ^ 1) + i + (VALUE + i) / 4,
			  dst.words[i]);
		total += mirrored;
	}
	EXPECT_EQ(total, dst.words[ITEMS]);
}

TEST_HARNESS_MAIN
