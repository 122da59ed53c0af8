/* SPDX-License-Identifier: MIT */
/* What a traced program did, and the two forms in which it is shown. */
#ifndef HETACC_TIMELINE_H
#define HETACC_TIMELINE_H

#include <stdio.h>

#include "libuser/headers/hetacc/trace.h"

struct event {
	struct hetacc_span span;
	const char *name;
};

/* Both reorder @events. Times in the JSON count from @start_ns. */
void timeline_write_json(FILE *out, struct event *events, size_t count,
			 uint64_t start_ns);
void timeline_summarise(FILE *out, struct event *events, size_t count);

#endif /* HETACC_TIMELINE_H */
