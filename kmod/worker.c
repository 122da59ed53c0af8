// SPDX-License-Identifier: GPL-2.0
/*
 * Workers claim a slice, run it and finish it. Vector registers may be used
 * only with preemption off, so the device keeps a slice short and holds all its
 * state in memory. Between slices a worker is a thread like any other.
 */
#include <linux/freezer.h>
#include <linux/kthread.h>
#include <linux/sched/stat.h>
#include <linux/slab.h>

#include "client.h"
#include "compat.h"
#include "worker.h"

/* Sleeping and waking cost about this much; the next launch is often sooner. */
#define HDRV_SPIN_NS (50 * NSEC_PER_USEC)

static bool hdrv_worker_claim(struct hdrv_worker *worker)
{
	struct hdrv_device *dev = worker->dev;

	lockdep_assert_held(&dev->lock);

	if (!hetacc_sched_claim(&dev->hw, &worker->work, ktime_get_ns()))
		return false;
	worker->client = to_hdrv_client(worker->work.queue->context);
	WRITE_ONCE(worker->ticket, ++dev->workers.tickets);
	return true;
}

/* Returns how long preemption was off. */
static u64 hdrv_worker_run(struct hdrv_worker *worker, u64 *end_ns)
{
	u64 start_ns;

	/* This also resets MXCSR to the modes that the engine expects. */
	kernel_fpu_begin();
	start_ns = ktime_get_ns();
	hetacc_work_run(&worker->work);
	*end_ns = ktime_get_ns();
	kernel_fpu_end();
	return *end_ns - start_ns;
}

static void hdrv_worker_finish(struct hdrv_worker *worker, u64 length_ns,
			       u64 end_ns)
{
	struct hdrv_device *dev = worker->dev;
	struct hdrv_workers *workers = &dev->workers;
	int bucket = fls64(length_ns / NSEC_PER_USEC);

	lockdep_assert_held(&dev->lock);

	workers->longest_ns = max(workers->longest_ns, length_ns);
	workers->lengths[min(bucket, HDRV_SLICE_BUCKETS - 1)]++;

	hetacc_sched_finish(&dev->hw, &worker->work, end_ns);
	worker->client = NULL;
	WRITE_ONCE(worker->ticket, 0);
	if (wq_has_sleeper(&workers->drain_wait))
		wake_up_all(&workers->drain_wait);
}

/* One worker at a time spins, and only on a CPU that nobody else wants. */
static void hdrv_worker_spin(struct hdrv_device *dev)
{
	u64 end_ns = ktime_get_ns() + HDRV_SPIN_NS;

	/* Were a spinner preempted, work would wait with the others asleep. */
	preempt_disable();
	if (num_online_cpus() > 1 && !atomic_xchg(&dev->workers.spinning, 1)) {
		while (!hetacc_sched_ready(&dev->hw) && single_task_running() &&
		       !need_resched() && ktime_get_ns() < end_ns)
			cpu_relax();
		atomic_set(&dev->workers.spinning, 0);
		/* Look for work only after that; see hdrv_workers_wake(). */
		smp_mb();
	}
	preempt_enable();
}

static void hdrv_worker_idle(struct hdrv_device *dev)
{
	hdrv_worker_spin(dev);
	wait_event_freezable_exclusive(dev->workers.idle_wait,
				       hetacc_sched_ready(&dev->hw) ||
					       kthread_should_stop());
}

static int hdrv_worker_main(void *data)
{
	struct hdrv_worker *worker = data;
	struct hdrv_device *dev = worker->dev;
	u64 length_ns = 0, end_ns = 0;
	bool claimed = false;

	set_freezable();
	for (;;) {
		bool leave = kthread_should_stop() || freezing(current);

		/* Finishing and claiming together wakes nobody in vain. */
		hdrv_device_lock(dev);
		if (claimed)
			hdrv_worker_finish(worker, length_ns, end_ns);
		claimed = !leave && hdrv_worker_claim(worker);
		hdrv_device_unlock(dev);

		if (claimed)
			length_ns = hdrv_worker_run(worker, &end_ns);
		else if (!leave)
			hdrv_worker_idle(dev);
		else if (kthread_freezable_should_stop(NULL))
			return 0;
		cond_resched();
	}
}

/* Gets one more worker going. It will get the next, while there is work. */
void hdrv_workers_wake(struct hdrv_device *dev)
{
	struct hdrv_workers *workers = &dev->workers;

	/*
	 * The barrier in here pairs with that in hdrv_worker_spin(): either we
	 * see that the spinner has given up, or it sees the work.
	 */
	if (wq_has_sleeper(&workers->idle_wait) &&
	    !atomic_read(&workers->spinning))
		wake_up(&workers->idle_wait);
}

/*
 * Waits for the slices of @client that have begun, and not for later ones.
 * Those are claimed under the device's lock, so they see all that the caller
 * has done.
 */
void hdrv_workers_drain(const struct hdrv_client *client)
{
	struct hdrv_device *dev = client->dev;
	struct hdrv_workers *workers = &dev->workers;
	u64 last;
	u32 i;

	hdrv_device_lock(dev);
	last = workers->tickets;
	for (i = 0; i < dev->config.workers && client->hw.running; i++) {
		const struct hdrv_worker *worker = &workers->all[i];
		u64 ticket = worker->ticket;

		if (worker->client != client || ticket > last)
			continue;
		hdrv_device_unlock(dev);
		wait_event(workers->drain_wait,
			   READ_ONCE(worker->ticket) != ticket);
		hdrv_device_lock(dev);
	}
	hdrv_device_unlock(dev);
}

int hdrv_workers_start(struct hdrv_device *dev)
{
	struct hdrv_workers *workers = &dev->workers;
	struct task_struct *task;
	u32 i;

	init_waitqueue_head(&workers->idle_wait);
	init_waitqueue_head(&workers->drain_wait);
	workers->all = kvcalloc(dev->config.workers, sizeof(*workers->all),
				GFP_KERNEL);
	if (!workers->all)
		return -ENOMEM;

	/* They are not bound to CPUs, so taskset and cpusets can place them. */
	for (i = 0; i < dev->config.workers; i++) {
		workers->all[i].dev = dev;
		task = kthread_run(hdrv_worker_main, &workers->all[i],
				   "hetacc%d/%u", dev->index, i);
		if (IS_ERR(task)) {
			hdrv_workers_stop(dev);
			return PTR_ERR(task);
		}
		workers->all[i].task = task;
	}
	return 0;
}

/* Each worker finishes its slice first. */
void hdrv_workers_stop(struct hdrv_device *dev)
{
	u32 i;

	for (i = 0; i < dev->config.workers && dev->workers.all[i].task; i++)
		kthread_stop(dev->workers.all[i].task);
}

void hdrv_workers_fini(struct hdrv_device *dev)
{
	kvfree(dev->workers.all);
}
