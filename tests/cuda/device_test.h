/* SPDX-License-Identifier: MIT */
/* What the tests of the device library share. They build with nvcc too. */
#ifndef DEVICE_TEST_H
#define DEVICE_TEST_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                  \
	do {                                                                \
		if (!(condition)) {                                         \
			printf("%s:%d: not true: %s\n", __FILE__, __LINE__, \
			       #condition);                                 \
			exit(1);                                            \
		}                                                           \
	} while (0)

/* Zeroed memory that host and device can both use. */
template <class T>
static T *common(size_t count)
{
	void *memory;

	REQUIRE(cudaMallocHost(&memory, count * sizeof(T)) == cudaSuccess);
	return (T *)memset(memory, 0, count * sizeof(T));
}

static inline void finish(void)
{
	REQUIRE(cudaGetLastError() == cudaSuccess);
	REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

static inline uint64_t random_bits(void)
{
	static uint64_t state = 88172645463325252;

	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

/* Prints a hash of @count results, to be compared with a card's. */
static inline void print_digest(const char *name, const uint64_t *results,
				size_t count)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < count; i++) {
		hash = (hash ^ results[i] ^ i) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 32;
	}
	printf("%08x %s\n", (unsigned)hash, name);
	/* To find which result differs, compare this with the card's too. */
	for (size_t i = 0; getenv("SHOW_RESULTS") && i < count; i++)
		printf("\t%s %zu %llx\n", name, i,
		       (unsigned long long)results[i]);
}

#endif /* DEVICE_TEST_H */
