/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel threads that stand in for the cores of a card. */
#ifndef HDRV_WORKER_H
#define HDRV_WORKER_H

#include <linux/atomic.h>
#include <linux/wait.h>

#include "kernels/sched.h"

#define HDRV_SLICE_BUCKETS 16

struct hdrv_client;
struct hdrv_device;

/**
 * struct hdrv_worker - one thread
 * @dev: its device
 * @task: the thread, or NULL
 * @client: whose slice it is running, or NULL; written under the lock of @dev
 * @ticket: the number of that slice; written under that lock too
 * @work: that slice
 */
struct hdrv_worker {
	struct hdrv_device *dev;
	struct task_struct *task;
	const struct hdrv_client *client;
	u64 ticket;
	struct hetacc_work work;
} ____cacheline_aligned;

/**
 * struct hdrv_workers - the threads of a device
 * @all: as many as its configuration asks for
 * @idle_wait: where they sleep
 * @spinning: 1 while one of them looks for work without sleeping
 * @drain_wait: the threads that wait for a slice to end
 * @tickets: how many slices have begun; under the lock of the device, as are
 *	the rest
 * @longest_ns: the longest slice
 * @lengths: entry n counts the slices shorter than 2^n microseconds that no
 *	earlier entry counts; the last counts all the others too
 */
struct hdrv_workers {
	struct hdrv_worker *all;
	wait_queue_head_t idle_wait;
	atomic_t spinning;
	wait_queue_head_t drain_wait;
	u64 tickets;
	u64 longest_ns;
	u64 lengths[HDRV_SLICE_BUCKETS];
};

int hdrv_workers_start(struct hdrv_device *dev);
void hdrv_workers_stop(struct hdrv_device *dev);
void hdrv_workers_fini(struct hdrv_device *dev);
void hdrv_workers_wake(struct hdrv_device *dev);
void hdrv_workers_drain(const struct hdrv_client *client);

#endif /* HDRV_WORKER_H */
