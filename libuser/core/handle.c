// SPDX-License-Identifier: MIT
/* Allocating and checking the objects that users hold pointers to. */
#include <stdlib.h>

#include "handle.h"

/* A stale pointer stays invalid until this many more objects are destroyed. */
#define QUARANTINE 1024

void *handle_create(struct handle_pool *pool)
{
	struct handle *handle;

	/* Not mmap(): a leak checker must see what the objects point to. */
	if (!pool->objects)
		pool->objects = calloc(pool->limit, pool->object_bytes);
	if (pool->nr_free > QUARANTINE ||
	    (pool->nr_free && pool->used == pool->limit)) {
		handle = pool->oldest_free;
		pool->oldest_free = handle->next_free;
		pool->nr_free--;
		memset(handle, 0, pool->object_bytes);
	} else if (pool->objects && pool->used < pool->limit) {
		handle = (void *)(pool->objects +
				  pool->used++ * pool->object_bytes);
	} else {
		hetacc_error(HETACC_ERROR_LIMIT,
			     "no room for more than %zu %ss", pool->used,
			     pool->noun);
		return NULL;
	}
	handle->live = true;
	return handle;
}

void handle_destroy(struct handle_pool *pool, void *object)
{
	struct handle *handle = object;

	handle->live = false;
	if (pool->nr_free++)
		pool->newest_free->next_free = handle;
	else
		pool->oldest_free = handle;
	pool->newest_free = handle;
}

enum hetacc_status handle_check(const struct handle_pool *pool,
				const void *object)
{
	size_t offset = (uintptr_t)object - (uintptr_t)pool->objects;
	const struct handle *handle = object;

	if (offset >= pool->used * pool->object_bytes ||
	    offset % pool->object_bytes)
		return hetacc_error(HETACC_ERROR_HANDLE, "%p is no %s", object,
				    pool->noun);
	if (!handle->live)
		return hetacc_error(HETACC_ERROR_HANDLE,
				    "the %s %p was destroyed", pool->noun,
				    object);
	return HETACC_OK;
}

void *handle_next(const struct handle_pool *pool, void *previous)
{
	size_t at =
		previous ? (u8 *)previous - pool->objects + pool->object_bytes :
			   0;

	for (; at < pool->used * pool->object_bytes; at += pool->object_bytes)
		if (((struct handle *)(pool->objects + at))->live)
			return pool->objects + at;
	return NULL;
}
