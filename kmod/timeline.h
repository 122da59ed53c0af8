/* SPDX-License-Identifier: GPL-2.0 */
/* A timeline: a rising count that threads and queues can wait for. */
#ifndef HDRV_TIMELINE_H
#define HDRV_TIMELINE_H

#include <linux/wait.h>

#include "kernels/sched.h"
#include "object.h"

/**
 * struct hdrv_timeline - a timeline
 * @object: its id
 * @hw: its value, and the queues that wait for it
 * @slot: its index in the status array, or negative
 * @of_queue: whether it counts the commands of a queue, which alone may raise
 *	it
 * @wait: the threads that wait for it
 * @poll_value: what poll() looks out for, or 0; under the lock of the device
 * @pollable: whether it is counted in &hdrv_client.pollable; under that lock
 *	too
 */
struct hdrv_timeline {
	struct hdrv_object object;
	struct hetacc_timeline hw;
	int slot;
	bool of_queue;
	wait_queue_head_t wait;
	u64 poll_value;
	bool pollable;
};

extern const struct hdrv_object_type hdrv_timeline_type;

struct hdrv_timeline *hdrv_timeline_reserve(struct hdrv_client *client);
void hdrv_timeline_wake(struct hetacc_timeline *hw);
int hdrv_timeline_create_ioctl(struct hdrv_call *call);
int hdrv_timeline_signal_ioctl(struct hdrv_call *call);
int hdrv_timeline_wait_ioctl(struct hdrv_call *call);

#endif /* HDRV_TIMELINE_H */
