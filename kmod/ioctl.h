/* SPDX-License-Identifier: GPL-2.0 */
/* What an ioctl's handler is given. */
#ifndef HDRV_IOCTL_H
#define HDRV_IOCTL_H

#include <linux/types.h>

struct hdrv_client;

/**
 * struct hdrv_call - an ioctl in progress
 * @client: the caller
 * @args: our copy of the argument, at the size that we know
 * @user: the caller's copy
 * @bytes: how much the two have in common
 */
struct hdrv_call {
	struct hdrv_client *client;
	void *args;
	void __user *user;
	size_t bytes;
};

long hdrv_ioctl(struct hdrv_client *client, unsigned int cmd,
		void __user *user);
int hdrv_call_reply(struct hdrv_call *call);

#endif /* HDRV_IOCTL_H */
