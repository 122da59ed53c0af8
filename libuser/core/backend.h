/* SPDX-License-Identifier: MIT */
/*
 * What the library needs of a driver: the ioctls of uapi/, and a view of
 * memory. The module serves them in the kernel, and the embedded backend in this
 * process. Nothing above this interface knows which.
 */
#ifndef CORE_BACKEND_H
#define CORE_BACKEND_H

#include <sys/types.h>

#include "kernels/base.h"
#include "libuser/headers/hetacc.h"

#define PAGE_BYTES 4096ul

/* An open device. Each backend embeds this in what it keeps. */
struct client {
	const struct backend *backend;
};

/**
 * struct backend - a driver; calls that return int give a negative errno
 * @name: its value of HETACC_BACKEND
 * @open: opens every device, or says why it cannot
 * @ioctl: as on the device node; never interrupted
 * @map: as mmap() of the node, but NULL on failure
 * @unmap: undoes @map, before the buffer is destroyed
 * @share: gives client @to an id for a buffer of @from
 * @fetch: returns a copy of a descriptor that process @pid exported
 */
struct backend {
	const char *name;
	enum hetacc_status (*open)(struct client *clients[HETACC_MAX_DEVICES],
				   int *count);
	int (*ioctl)(struct client *client, unsigned long request, void *args);
	void *(*map)(struct client *client, u64 offset, u64 bytes);
	void (*unmap)(void *host, u64 bytes);
	int (*share)(struct client *from, u32 buffer, struct client *to,
		     u32 *id);
	int (*fetch)(pid_t pid, int fd);
};

extern const struct backend kernel_backend;
extern const struct backend embedded_backend;

#define KERNEL_NODE "/dev/hetacc"

/* Fills in the size that every argument starts with. */
#define client_ioctl(client, request, args) \
	((args)->size = sizeof(*(args)),    \
	 (client)->backend->ioctl(client, request, args))

static inline void client_destroy(struct client *client, u32 id)
{
	struct hetacc_destroy args = { .id = id };

	client_ioctl(client, HETACC_DESTROY, &args);
}

#endif /* CORE_BACKEND_H */
