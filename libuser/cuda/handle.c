// SPDX-License-Identifier: MIT
/*
 * The objects that only the CUDA APIs have. A handle is looked up before it is
 * followed, so a stale or made-up one gives an error.
 */
#include <search.h>

#include "libuser/cuda/runtime.h"

struct header {
	_Alignas(max_align_t) enum cudart_type type;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *objects;

static int compare(const void *a, const void *b)
{
	return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/* Returns a zeroed object, or NULL. */
void *cudart_new(enum cudart_type type, size_t bytes)
{
	struct header *header = calloc(1, sizeof(*header) + bytes);
	bool listed;

	if (!header)
		return NULL;
	header->type = type;
	pthread_mutex_lock(&lock);
	listed = tsearch(header + 1, &objects, compare);
	pthread_mutex_unlock(&lock);
	if (listed)
		return header + 1;
	free(header);
	return NULL;
}

void cudart_delete(void *object)
{
	pthread_mutex_lock(&lock);
	tdelete(object, &objects, compare);
	pthread_mutex_unlock(&lock);
	free((struct header *)object - 1);
}

bool cudart_is(const void *object, enum cudart_type type)
{
	bool found;

	pthread_mutex_lock(&lock);
	found = tfind(object, &objects, compare) &&
		((const struct header *)object - 1)->type == type;
	pthread_mutex_unlock(&lock);
	return found;
}
