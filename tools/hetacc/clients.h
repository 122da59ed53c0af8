/* SPDX-License-Identifier: MIT */
/* The open files of the module's devices, as /proc shows them. */
#ifndef HETACC_CLIENTS_H
#define HETACC_CLIENTS_H

#include <stddef.h>

struct client {
	unsigned long long id;
	int pid;
	char command[64];
	char device[32];
	unsigned long long memory_bytes;
	unsigned long long pinned_bytes;
	unsigned long long compute_ns;
	unsigned long long copy_ns;
};

/* Those of other processes that this user may inspect. The caller frees them. */
struct client *clients_find(size_t *count);

#endif /* HETACC_CLIENTS_H */
