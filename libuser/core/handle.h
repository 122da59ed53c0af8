/* SPDX-License-Identifier: MIT */
/*
 * The objects that users hold pointers to. Each type has an array of its own, so
 * any pointer can be checked without following it.
 */
#ifndef CORE_HANDLE_H
#define CORE_HANDLE_H

#include "library.h"

/* The first member of each such object. */
struct handle {
	bool live;
	struct handle *next_free;
};

struct handle_pool {
	const char *noun;
	size_t object_bytes;
	size_t limit;
	u8 *objects;
	size_t used;
	size_t nr_free;
	struct handle *oldest_free, *newest_free;
};

#define HANDLE_POOL(name, type, most) \
	{ .noun = (name), .object_bytes = sizeof(type), .limit = (most) }

/* Returns a zeroed object, or NULL after a HETACC_ERROR_LIMIT. */
void *handle_create(struct handle_pool *pool);
void handle_destroy(struct handle_pool *pool, void *object);
enum hetacc_status handle_check(const struct handle_pool *pool,
				const void *object);

/* The live object after @previous (NULL: the first), or NULL. */
void *handle_next(const struct handle_pool *pool, void *previous);

#endif /* CORE_HANDLE_H */
