// SPDX-License-Identifier: MIT
/*
 * Work that the host does in a stream's order: callbacks, and waits for another
 * device. The queue waits at a gate, which is a timeline that only the host
 * raises. A thread for each such queue does the work and opens the gate.
 */
#include <stdlib.h>

#include "stream.h"
#include "trace.h"

#define LINGER_NS (200 * NS_PER_MS)

__thread bool in_callback;

/* Wait for @after, which holds its queue; then call @function, if there is one. */
struct call {
	struct place after;
	hetacc_callback *function;
	void *data;
	u64 ticket;
	STAILQ_ENTRY(call) link;
};

/**
 * struct caller - the host's side of a queue
 * @gate: the timeline, or 0 once it was destroyed to fail the queue
 * @tickets: how many calls were queued; each raises the gate to its number
 * @calls: those not yet made
 * @running: whether the thread exists; it holds the queue
 * @more: wakes it
 */
struct caller {
	u32 gate;
	u64 tickets;
	STAILQ_HEAD(, call) calls;
	bool running;
	pthread_cond_t more;
};

static void gate_fail(struct queue *queue)
{
	if (queue->caller->gate)
		client_destroy(queue->device->client, queue->caller->gate);
	queue->caller->gate = 0;
}

static void call_make(struct queue *queue, const struct call *call)
{
	enum hetacc_status status = place_wait(call->after, HETACC_FOREVER);
	struct hetacc_timeline_signal signal = { .value = call->ticket };

	if (call->function) {
		struct hetacc_span span = { .kind = HETACC_SPAN_HOST,
					    .start_ns = trace_clock() };

		pthread_mutex_unlock(&library_lock);
		in_callback = true;
		call->function(call->data, status);
		in_callback = false;
		pthread_mutex_lock(&library_lock);
		trace_host(queue, span, "callback");
	}
	if (status)
		gate_fail(queue);
	signal.timeline = queue->caller->gate;
	if (signal.timeline)
		client_ioctl(queue->device->client, HETACC_TIMELINE_SIGNAL,
			     &signal);
}

static void *caller_main(void *data)
{
	GUARD_LIBRARY();
	struct queue *queue = data;
	struct caller *caller = queue->caller;

	for (;;) {
		struct call *call;

		if (STAILQ_EMPTY(&caller->calls))
			os_sleep(&caller->more, &library_lock,
				 os_deadline(LINGER_NS));
		call = STAILQ_FIRST(&caller->calls);
		if (!call)
			break;
		STAILQ_REMOVE_HEAD(&caller->calls, link);
		call_make(queue, call);
		queue_put(call->after.queue);
		free(call);
	}
	caller->running = false;
	queue_put(queue);
	return NULL;
}

static int caller_create(struct queue *queue)
{
	struct caller *caller = calloc(1, sizeof(*caller));
	struct hetacc_timeline_create args = {};
	int err;

	if (!caller)
		return -ENOMEM;
	err = client_ioctl(queue->device->client, HETACC_TIMELINE_CREATE,
			   &args);
	if (err) {
		free(caller);
		return err;
	}
	caller->gate = args.timeline;
	STAILQ_INIT(&caller->calls);
	pthread_cond_init(&caller->more, NULL);
	queue->caller = caller;
	return 0;
}

void caller_destroy(struct queue *queue)
{
	if (!queue->caller)
		return;
	gate_fail(queue);
	pthread_cond_destroy(&queue->caller->more);
	free(queue->caller);
}

static enum hetacc_status caller_start(struct queue *queue)
{
	int err = queue->caller ? 0 : caller_create(queue);

	if (!err && !queue->caller->running) {
		err = os_thread("hetacc-callback", caller_main, queue);
		queue->caller->running = !err;
		queue->refs += !err;
	}
	return error_from_errno(err, "start a thread for callbacks");
}

static enum hetacc_status call_queue(struct queue *queue, struct call model)
{
	enum hetacc_status status = caller_start(queue);
	struct caller *caller = queue->caller;
	struct call *call;

	if (status)
		return status;
	if (!caller->gate)
		return hetacc_error(HETACC_ERROR_CANCELLED,
				    "the stream waits for work that failed");
	call = malloc(sizeof(*call));
	if (!call)
		return error_no_memory();
	status = queue_submit_wait(queue, caller->gate, caller->tickets + 1);
	if (status) {
		free(call);
		return status;
	}
	*call = model;
	call->ticket = ++caller->tickets;
	call->after.queue->refs++;
	STAILQ_INSERT_TAIL(&caller->calls, call, link);
	pthread_cond_signal(&caller->more);
	return HETACC_OK;
}

enum hetacc_status queue_follow_remote(struct queue *queue, struct place place)
{
	return call_queue(queue, (struct call){ .after = place });
}

enum hetacc_status hetacc_stream_call(struct hetacc_stream *stream,
				      hetacc_callback *function, void *data)
{
	GUARD_LIBRARY();
	struct call call = { .function = function, .data = data };
	enum hetacc_status status;

	if (!function)
		return hetacc_error(HETACC_ERROR_VALUE, "the callback is NULL");
	status = stream_begin(stream);
	if (status)
		return status;
	call.after = (struct place){ stream->queue, stream->queue->submitted };
	return call_queue(stream->queue, call);
}
