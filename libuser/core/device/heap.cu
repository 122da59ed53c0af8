// SPDX-License-Identifier: MIT
/*
 * malloc(), free(), new and delete for kernels.
 *
 * The heap is a bitmap of granules, with no lock. Each call starts its search
 * where the last one's block would end, so the threads of a wave try different
 * places, and in a heap with room they all succeed at the first attempt.
 */
#include <hetacc/device.h>

#include "layout.h"

#define INLINE static __attribute__((device, always_inline)) inline
#define EXPORT __attribute__((device, weak, noinline))

typedef __SIZE_TYPE__ size_t;

/* The host sets this when it loads the module. */
__attribute__((device)) struct heap *__hetacc_heap;

/* The granule before each block. */
struct header {
	uint64_t granules;
	uint64_t check;
};

INLINE uint64_t header_check(const struct header *header)
{
	return ((uint64_t)header + header->granules) ^ 0x68656170626c6f6bull;
}

INLINE uint32_t *word_of(uint64_t granule)
{
	return (uint32_t *)__hetacc_heap->bitmap + granule / 32;
}

INLINE uint64_t next_word(uint64_t granule)
{
	return (granule | 31) + 1;
}

/* The bits of the granules from @first to before @end, in @first's word. */
INLINE uint32_t mask_of(uint64_t first, uint64_t end)
{
	uint32_t mask = ~0u << first % 32;

	return end < next_word(first) ? mask & ~(~0u << end % 32) : mask;
}

INLINE void release(uint64_t first, uint64_t end)
{
	for (uint64_t at = first; at < end; at = next_word(at))
		__atomic_fetch_and(word_of(at), ~mask_of(at, end),
				   __ATOMIC_RELAXED);
}

/* Takes the granules and returns 0, or returns the next place worth trying. */
INLINE uint64_t claim(uint64_t first, uint64_t end)
{
	for (uint64_t at = first; at < end; at = next_word(at)) {
		uint32_t mask = mask_of(at, end);
		uint32_t word = *(volatile uint32_t *)word_of(at);

		if (!(word & mask)) {
			word = __atomic_fetch_or(word_of(at), mask,
						 __ATOMIC_RELAXED);
			if (!(word & mask))
				continue;
			__atomic_fetch_and(word_of(at), word | ~mask,
					   __ATOMIC_RELAXED);
		}
		release(first, at);

		uint32_t last = 31 - __builtin_clz(word & mask);

		return (at & ~31ull) + last +
		       __builtin_ctzll(~((uint64_t)word >> last));
	}
	return 0;
}

extern "C" EXPORT void *malloc(size_t bytes) noexcept
{
	struct heap *heap = __hetacc_heap;
	uint64_t total = heap->granules;

	if (bytes >= total * HEAP_GRANULE)
		return nullptr;

	uint64_t count = (bytes + HEAP_GRANULE - 1) / HEAP_GRANULE + 1;
	uint64_t start =
		__atomic_fetch_add(&heap->cursor, count, __ATOMIC_RELAXED) %
		total;
	bool wrapped = false;

	for (uint64_t at = start; !wrapped || at < start;) {
		if (at + count > total) {
			if (wrapped)
				break;
			wrapped = true;
			at = 0;
			continue;
		}

		uint64_t next = claim(at, at + count);

		if (!next) {
			struct header *header =
				(struct header *)heap->start + at;

			header->granules = count;
			header->check = header_check(header);
			return header + 1;
		}
		at = next;
	}
	return nullptr;
}

extern "C" EXPORT void free(void *pointer) noexcept
{
	struct header *header = (struct header *)pointer - 1;
	uint64_t offset = (uint64_t)header - __hetacc_heap->start;
	uint64_t first = offset / HEAP_GRANULE;

	if (!pointer)
		return;
	if (offset % HEAP_GRANULE || first >= __hetacc_heap->granules ||
	    header->check != header_check(header))
		hetacc::fail("free(%p): not from malloc(), or freed already",
			     pointer);
	header->check = 0;
	release(first, first + header->granules);
}

/* Kernels have no exceptions, so new gives NULL when the heap is full. */
EXPORT void *operator new(size_t bytes)
{
	return malloc(bytes);
}

EXPORT void *operator new[](size_t bytes)
{
	return malloc(bytes);
}

EXPORT void operator delete(void *pointer) noexcept
{
	free(pointer);
}

EXPORT void operator delete[](void *pointer) noexcept
{
	free(pointer);
}

EXPORT void operator delete(void *pointer, size_t) noexcept
{
	free(pointer);
}

EXPORT void operator delete[](void *pointer, size_t) noexcept
{
	free(pointer);
}
