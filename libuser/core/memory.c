// SPDX-License-Identifier: MIT
/* Allocating, registering, finding and freeing memory, and who may reach it. */
#include <search.h>
#include <stdlib.h>

#include "libuser/check/check.h"
#include "memory.h"
#include "stream.h"

/* Kept well below what would overflow when padding and gaps are added. */
#define MAX_BYTES (1ul << 46)

#define DEVICE_KINDS (HETACC_MEMORY_DEVICE | HETACC_MEMORY_IMPORTED)

struct allocation_list allocations;
static void *by_address;

/* Ranges that overlap compare as equal. */
static int compare_ranges(const void *left, const void *right)
{
	const struct hetacc_memory_info *a = left, *b = right;
	uintptr_t start_a = (uintptr_t)a->base, start_b = (uintptr_t)b->base;

	if (start_a < start_b)
		return start_b - start_a >= a->bytes ? -1 : 0;
	return start_a - start_b >= b->bytes;
}

static struct allocation *allocation_overlapping(const void *pointer,
						 size_t bytes)
{
	struct hetacc_memory_info key = { .base = (void *)pointer,
					  .bytes = bytes };
	void **node = tfind(&key, &by_address, compare_ranges);

	return node ? container_of(*node, struct allocation, info) : NULL;
}

struct allocation *allocation_find(const void *pointer)
{
	return allocation_overlapping(pointer, 1);
}

static bool may_reach(const struct device *device,
		      const struct allocation *allocation)
{
	const struct device *owner = &devices[allocation->info.device];

	return !(allocation->info.kind & DEVICE_KINDS) || device == owner ||
	       device->peers & device_bit(owner);
}

/* Maps or unmaps the allocation on @device, unless that is so already. */
static enum hetacc_status allocation_show(struct allocation *allocation,
					  struct device *device, bool shown)
{
	struct piece piece = allocation->piece;
	struct hetacc_map args = {
		.flags = allocation->read_only ? HETACC_MAP_READ_ONLY : 0,
		.padding = allocation->padding,
		.address = (uintptr_t)allocation->info.base,
		.bytes = allocation->info.bytes,
	};
	enum hetacc_status status = HETACC_OK;

	if (shown == !!(allocation->mapped & device_bit(device)))
		return HETACC_OK;
	args.offset = piece.host - piece.chunk->host;
	if (shown)
		status = chunk_map(piece.chunk, device, &args);
	else
		chunk_unmap(device, args.address);
	if (!status)
		allocation->mapped ^= device_bit(device);
	return status;
}

static enum hetacc_status allocation_back(struct allocation *allocation)
{
	struct hetacc_memory_info *info = &allocation->info;
	struct device *device = &devices[info->device];
	size_t padded = ALIGN(info->bytes, HETACC_MAP_ALIGN) + HETACC_MAP_ALIGN;

	if (info->bytes > MAX_BYTES)
		return hetacc_error(HETACC_ERROR_MEMORY,
				    "no device has room for %zu bytes",
				    info->bytes);
	if (allocation->piece.chunk)
		return HETACC_OK;
	if (info->base)
		return piece_pin(device, info->base, info->bytes,
				 allocation->read_only, &allocation->piece);
	allocation->padding = padded - info->bytes;
	if (info->kind & DEVICE_KINDS)
		return piece_alloc(device, CHUNK_DEVICE, padded,
				   &allocation->piece);
	/* Here the gap before the next allocation has to be real memory. */
	return piece_alloc(device, CHUNK_HOST, padded + HETACC_MAP_ALIGN,
			   &allocation->piece);
}

static enum hetacc_status allocation_place(struct allocation *allocation)
{
	struct hetacc_memory_info *info = &allocation->info;
	enum hetacc_status status = HETACC_OK;
	void **node;

	if (info->kind & DEVICE_KINDS)
		info->base = address_reserve(info->bytes, &allocation->region);
	else
		info->base = allocation->piece.host;
	if (!info->base)
		return hetacc_error(HETACC_ERROR_MEMORY,
				    "out of address space; see ulimit -v");
	for_each_device(device)
		status = status ?:
				  allocation_show(allocation, device,
						  may_reach(device, allocation));
	if (status)
		return status;
	node = tsearch(info, &by_address, compare_ranges);
	if (!node)
		return error_no_memory();
	if (*node != info)
		return hetacc_error(
			HETACC_ERROR_EXISTS,
			"the memory at %p was freed while it was registered",
			info->base);
	return HETACC_OK;
}

static void allocation_release(struct allocation *allocation)
{
	for_each_device(device)
		allocation_show(allocation, device, false);
	address_release(allocation->region);
	piece_free(allocation->piece);
	free(allocation);
}

enum hetacc_status allocation_create(const struct allocation *model,
				     struct allocation **allocation)
{
	struct allocation *made = malloc(sizeof(*made));
	enum hetacc_status status;

	*allocation = NULL;
	if (!made) {
		piece_free(model->piece);
		return error_no_memory();
	}
	*made = *model;
	status = allocation_back(made) ?: allocation_place(made);
	if (status) {
		allocation_release(made);
		return status;
	}
	LIST_INSERT_HEAD(&allocations, made, link);
	check_allocated(&made->info, made->padding, !made->owned);
	*allocation = made;
	return HETACC_OK;
}

void allocation_destroy(struct allocation *allocation)
{
	if (!allocation)
		return;
	whereabouts_note_free(allocation);
	check_freed(allocation->info.base);
	tdelete(&allocation->info, &by_address, compare_ranges);
	LIST_REMOVE(allocation, link);
	allocation_release(allocation);
}

void memory_reset(struct device *device)
{
	struct allocation *allocation, *next;

	device->peers = 0;
	for (allocation = LIST_FIRST(&allocations); allocation;
	     allocation = next) {
		next = LIST_NEXT(allocation, link);
		if (allocation->info.device == device->ordinal &&
		    !allocation->owned && !allocation->doomed)
			allocation_destroy(allocation);
		else if (!may_reach(device, allocation))
			allocation_show(allocation, device, false);
	}
}

enum hetacc_status hetacc_alloc(int ordinal, enum hetacc_memory_kind kind,
				size_t bytes, const char *origin,
				void **pointer)
{
	GUARD_LIBRARY();
	struct allocation model = {
		.info = { NULL, bytes, kind, ordinal, origin ?: __func__, 0 },
	};
	struct allocation *allocation;
	enum hetacc_status status;
	struct device *device;

	*pointer = NULL;
	if (kind != HETACC_MEMORY_DEVICE && kind != HETACC_MEMORY_PINNED &&
	    kind != HETACC_MEMORY_MANAGED)
		return hetacc_error(HETACC_ERROR_VALUE,
				    "cannot allocate memory of kind %#x", kind);
	status = device_get(ordinal, &device);
	if (status || !bytes)
		return status;
	/* Streams may hold memory that they have finished with. */
	device_poll(device);
	status = allocation_create(&model, &allocation);
	if (status == HETACC_ERROR_LIMIT)
		return HETACC_ERROR_MEMORY;
	if (!status)
		*pointer = allocation->info.base;
	return status;
}

enum hetacc_status hetacc_register(int ordinal, void *pointer, size_t bytes,
				   bool read_only, const char *origin)
{
	GUARD_LIBRARY();
	struct allocation model = {
		.info = { pointer, bytes, HETACC_MEMORY_REGISTERED, ordinal,
			  origin ?: __func__, 0 },
		.read_only = read_only,
	};
	uintptr_t start = (uintptr_t)pointer;
	struct allocation *allocation;
	struct device *device;
	enum hetacc_status status = device_get(ordinal, &device);

	if (status)
		return status;
	if (!pointer || !bytes || start + bytes < start ||
	    address_is_reserved(pointer))
		return hetacc_error(HETACC_ERROR_VALUE,
				    "the %zu bytes at %p are not host memory",
				    bytes, pointer);
	if (start < HETACC_WINDOWS_END && start + bytes > HETACC_WINDOWS_START)
		return hetacc_error(
			HETACC_ERROR_VALUE,
			"devices keep the addresses around %p for on-chip memory",
			pointer);
	allocation = allocation_overlapping(pointer, bytes);
	if (allocation)
		return hetacc_error(
			HETACC_ERROR_EXISTS,
			"the %zu bytes at %p overlap memory from %s", bytes,
			pointer, allocation->info.origin);
	return allocation_create(&model, &allocation);
}

static enum hetacc_status find_to_free(void *pointer, unsigned int kinds,
				       struct allocation **allocation)
{
	enum hetacc_status status = library_check_fork();
	struct allocation *found = allocation_find(pointer);

	*allocation = found;
	if (status)
		return status;
	if (!found || found->doomed)
		return hetacc_error(
			HETACC_ERROR_POINTER,
			"cannot free %p: it was never allocated, or is freed already",
			pointer);
	if (found->info.base != pointer)
		return hetacc_error(
			HETACC_ERROR_POINTER,
			"cannot free %p: it is %td bytes into a buffer from %s",
			pointer, (u8 *)pointer - (u8 *)found->info.base,
			found->info.origin);
	if (found->owned || !(found->info.kind & kinds))
		return hetacc_error(
			HETACC_ERROR_POINTER,
			"this call cannot free %p, which is from %s", pointer,
			found->info.origin);
	return HETACC_OK;
}

enum hetacc_status hetacc_free(void *pointer, unsigned int kinds)
{
	GUARD_LIBRARY();
	struct allocation *allocation;
	enum hetacc_status status;

	if (!pointer)
		return library_check_fork();
	status = find_to_free(pointer, kinds, &allocation);
	status = status ?:
			  devices_drain(allocation->mapped |
					allocation->piece.chunk->windows);
	status = status ?: find_to_free(pointer, kinds, &allocation);
	if (!status)
		allocation_destroy(allocation);
	return status;
}

struct deferred_free {
	struct deferred deferred;
	struct allocation *allocation;
};

static void free_now(struct deferred *deferred)
{
	allocation_destroy(
		container_of(deferred, struct deferred_free, deferred)
			->allocation);
}

enum hetacc_status hetacc_free_after(struct hetacc_stream *stream,
				     void *pointer, unsigned int kinds)
{
	GUARD_LIBRARY();
	struct allocation *allocation;
	enum hetacc_status status;
	struct deferred_free *job;

	status = stream_begin(stream);
	if (status || !pointer)
		return status;
	status = find_to_free(pointer, kinds, &allocation);
	if (status)
		return status;
	job = malloc(sizeof(*job));
	if (!job)
		return error_no_memory();
	job->allocation = allocation;
	allocation->doomed = true;
	queue_defer(stream->queue, &job->deferred, free_now);
	return HETACC_OK;
}

bool hetacc_memory_find(const void *pointer, struct hetacc_memory_info *info)
{
	GUARD_LIBRARY();
	const struct allocation *allocation = allocation_find(pointer);

	if (allocation)
		*info = allocation->info;
	return allocation;
}

enum hetacc_status hetacc_memory_set_data(const void *pointer, uintptr_t data)
{
	GUARD_LIBRARY();
	struct allocation *allocation = allocation_find(pointer);

	if (!allocation)
		return hetacc_error(HETACC_ERROR_POINTER,
				    "%p is in no allocation", pointer);
	allocation->info.data = data;
	return HETACC_OK;
}

static enum hetacc_status set_peers(struct device *device, u32 peers)
{
	enum hetacc_status status = HETACC_OK;
	struct allocation *allocation;

	device->peers = peers;
	LIST_FOREACH(allocation, &allocations, link)
		status = status ?:
				  allocation_show(allocation, device,
						  may_reach(device, allocation));
	return status;
}

enum hetacc_status hetacc_device_set_peer(int ordinal, int peer, bool enable)
{
	GUARD_LIBRARY();
	struct device *device, *other;
	enum hetacc_status status;
	u32 before;

	status = device_get(ordinal, &device);
	status = status ?: device_get(peer, &other);
	if (status)
		return status;
	if (device == other)
		return hetacc_error(HETACC_ERROR_DEVICE,
				    "device %d cannot be its own peer", peer);
	status = enable ? HETACC_OK : devices_drain(device_bit(device));
	if (status)
		return status;
	before = device->peers;
	if (enable == !!(before & device_bit(other)))
		return hetacc_error(
			enable ? HETACC_ERROR_EXISTS : HETACC_ERROR_NOT_FOUND,
			"device %d's access to device %d is already %s",
			ordinal, peer, enable ? "on" : "off");
	status = set_peers(device, before ^ device_bit(other));
	if (status)
		set_peers(device, before);
	return status;
}
