// SPDX-License-Identifier: MIT
/* The backend's queues: submitting to them, waiting for them, closing them. */
#include <stdlib.h>

#include "services.h"
#include "stream.h"

/* A wait for this many queues needs no allocation. */
#define FEW_QUEUES 16

#define PROGRESS_NS (500 * NS_PER_MS)

enum hetacc_status queue_create(struct device *device, unsigned int priority,
				bool blocking, struct queue **queue)
{
	struct hetacc_queue_create args = { .priority = priority };
	struct queue *made = calloc(1, sizeof(*made));
	int err;

	if (!made)
		return error_no_memory();
	/* Orphans that have run dry still count against the device's limit. */
	device_poll(device);
	err = client_ioctl(device->client, HETACC_QUEUE_CREATE, &args);
	if (err) {
		free(made);
		return error_from_errno(err, "create a queue");
	}
	made->refs = 1;
	made->device = device;
	made->id = args.queue;
	made->timeline = args.timeline;
	made->status = &device->timelines[args.slot];
	made->blocking = blocking;
	STAILQ_INIT(&made->deferred);
	LIST_INSERT_HEAD(&device->queues, made, link);
	*queue = made;
	return HETACC_OK;
}

void queue_put(struct queue *queue)
{
	if (!queue || --queue->refs)
		return;
	caller_destroy(queue);
	client_destroy(queue->device->client, queue->timeline);
	free(queue->failure.message);
	free(queue->launches);
	free(queue);
}

struct place queue_end(struct queue *queue)
{
	queue->refs++;
	return (struct place){ queue, queue->submitted };
}

/* The status is read only when it has to be, for a worker is writing it. */
bool queue_reached(struct queue *queue, u64 point)
{
	if (queue->reached < point)
		queue->reached = __atomic_load_n(&queue->status->value,
						 __ATOMIC_ACQUIRE);
	return queue->reached >= point;
}

static bool queue_failed(const struct queue *queue)
{
	return __atomic_load_n(&queue->status->failed, __ATOMIC_ACQUIRE);
}

bool queue_idle(struct queue *queue)
{
	return queue_reached(queue, queue->submitted) || queue_failed(queue);
}

void queue_defer(struct queue *queue, struct deferred *deferred,
		 void (*run)(struct deferred *deferred))
{
	deferred->point = queue->submitted;
	deferred->run = run;
	STAILQ_INSERT_TAIL(&queue->deferred, deferred, link);
}

void queue_poll(struct queue *queue)
{
	/* Read first: whatever the queue had done by then is seen below. */
	bool idle = queue_idle(queue);

	if (!queue->id)
		return;
	if (idle && !queue->failure.status &&
	    !queue_reached(queue, queue->submitted))
		fault_notice(queue);
	while (!STAILQ_EMPTY(&queue->deferred)) {
		struct deferred *deferred = STAILQ_FIRST(&queue->deferred);

		if (!idle && !queue_reached(queue, deferred->point))
			break;
		STAILQ_REMOVE_HEAD(&queue->deferred, link);
		deferred->run(deferred);
		free(deferred);
	}
	if (idle && queue->orphan) {
		client_destroy(queue->device->client, queue->id);
		queue->id = 0;
		LIST_REMOVE(queue, link);
		queue_put(queue);
	}
}

void queue_abandon(struct queue *queue)
{
	queue->orphan = true;
	queue_poll(queue);
}

void device_poll(struct device *device)
{
	struct queue *queue, *next;

	for (queue = LIST_FIRST(&device->queues); queue; queue = next) {
		next = LIST_NEXT(queue, link);
		if (queue->orphan || !STAILQ_EMPTY(&queue->deferred))
			queue_poll(queue);
	}
}

bool device_idle(struct device *device)
{
	struct queue *queue;

	LIST_FOREACH(queue, &device->queues, link)
		if (!queue_idle(queue))
			return false;
	return true;
}

enum hetacc_status queue_submit(struct queue *queue,
				struct hetacc_cmd_header *header,
				enum hetacc_cmd_type type, size_t bytes)
{
	struct hetacc_queue_submit args = {
		.queue = queue->id,
		.bytes = bytes,
		.commands = (uintptr_t)header,
	};
	int err;

	*header = (struct hetacc_cmd_header){ type, bytes };
	err = client_ioctl(queue->device->client, HETACC_QUEUE_SUBMIT, &args);
	if (err == -EIO) {
		fault_notice(queue);
		return failure_raise(&queue->failure);
	}
	if (!err)
		queue->submitted = args.point;
	return error_from_errno(err, "queue a command");
}

enum hetacc_status queue_submit_wait(struct queue *queue, u32 timeline,
				     u64 value)
{
	struct hetacc_cmd_sync wait = { .timeline = timeline, .value = value };

	return queue_submit(queue, &wait.header, HETACC_CMD_WAIT, sizeof(wait));
}

static enum hetacc_status place_sleep(struct place place, u64 deadline)
{
	struct hetacc_timeline_wait args = {
		.timeline = place.queue->timeline,
		.value = place.point,
		.deadline_ns = deadline,
	};
	int err;

	if (in_callback)
		return hetacc_error(HETACC_ERROR_STATE,
				    "a callback may not wait for a device");
	pthread_mutex_unlock(&library_lock);
	err = client_ioctl(place.queue->device->client, HETACC_TIMELINE_WAIT,
			   &args);
	pthread_mutex_lock(&library_lock);
	if (err == -EIO || err == -ETIMEDOUT)
		return HETACC_OK;
	return error_from_errno(err, "wait for a queue");
}

static bool place_settled(struct place place)
{
	return queue_reached(place.queue, place.point) ||
	       queue_failed(place.queue);
}

/* A wait that never ends may be explained by output, or by another's fault. */
static void show_progress(struct device *device)
{
	struct queue *queue;

	print_progress(device);
	device_poll(device);
	LIST_FOREACH(queue, &device->queues, link)
		if (queue_failed(queue))
			fault_notice(queue);
}

enum hetacc_status place_wait(struct place place, u64 deadline)
{
	struct queue *queue = place.queue;

	while (deadline && !place_settled(place)) {
		u64 until = min_t(u64, deadline, os_now() + PROGRESS_NS);
		enum hetacc_status status = place_sleep(place, until);

		if (status)
			return status;
		if (until == deadline || place_settled(place))
			break;
		show_progress(queue->device);
	}
	queue_poll(queue);
	if (!queue_reached(queue, place.point))
		return failure_raise(&queue->failure) ?: HETACC_NOT_READY;
	print_flush(queue->device);
	return HETACC_OK;
}

/* Counts the wanted queues, and takes the end of each if there is room. */
static size_t find_ends(queue_filter *wanted, const void *data,
			struct place *places)
{
	struct queue *queue;
	size_t count = 0;

	for_each_device(device) {
		LIST_FOREACH(queue, &device->queues, link) {
			if (!wanted(queue, data))
				continue;
			if (places)
				places[count] = queue_end(queue);
			count++;
		}
	}
	return count;
}

enum hetacc_status queues_wait(queue_filter *wanted, const void *data,
			       u64 deadline)
{
	size_t count = find_ends(wanted, data, NULL);
	struct place few[FEW_QUEUES], *places = few;
	enum hetacc_status status = HETACC_OK;
	struct queue *failed = NULL;

	if (count > FEW_QUEUES)
		places = malloc(count * sizeof(*places));
	if (!places)
		return error_no_memory();
	count = find_ends(wanted, data, places);
	for (size_t i = 0; i < count && !status; i++) {
		status = place_wait(places[i], deadline);
		if (hetacc_is_fault(status)) {
			failed = failed ?: places[i].queue;
			status = HETACC_OK;
		}
	}
	if (failed)
		status = failure_raise(&failed->failure);
	for (size_t i = 0; i < count; i++)
		queue_put(places[i].queue);
	if (places != few)
		free(places);
	return status;
}

static bool on_devices(const struct queue *queue, const void *mask)
{
	return device_bit(queue->device) & *(const u32 *)mask;
}

enum hetacc_status devices_drain(u32 mask)
{
	enum hetacc_status status =
		queues_wait(on_devices, &mask, HETACC_FOREVER);

	return hetacc_is_fault(status) ? HETACC_OK : status;
}

enum hetacc_status hetacc_device_wait(int ordinal, uint64_t timeout_ns)
{
	GUARD_LIBRARY();
	struct device *device;
	enum hetacc_status status = device_get(ordinal, &device);
	u32 mask = device_bit(device);

	if (status)
		return status;
	status = queues_wait(on_devices, &mask, os_deadline(timeout_ns));
	return failure_raise(&device->failure) ?: status;
}
