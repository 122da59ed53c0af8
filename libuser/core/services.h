/* SPDX-License-Identifier: MIT */
/* The host's half of the device library: printf(), failure reports, the heap. */
#ifndef CORE_SERVICES_H
#define CORE_SERVICES_H

#include "device/layout.h"
#include "library.h"
#include "libuser/translate/translate.h"

enum service {
	SERVICE_REPORTS,
	SERVICE_OUTPUT,
	SERVICE_HEAP,
	NR_SERVICES,
};

#define SERVICE_BIT(service) (1u << (service))

/**
 * struct log_view - the host's side of a &struct log
 * @log: NULL until the service starts. Kernels can write it, so only its counters
 *	are read back
 * @address: where the device finds @log
 * @ring: the host's view of the ring
 * @bytes: its size
 * @tail: the position of the first record that was not printed
 * @gave_up: 1 more than the position of a record that was waited for in vain
 */
struct log_view {
	struct log *log;
	u64 address;
	u8 *ring;
	u64 bytes;
	u64 tail;
	u64 gave_up;
};

/* device_library.c */
#define DEVICE_LIBRARY_TEXTS 2

/* A bit for each service that @ptx refers to. */
u32 device_library_needs(const char *ptx);

/* Stores the texts that serve @needs, and returns how many. */
size_t device_library_sources(u32 needs, struct ptx_source *sources);

/* services.c */
void services_default_limits(struct device *device);
enum hetacc_status services_start(struct device *device, u32 needs);

/* What the device library's variable @name is to hold on @device, or 0. */
u64 services_pointer(const struct device *device, const char *name);
struct log_view *services_log(const struct device *device,
			      enum service service);

/* For these two, the device is idle. */
enum hetacc_status services_resize(struct device *device,
				   enum hetacc_limit limit, size_t bytes);
void services_reset(struct device *device);

/* print.c */
void print_flush(struct device *device);

/* The same, but it stops at a running launch that prints by block. */
void print_progress(struct device *device);

/* Prints the report whose trap had @detail; false if it is lost. */
bool print_report(FILE *out, const struct device *device, u64 detail);

/* format.c: prints the @bytes that follow a &struct record. */
void format_record(FILE *out, const u8 *body, size_t bytes);

#endif /* CORE_SERVICES_H */
