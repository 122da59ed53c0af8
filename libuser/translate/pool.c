// SPDX-License-Identifier: MIT
/* A bump allocator, with growing arrays and hash maps on top. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "pool.h"

#define CHUNK_BYTES (64u << 10)

struct pool_chunk {
	struct pool_chunk *next;
	max_align_t data[];
};

struct map_entry {
	struct word key;
	void *value;
};

void pool_fail(struct pool *pool, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (vasprintf(pool->error, format, args) < 0)
		*pool->error = NULL;
	va_end(args);
	longjmp(pool->escape, 1);
}

static void *add_chunk(struct pool *pool, size_t bytes)
{
	struct pool_chunk *chunk = calloc(1, sizeof(*chunk) + bytes);

	if (!chunk)
		pool_fail(pool, "out of memory while translating PTX");
	chunk->next = pool->chunks;
	pool->chunks = chunk;
	return chunk->data;
}

void *pool_alloc(struct pool *pool, size_t bytes)
{
	bytes = ALIGN(bytes ?: 1, __alignof__(max_align_t));
	if (bytes > CHUNK_BYTES / 4)
		return add_chunk(pool, bytes);
	if (bytes > pool->left) {
		pool->next = add_chunk(pool, CHUNK_BYTES);
		pool->left = CHUNK_BYTES;
	}
	pool->left -= bytes;
	pool->next += bytes;
	return pool->next - bytes;
}

void pool_release(struct pool *pool)
{
	while (pool->chunks) {
		struct pool_chunk *chunk = pool->chunks;

		pool->chunks = chunk->next;
		free(chunk);
	}
}

void *pool_grow(struct pool *pool, void *items, u32 *room, size_t wanted,
		size_t item_bytes)
{
	size_t count = max_t(size_t, wanted + 1, *room * (size_t)2);
	void *larger;

	if (count > UINT32_MAX)
		pool_fail(pool, "the PTX is too large");
	larger = pool_alloc(pool, count * item_bytes);
	if (items)
		memcpy(larger, items, *room * item_bytes);
	*room = count;
	return larger;
}

char *pool_string(struct pool *pool, struct word word)
{
	return memcpy(pool_alloc(pool, word.length + 1ul), word.text,
		      word.length);
}

static struct map_entry *map_probe(const struct map *map, struct word key)
{
	u32 hash = 0;

	for (u32 i = 0; i < key.length; i++)
		hash = (hash ^ (u8)key.text[i]) * 0x01000193;
	for (hash ^= hash >> 15;; hash++) {
		struct map_entry *entry = &map->entries[hash & (map->room - 1)];

		if (!entry->key.text ||
		    (entry->key.length == key.length &&
		     !memcmp(entry->key.text, key.text, key.length)))
			return entry;
	}
}

void *map_get(const struct map *map, struct word key)
{
	return map->count ? map_probe(map, key)->value : NULL;
}

void map_set(struct pool *pool, struct map *map, struct word key, void *value)
{
	struct map_entry *entry;

	if (map->count * 2 >= map->room) {
		struct map old = *map;

		map->room = old.room ? old.room * 2 : 8;
		map->entries = pool_array(pool, struct map_entry, map->room);
		for (u32 i = 0; i < old.room; i++)
			if (old.entries[i].key.text)
				*map_probe(map, old.entries[i].key) =
					old.entries[i];
	}
	entry = map_probe(map, key);
	map->count += !entry->key.text;
	*entry = (struct map_entry){ key, value };
}
