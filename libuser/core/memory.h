/* SPDX-License-Identifier: MIT */
/* Allocations: pieces of memory with an address, an exact size and an origin. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "chunk.h"

/**
 * struct allocation - what a pointer of the user's points into
 * @info: what the user may know
 * @piece: where the bytes are
 * @padding: how far past the end a kernel may stray, as it could on a card
 * @read_only: whether a kernel's write faults
 * @owned: whether a module or the library frees it, and not the user or a reset
 * @hidden: whether the user has never heard of it, as of a string literal
 * @doomed: whether a stream is about to free it
 * @mapped: a bit for each device that has it at @info.base
 * @region: where its addresses were reserved, unless they are the host's own
 * @link: its place among all allocations
 */
struct allocation {
	struct hetacc_memory_info info;
	struct piece piece;
	u32 padding;
	bool read_only;
	bool owned;
	bool hidden;
	bool doomed;
	u32 mapped;
	struct region *region;
	LIST_ENTRY(allocation) link;
};

LIST_HEAD(allocation_list, allocation);
extern struct allocation_list allocations;

/*
 * Makes an allocation like @model, whose @info and flags count. Its
 * bytes are the host's own at @info.base, or else @piece (which this takes over,
 * with @padding), or else new.
 */
enum hetacc_status allocation_create(const struct allocation *model,
				     struct allocation **allocation);

/* Takes NULL. A command that still uses the memory faults. */
void allocation_destroy(struct allocation *allocation);

/* The allocation whose exact bytes hold @pointer, or NULL. */
struct allocation *allocation_find(const void *pointer);

/* Frees what the user allocated through @device, which is idle. */
void memory_reset(struct device *device);

/* address.c: addresses for device memory, at which the host has nothing. */
void *address_reserve(size_t bytes, struct region **region);
void address_release(struct region *region);
bool address_is_reserved(const void *pointer);

/* whereabouts.c: says where an access went, in terms of the user's buffers. */
void whereabouts_note_free(const struct allocation *allocation);
void whereabouts_print(FILE *out, const struct device *device, u64 address,
		       u64 bytes);

/* Says where @bytes at @offset lie from a thing of @size, up to its name. */
void whereabouts_print_offset(FILE *out, s64 offset, u64 bytes, u64 size);

#endif /* CORE_MEMORY_H */
