// SPDX-License-Identifier: MIT
/* Streams: their lifetime, their recovery, and turns with the default stream. */
#include "stream.h"

static struct handle_pool streams =
	HANDLE_POOL("stream", struct hetacc_stream, 1 << 16);

enum hetacc_status stream_check(const struct hetacc_stream *stream)
{
	return library_check_fork() ?: handle_check(&streams, stream);
}

static struct queue *default_queue(const struct device *device)
{
	return device->default_stream ? device->default_stream->queue : NULL;
}

/* Whether new work in @queue must come after the work in @other. */
static bool takes_turns(const struct queue *queue, const struct queue *other)
{
	const struct queue *first = default_queue(queue->device);

	return other->device == queue->device &&
	       (queue == first ? other->blocking :
				 queue->blocking && other == first);
}

static bool has_room(struct queue *queue)
{
	u64 depth = queue->device->info.queue_depth - STREAM_ROOM;

	return queue->submitted < depth ||
	       queue_reached(queue, queue->submitted - depth + 1);
}

/* Adds a wait for @other, unless *@point says that there is one. */
static enum hetacc_status follow(struct queue *queue, struct queue *other,
				 u64 *point)
{
	if (*point == other->submitted ||
	    queue_reached(other, other->submitted))
		return HETACC_OK;
	if (!has_room(queue))
		return HETACC_NOT_READY;
	*point = other->submitted;
	return queue_submit_wait(queue, other->timeline, other->submitted);
}

/* Gives HETACC_NOT_READY if the queue fills up; it can be repeated then. */
static enum hetacc_status take_turn(struct queue *queue)
{
	struct queue *other, *first = default_queue(queue->device);
	enum hetacc_status status = HETACC_OK;

	if (queue == first) {
		LIST_FOREACH(other, &queue->device->queues, link)
			if (other->blocking && !status)
				status = follow(queue, other, &other->followed);
	} else if (queue->blocking && first) {
		status = follow(queue, first, &queue->follows);
	}
	return status ?: has_room(queue) ? HETACC_OK : HETACC_NOT_READY;
}

enum hetacc_status stream_begin(struct hetacc_stream *stream)
{
	for (;;) {
		enum hetacc_status status = stream_check(stream);
		struct place half;

		if (status)
			return status;
		if (!STAILQ_EMPTY(&stream->queue->deferred))
			queue_poll(stream->queue);
		status = failure_raise(&stream->queue->failure) ?:
				 take_turn(stream->queue);
		if (status != HETACC_NOT_READY)
			return status;

		/* Waking for each free entry would cost more than the work. */
		half = queue_end(stream->queue);
		half.point -= half.queue->device->info.queue_depth / 2;
		status = place_wait(half, HETACC_FOREVER);
		queue_put(half.queue);
		if (status)
			return status;
	}
}

static bool comes_first(const struct queue *other, const void *queue)
{
	return other == queue || takes_turns(queue, other);
}

enum hetacc_status stream_wait_turn(struct hetacc_stream *stream, u64 deadline)
{
	return queues_wait(comes_first, stream->queue, deadline);
}

enum hetacc_status hetacc_stream_wait(struct hetacc_stream *stream,
				      uint64_t timeout_ns)
{
	GUARD_LIBRARY();
	enum hetacc_status status = stream_check(stream);
	struct place end;

	if (status)
		return status;
	if (stream == stream->queue->device->default_stream)
		return stream_wait_turn(stream, os_deadline(timeout_ns));
	end = queue_end(stream->queue);
	status = place_wait(end, os_deadline(timeout_ns));
	queue_put(end.queue);
	return status;
}

static enum hetacc_status stream_create(struct device *device,
					unsigned int flags,
					unsigned int priority,
					struct hetacc_stream **stream)
{
	struct hetacc_stream *made = handle_create(&streams);
	enum hetacc_status status;
	static u64 last_id;

	if (!made)
		return HETACC_ERROR_LIMIT;
	status = queue_create(device, priority, flags & HETACC_STREAM_BLOCKING,
			      &made->queue);
	if (status) {
		handle_destroy(&streams, made);
		return status;
	}
	made->info = (struct hetacc_stream_info){ device->ordinal, flags,
						  priority, ++last_id, 0 };
	if (stream != &device->default_stream)
		made->queue->track = made->info.id;
	*stream = made;
	return HETACC_OK;
}

enum hetacc_status hetacc_stream_create(int ordinal, unsigned int flags,
					unsigned int priority,
					struct hetacc_stream **stream)
{
	GUARD_LIBRARY();
	struct device *device;

	if (flags & ~HETACC_STREAM_BLOCKING || priority > HETACC_MAX_PRIORITY)
		return hetacc_error(HETACC_ERROR_VALUE,
				    "no stream has flags %#x and priority %u",
				    flags, priority);
	return device_get(ordinal, &device) ?:
		       stream_create(device, flags, priority, stream);
}

enum hetacc_status hetacc_stream_default(int ordinal,
					 struct hetacc_stream **stream)
{
	GUARD_LIBRARY();
	struct device *device;
	enum hetacc_status status = device_get(ordinal, &device);

	if (!status && !device->default_stream)
		status = stream_create(device, 0, 0, &device->default_stream);
	*stream = status ? NULL : device->default_stream;
	return status;
}

static void stream_destroy(struct hetacc_stream *stream)
{
	queue_abandon(stream->queue);
	handle_destroy(&streams, stream);
}

enum hetacc_status hetacc_stream_destroy(struct hetacc_stream *stream)
{
	GUARD_LIBRARY();
	enum hetacc_status status = stream_check(stream);

	if (status)
		return status;
	if (stream == stream->queue->device->default_stream)
		return hetacc_error(HETACC_ERROR_HANDLE,
				    "the default stream cannot be destroyed");
	stream_destroy(stream);
	return HETACC_OK;
}

#define for_each_stream(stream)                                          \
	for (struct hetacc_stream *stream = handle_next(&streams, NULL); \
	     stream; stream = handle_next(&streams, stream))

void streams_destroy(struct device *device)
{
	for_each_stream(stream)
		if (stream->queue->device == device &&
		    stream != device->default_stream)
			stream_destroy(stream);
}

enum hetacc_status hetacc_stream_get_info(struct hetacc_stream *stream,
					  struct hetacc_stream_info *info)
{
	GUARD_LIBRARY();
	enum hetacc_status status = stream_check(stream);

	if (!status)
		*info = stream->info;
	return status;
}

enum hetacc_status hetacc_stream_set_data(struct hetacc_stream *stream,
					  uintptr_t data)
{
	GUARD_LIBRARY();
	enum hetacc_status status = stream_check(stream);

	if (!status)
		stream->info.data = data;
	return status;
}

/* A queue that has failed stays failed, so the stream gets a new one. */
static enum hetacc_status stream_recover(struct hetacc_stream *stream)
{
	struct queue *queue, *failed = stream->queue;
	struct device *device = failed->device;
	enum hetacc_status status;

	queue_poll(failed);
	if (!failed->failure.status)
		return HETACC_OK;
	status = queue_create(device, stream->info.priority, failed->blocking,
			      &stream->queue);
	if (status)
		return status;
	stream->queue->track = failed->track;
	queue_abandon(failed);
	if (stream == device->default_stream) {
		LIST_FOREACH(queue, &device->queues, link) {
			queue->follows = 0;
			queue->followed = 0;
		}
	}
	return HETACC_OK;
}

enum hetacc_status streams_recover(struct device *device)
{
	enum hetacc_status status = HETACC_OK;

	for_each_stream(stream)
		if (stream->queue->device == device)
			status = status ?: stream_recover(stream);
	if (!status)
		failure_copy(&device->failure, NULL);
	return status;
}

enum hetacc_status hetacc_stream_recover(struct hetacc_stream *stream)
{
	GUARD_LIBRARY();
	enum hetacc_status status = stream_check(stream);
	const struct failure *left = NULL;
	struct queue *queue;

	status = status ?: stream_recover(stream);
	if (status)
		return status;
	LIST_FOREACH(queue, &stream->queue->device->queues, link)
		if (queue->failure.status)
			left = &queue->failure;
	failure_copy(&stream->queue->device->failure, left);
	return HETACC_OK;
}
