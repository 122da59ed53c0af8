/* SPDX-License-Identifier: MIT */
/*
 * Streams, and the device queues behind them.
 *
 * A stream is the user's handle. Its queue outlives it while work remains, and is
 * replaced when it has failed and the user recovers. Events, callbacks and
 * waiting threads hold the queue, never the stream.
 */
#ifndef CORE_STREAM_H
#define CORE_STREAM_H

#include "handle.h"

#define ALL_DEVICES UINT32_MAX

/* How many commands may be submitted after stream_begin(). */
#define STREAM_ROOM 8

/* Something to undo once a queue is past it: the start of a malloc()ed block. */
struct deferred {
	u64 point;
	void (*run)(struct deferred *deferred);
	STAILQ_ENTRY(deferred) link;
};

/**
 * struct queue - a queue of the backend, with its timeline
 * @refs: one while it is open, and one for each other holder
 * @device: where it is
 * @link: its place among the device's open queues
 * @id: the backend's, or 0 once it is closed
 * @timeline: the timeline's id
 * @status: the timeline's value
 * @submitted: the point of its last command
 * @reached: a point that it is known to have reached
 * @track: what a trace calls it: its stream's id, or 0 for a default stream
 * @blocking: whether it takes turns with the default stream
 * @follows: the point of the default stream that it has been made to wait for
 * @followed: its own point that the default stream has been made to wait for
 * @orphan: whether no stream has it, so that it closes when it runs dry
 * @failure: its fault, once that has been noticed
 * @deferred: in the order of their points
 * @launches: NULL, or by point, the launches whose faults need their config
 * @caller: NULL, or what runs its callbacks
 */
struct queue {
	u32 refs;
	struct device *device;
	LIST_ENTRY(queue) link;
	u32 id;
	u32 timeline;
	const struct hetacc_timeline_status *status;
	u64 submitted;
	u64 reached;
	u64 track;
	bool blocking;
	u64 follows;
	u64 followed;
	bool orphan;
	struct failure failure;
	STAILQ_HEAD(, deferred) deferred;
	struct launch_note *launches;
	struct caller *caller;
};

struct launch_note {
	u64 point;
	struct hetacc_launch_config config;
};

/* A place in a queue's work. */
struct place {
	struct queue *queue;
	u64 point;
};

struct hetacc_stream {
	struct handle handle;
	struct hetacc_stream_info info;
	struct queue *queue;
};

/* queue.c */
enum hetacc_status queue_create(struct device *device, unsigned int priority,
				bool blocking, struct queue **queue);
void queue_put(struct queue *queue);
void queue_abandon(struct queue *queue);

/* Takes the place after the queue's last command, with a reference. */
struct place queue_end(struct queue *queue);
bool queue_reached(struct queue *queue, u64 point);

/* Whether it has nothing more to run, because it has finished or failed. */
bool queue_idle(struct queue *queue);

/* Fills in the header of the command at @header, and submits it. */
enum hetacc_status queue_submit(struct queue *queue,
				struct hetacc_cmd_header *header,
				enum hetacc_cmd_type type, size_t bytes);
enum hetacc_status queue_submit_wait(struct queue *queue, u32 timeline,
				     u64 value);

/* Calls @run, then frees @deferred, once the queue is past its last command. */
void queue_defer(struct queue *queue, struct deferred *deferred,
		 void (*run)(struct deferred *deferred));

/* Notices a fault and runs what was deferred. It may close an orphan. */
void queue_poll(struct queue *queue);
void device_poll(struct device *device);

/* Sleeps until the place is reached or its queue fails; gives the fault. */
enum hetacc_status place_wait(struct place place, u64 deadline);

/*
 * Sleeps until the open queues that @wanted accepts have run all they hold now.
 * Gives the first of their faults.
 */
typedef bool queue_filter(const struct queue *queue, const void *data);

enum hetacc_status queues_wait(queue_filter *wanted, const void *data,
			       u64 deadline);

/* The same for every queue of the devices in @mask, but faults are no error. */
enum hetacc_status devices_drain(u32 mask);
bool device_idle(struct device *device);

/* stream.c */
enum hetacc_status stream_check(const struct hetacc_stream *stream);

/*
 * Checks a stream, puts it behind the streams that it takes turns with, and makes
 * STREAM_ROOM in its queue. Sleeps, but the stream is valid on success.
 */
enum hetacc_status stream_begin(struct hetacc_stream *stream);

/* Sleeps until work added to a valid @stream now could start. */
enum hetacc_status stream_wait_turn(struct hetacc_stream *stream, u64 deadline);
enum hetacc_status streams_recover(struct device *device);
void streams_destroy(struct device *device);

/* callback.c */
extern __thread bool in_callback;

/* Holds @queue, which has room, until a place on another device is reached. */
enum hetacc_status queue_follow_remote(struct queue *queue, struct place place);
void caller_destroy(struct queue *queue);

/* fault.c: finds out why @queue has failed, says so, and records it. */
void fault_notice(struct queue *queue);

#endif /* CORE_STREAM_H */
