/* SPDX-License-Identifier: MIT */
/* Memory of the library's own, which a queued command reads or writes. */
#ifndef CORE_SCRATCH_H
#define CORE_SCRATCH_H

#include "chunk.h"
#include "stream.h"

/* The host and the device both find it at @piece.host. */
struct scratch {
	struct deferred deferred;
	struct piece piece;
	size_t bytes;
};

enum hetacc_status scratch_create(struct device *device, size_t bytes,
				  struct scratch **scratch);
void scratch_destroy(struct scratch *scratch);

/* Frees it once @queue has run what it holds now. Takes NULL for @scratch. */
void scratch_retire(struct scratch *scratch, struct queue *queue);

#endif /* CORE_SCRATCH_H */
