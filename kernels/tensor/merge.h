/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * MERGE. How far the lists have got is kept in the program's memory, so each call
 * takes its own copy, checks it, and writes it back.
 */
#ifndef HETACC_TENSOR_MERGE_H
#define HETACC_TENSOR_MERGE_H

#include "decode.h"

#define LISTS HETACC_TENSOR_MERGE_LISTS
#define RECORD_FUEL 8

/**
 * struct merge - one call's view of the lists
 * @lists: the checked copy
 * @keys: of each list's next record, ordered as integers; 0 if it has none
 * @table: operand a
 * @places: how many of its elements can start a record
 * @length: the elements in a record
 * @key: which of them is the key
 */
struct merge {
	struct hetacc_tensor_list lists[LISTS];
	u64 keys[LISTS];
	const u8 *table;
	u32 places, length, key;
};

static __always_inline const u8 *next_record(const struct merge *merge, u32 i,
					     u32 size)
{
	return merge->table +
	       hetacc_nospec(merge->lists[i].next, merge->places) * size;
}

/* The list's number is in the low bits, so the largest key names its list. */
static __always_inline u64 next_key(const struct merge *merge, u32 i, u32 size)
{
	const struct hetacc_tensor_list *list = &merge->lists[i];
	u32 bits = 0;

	if ((u64)list->next + merge->length > list->end)
		return 0;
	memcpy(&bits, next_record(merge, i, size) + merge->key * size, size);
	bits <<= 32 - 8 * size;
	bits ^= (u32)((s32)bits >> 31) | 0x80000000u;
	return (bits + 1ull) * LISTS + (LISTS - 1 - i);
}

static __always_inline enum hetacc_tensor_result
merge_records(struct run *run, struct merge *merge, u32 size)
{
	struct work *work = run->work;
	const struct hetacc_tensor_loop *loop = &work->desc.loop[0];
	u32 bytes = merge->length * size, i;

	for (i = 0; i < LISTS; i++)
		merge->keys[i] = next_key(merge, i, size);
	do {
		u8 *to = run->base[DST] +
			 (s64)work->index[0] * loop->stride[DST];
		u64 best = 0;

		for (i = 0; i < LISTS; i++)
			best = max_t(u64, best, merge->keys[i]);
		if (!best)
			return HETACC_TENSOR_DONE;
		i = LISTS - 1 - best % LISTS;
		memmove(to, next_record(merge, i, size), bytes);
		merge->lists[i].next += merge->length;
		merge->keys[i] = next_key(merge, i, size);
		run->fuel -= RECORD_FUEL;
		if (!merge->keys[i] || ++work->index[0] == loop->count)
			return HETACC_TENSOR_DONE;
	} while (run->fuel > 0);
	return HETACC_TENSOR_MORE;
}

static noinline enum hetacc_tensor_result run_merge(struct run *run)
{
	const struct hetacc_tensor_desc *desc = &run->work->desc;
	struct merge merge = {
		.table = run->base[SRC_A],
		.places = desc->arg - desc->count + 1,
		.length = desc->count,
		.key = hetacc_nospec(desc->mod, desc->count),
	};
	enum hetacc_tensor_result result;
	u32 i;

	memcpy(merge.lists, run->base[SRC_B], sizeof(merge.lists));
	__asm__ volatile("" ::: "memory"); /* what is checked is what is used */
	for (i = 0; i < LISTS; i++) {
		if (merge.lists[i].end > (u32)desc->arg) {
			hetacc_engine_fault(run->engine, HETACC_FAULT_OPERAND,
					    HETACC_TENSOR_FAULT_INDEX,
					    merge.lists[i].end);
			return HETACC_TENSOR_FAULT;
		}
	}
	if (type_of(run->work, SRC_A) == HETACC_TENSOR_F32)
		result = merge_records(run, &merge, 4);
	else
		result = merge_records(run, &merge, 2);
	memcpy(run->base[SRC_B], merge.lists, sizeof(merge.lists));
	return result;
}

#endif /* HETACC_TENSOR_MERGE_H */
