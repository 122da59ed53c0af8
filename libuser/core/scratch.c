// SPDX-License-Identifier: MIT
/* Memory of the library's own, which a queued command reads or writes. */
#include <stdlib.h>

#include "scratch.h"

enum hetacc_status scratch_create(struct device *device, size_t bytes,
				  struct scratch **scratch)
{
	struct scratch *made = malloc(sizeof(*made));
	enum hetacc_status status;

	if (!made)
		return error_no_memory();
	status = piece_alloc(device, CHUNK_SCRATCH, bytes, &made->piece);
	if (status) {
		free(made);
		return status;
	}
	made->bytes = bytes;
	device->scratch_bytes += bytes;
	*scratch = made;
	return HETACC_OK;
}

static void scratch_fini(struct deferred *deferred)
{
	struct scratch *scratch =
		container_of(deferred, struct scratch, deferred);

	scratch->piece.chunk->device->scratch_bytes -= scratch->bytes;
	piece_free(scratch->piece);
}

void scratch_destroy(struct scratch *scratch)
{
	scratch_fini(&scratch->deferred);
	free(scratch);
}

void scratch_retire(struct scratch *scratch, struct queue *queue)
{
	if (!scratch)
		return;
	if (queue_idle(queue))
		scratch_destroy(scratch);
	else
		queue_defer(queue, &scratch->deferred, scratch_fini);
}
