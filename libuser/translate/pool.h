/* SPDX-License-Identifier: MIT */
/*
 * Memory that is freed all at once, and the containers built on it.
 *
 * Because a pool owns everything, giving up is a longjmp() to the entry point
 * and no function in between has an error path.
 */
#ifndef PTX_POOL_H
#define PTX_POOL_H

#include <setjmp.h>

#include "kernels/base.h"

struct pool {
	jmp_buf escape;
	char **error;
	struct pool_chunk *chunks;
	char *next;
	size_t left;
};

void *pool_alloc(struct pool *pool, size_t bytes); /* zeroed */
void pool_release(struct pool *pool);
_Noreturn void pool_fail(struct pool *pool, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#define pool_array(pool, type, count) \
	((type *)pool_alloc(pool, sizeof(type) * (size_t)(count)))
#define pool_new(pool, type) pool_array(pool, type, 1)

/* A growing array; all zeros is an empty one. */
#define VEC(type)          \
	struct {           \
		type *at;  \
		u32 count; \
		u32 room;  \
	}

void *pool_grow(struct pool *pool, void *items, u32 *room, size_t wanted,
		size_t item_bytes);

#define vec_reserve(pool, vec, wanted)                                        \
	((vec)->at = (wanted) <= (vec)->room ?                                \
			     (vec)->at :                                      \
			     pool_grow(pool, (vec)->at, &(vec)->room, wanted, \
				       sizeof(typeof(*(vec)->at))))

#define vec_push(pool, vec, item)                         \
	do {                                              \
		typeof(*(vec)->at) pushed = (item);       \
		vec_reserve(pool, vec, (vec)->count + 1); \
		(vec)->at[(vec)->count++] = pushed;       \
	} while (0)

#define vec_last(vec) ((vec)->at[(vec)->count - 1])
#define vec_pop(vec) ((vec)->at[--(vec)->count])

/* Visits an array of pointers, which may grow meanwhile. */
#define vec_for_each(item, vec)                                              \
	for (u32 item##_at = 0;                                              \
	     item##_at < (vec)->count && ((item) = (vec)->at[item##_at], 1); \
	     item##_at++)

/* A piece of a longer text. */
struct word {
	const char *text;
	u32 length;
};

#define WORD_ARG(word) (int)(word).length, (word).text

static inline struct word word_of(const char *text)
{
	return (struct word){ text, strlen(text) };
}

static inline bool word_is(struct word word, const char *text)
{
	for (u32 i = 0; i < word.length; i++)
		if (word.text[i] != text[i])
			return false;
	return !text[word.length];
}

char *pool_string(struct pool *pool, struct word word);

/* From words, which must outlive it, to pointers; all zeros is an empty one. */
struct map {
	struct map_entry *entries;
	u32 count;
	u32 room;
};

void *map_get(const struct map *map, struct word key);
void map_set(struct pool *pool, struct map *map, struct word key, void *value);

#endif /* PTX_POOL_H */
