/* SPDX-License-Identifier: MIT */
/* Times commands and the host's work for `hetacc trace`. Idle otherwise. */
#ifndef CORE_TRACE_H
#define CORE_TRACE_H

#include "libuser/headers/hetacc/trace.h"
#include "stream.h"

struct trace_note;

void trace_init(void);

/* Returns the time, or 0 if there is no trace; for trace_host(). */
u64 trace_clock(void);

/* Records work that the host has just done, for @queue if that is not NULL. */
void trace_host(const struct queue *queue, struct hetacc_span span,
		const char *name);

/*
 * These go around the submission of a command, and use an entry of the queue
 * each. The first returns NULL if there is no trace; the second takes that.
 */
struct trace_note *trace_begin(struct queue *queue, struct hetacc_span span,
			       const char *name);
void trace_end(struct trace_note *note, bool submitted);

#endif /* CORE_TRACE_H */
