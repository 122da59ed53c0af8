// SPDX-License-Identifier: MIT
/*
 * Chooses the addresses of device memory.
 *
 * They come from regions that the host has reserved and cannot touch, so they
 * differ from every host pointer, and lie far above the device's windows. They
 * are handed out in rising order with a gap after each, so that an overrun or a
 * use after free meets nothing and faults.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "memory.h"

#define REGION_BYTES (256ul << 20)
#define MIN_GAP (256ul << 10)
#define MAX_GAP (64ul << 20)

/* How many regions with nothing left in them stay reserved. */
#define QUARANTINE 8

struct region {
	u8 *start;
	size_t bytes;
	size_t used;
	size_t allocations;
	TAILQ_ENTRY(region) link;
};

/* Oldest first; addresses come from the last. */
static TAILQ_HEAD(region_list,
		  region) regions = TAILQ_HEAD_INITIALIZER(regions);
static size_t nr_empty;

static struct region *region_create(size_t bytes)
{
	struct region *region = calloc(1, sizeof(*region));

	if (!region)
		return NULL;
	region->bytes = max_t(size_t, MIN_GAP + bytes, REGION_BYTES);
	region->used = MIN_GAP;
	region->start = os_pages(region->bytes, PROT_NONE);
	if (!region->start) {
		free(region);
		return NULL;
	}
	TAILQ_INSERT_TAIL(&regions, region, link);
	nr_empty++;
	return region;
}

void *address_reserve(size_t bytes, struct region **region)
{
	size_t gap = min_t(size_t, max_t(size_t, bytes, MIN_GAP), MAX_GAP);
	size_t span = ALIGN(bytes + gap, PAGE_BYTES);
	struct region *last = TAILQ_LAST(&regions, region_list);

	if (!last || span > last->bytes - last->used)
		last = region_create(span);
	*region = last;
	if (!last)
		return NULL;
	if (!last->allocations++)
		nr_empty--;
	last->used += span;
	return last->start + last->used - span;
}

void address_release(struct region *region)
{
	if (!region || --region->allocations || ++nr_empty <= QUARANTINE)
		return;
	region = TAILQ_FIRST(&regions);
	while (region->allocations)
		region = TAILQ_NEXT(region, link);
	TAILQ_REMOVE(&regions, region, link);
	nr_empty--;
	munmap(region->start, region->bytes);
	free(region);
}

bool address_is_reserved(const void *pointer)
{
	const struct region *region;

	TAILQ_FOREACH(region, &regions, link)
		if ((uintptr_t)pointer - (uintptr_t)region->start <
		    region->bytes)
			return true;
	return false;
}
