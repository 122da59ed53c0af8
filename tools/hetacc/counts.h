/* SPDX-License-Identifier: MIT */
/* The table of what each traced kernel did: lanes, bytes and hottest lines. */
#ifndef HETACC_COUNTS_H
#define HETACC_COUNTS_H

#include "timeline.h"

/* Moves the tallies and lines to the end, and returns how many others there are. */
size_t counts_set_aside(struct event *events, size_t count);

/* Takes those that were set aside, and changes them. */
void counts_summarise(FILE *out, struct event *events, size_t count);

#endif /* HETACC_COUNTS_H */
