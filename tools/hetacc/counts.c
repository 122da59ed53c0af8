// SPDX-License-Identifier: MIT
/* The table of what each traced kernel did: lanes, bytes and hottest lines. */
#include <inttypes.h>
#include <stdbool.h>

#include "counts.h"
#include "json.h"

#define HOT_LINES 3

static bool is_count(const struct event *event)
{
	return event->span.kind >= HETACC_SPAN_TALLY;
}

/* A kernel's lines follow its tally, as their names begin with its name. */
static int counts_last(const void *left, const void *right)
{
	const struct event *a = left, *b = right;

	return is_count(a) - is_count(b) ?: strcmp(a->name, b->name);
}

size_t counts_set_aside(struct event *events, size_t count)
{
	qsort(events, count, sizeof(*events), counts_last);
	while (count && is_count(&events[count - 1]))
		count--;
	return count;
}

/* Adds up those of one name, from several devices or processes. */
static size_t merge(struct event *events, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct hetacc_span *sum;

		if (!kept ||
		    strcmp(events[kept - 1].name, events[i].name) != 0) {
			events[kept++] = events[i];
			continue;
		}
		sum = &events[kept - 1].span;
		sum->count += events[i].span.count;
		sum->room += events[i].span.room;
		sum->bytes += events[i].span.bytes;
	}
	return kept;
}

static int hottest_first(const void *left, const void *right)
{
	const struct event *a = left, *b = right;

	return (a->span.count < b->span.count) -
	       (a->span.count > b->span.count);
}

static void print_kernel(FILE *out, struct event *tally, size_t nr_lines)
{
	struct event *lines = tally + 1;
	double total = 0;

	fprintf(out, "%11.1f%% %19" PRIu64 "  ",
		100.0 * (double)tally->span.count / (double)tally->span.room,
		tally->span.bytes);
	print_harmless(out, tally->name);
	fputc('\n', out);
	qsort(lines, nr_lines, sizeof(*lines), hottest_first);
	for (size_t i = 0; i < nr_lines; i++)
		total += (double)lines[i].span.count;
	for (size_t i = 0; i < nr_lines && i < HOT_LINES; i++) {
		const char *place = strchr(lines[i].name, '\n');

		fprintf(out, "%39.0f%% ",
			100.0 * (double)lines[i].span.count / total);
		print_harmless(out, place ? place + 1 : lines[i].name);
		fputc('\n', out);
	}
}

void counts_summarise(FILE *out, struct event *events, size_t count)
{
	count = merge(events, count);
	if (count)
		fprintf(out, "\n%12s %19s  %s\n", "Active lanes", "Bytes moved",
			"Kernel, and its hottest lines");
	for (size_t i = 0, end; i < count; i = end) {
		for (end = i + 1;
		     end < count && events[end].span.kind == HETACC_SPAN_LINE;)
			end++;
		print_kernel(out, &events[i], end - i - 1);
	}
}
