// SPDX-License-Identifier: MIT
/* Timelines: waits, deadlines, signals, poll() and the status array. */
#include <poll.h>
#include <sys/ioctl.h>

#include "fixture.h"

static int wait_until(const struct client *client, __u32 id, __u64 value,
		      __u64 deadline_ns)
{
	return TRY(client, timeline_wait, .timeline = id, .value = value,
		   .deadline_ns = deadline_ns);
}

/* Returns a sleeping child, which will exit with the result of its wait. */
static pid_t sleeper(const struct client *client, __u32 id, __u64 value)
{
	pid_t child = fork_child();

	if (!child)
		_exit(wait_until(client, id, value, HETACC_WAIT_FOREVER));
	MUST(EVENTUALLY(asleep(child)));
	return child;
}

static void arm(const struct client *client, __u32 id, __u64 value)
{
	DO(client, timeline_wait, .flags = HETACC_WAIT_POLL, .timeline = id,
	   .value = value);
}

static int events(const struct client *client, int timeout_ms)
{
	struct pollfd file = { .fd = client->fd, .events = POLLIN };

	MUST(poll(&file, 1, timeout_ms) >= 0);
	return file.revents;
}

CLIENT_TEST(values_only_rise)
{
	const volatile struct hetacc_timeline_status *status =
		client_status(client);
	struct hetacc_timeline_create made = DO(client, timeline_create);

	EXPECT_EQ(0, wait_until(client, made.timeline, 0, 0));
	EXPECT_EQ(0, timeline_signal(client, made.timeline, 1ull << 40));
	EXPECT_EQ(0, timeline_signal(client, made.timeline, 5));
	EXPECT_EQ(1ull << 40, status[made.slot].value);
	EXPECT_EQ(0, wait_until(client, made.timeline, 1ull << 40, 0));
	EXPECT_EQ(ETIMEDOUT,
		  wait_until(client, made.timeline, (1ull << 40) + 1, 0));
	EXPECT_EQ(0, timeline_signal(client, made.timeline, UINT64_MAX));
	EXPECT_EQ(0, wait_until(client, made.timeline, UINT64_MAX, 0));
}

CLIENT_TEST(a_slot_starts_afresh)
{
	const volatile struct hetacc_timeline_status *status =
		client_status(client);
	struct hetacc_timeline_create old = DO(client, timeline_create), new;

	ASSERT_EQ(0, timeline_signal(client, old.timeline, 9));
	ASSERT_EQ(0, destroy(client, old.timeline));
	new = DO(client, timeline_create);
	EXPECT_NE(old.timeline, new.timeline);
	EXPECT_EQ(old.slot, new.slot);
	EXPECT_EQ(0, status[new.slot].value);
	EXPECT_EQ(0, status[new.slot].failed);
}

CLIENT_TEST(a_wait_lasts_until_its_deadline)
{
	__u64 deadline_ns = now_ns() + 30 * MS;

	EXPECT_EQ(ETIMEDOUT,
		  wait_until(client, timeline_create(client), 1, deadline_ns));
	EXPECT_GE(now_ns(), deadline_ns);
}

CLIENT_TEST(each_sleeper_wakes_at_its_own_value)
{
	__u32 id = timeline_create(client);
	pid_t late = sleeper(client, id, 9), early = sleeper(client, id, 3);

	ASSERT_EQ(0, timeline_signal(client, id, 5));
	EXPECT_EQ(0, child_status(early));
	EXPECT_TRUE(asleep(late));
	ASSERT_EQ(0, timeline_signal(client, id, 9));
	EXPECT_EQ(0, child_status(late));
}

CLIENT_TEST(destroying_a_timeline_fails_its_waits)
{
	struct queue queue = queue_create(client, 0);
	__u32 gate = hold(&queue);
	pid_t child = sleeper(client, gate, 1);

	ASSERT_EQ(0, destroy(client, gate));
	EXPECT_EQ(EIO, child_status(child));
	EXPECT_EQ(EIO, finish(&queue));
	EXPECT_EQ(HETACC_FAULT_DEPENDENCY, fault_of(&queue).kind);
}

CLIENT_TEST(only_a_queue_raises_its_timeline)
{
	struct queue queue = queue_create(client, 0);

	EXPECT_EQ(EINVAL, timeline_signal(client, queue.timeline, 1));
	EXPECT_EQ(EINVAL, submit(&queue, &SIGNAL(queue.timeline, 1)));
	EXPECT_EQ(0, client_status(client)[queue.slot].value);
}

CLIENT_TEST(a_signal_interrupts_a_wait)
{
	struct hetacc_timeline_wait args =
		ARGS(timeline_wait, .timeline = timeline_create(client),
		     .value = 1, .deadline_ns = HETACC_WAIT_FOREVER);

	interrupt_every(5 * MS, 0);
	EXPECT_EQ(-1, ioctl(client->fd, HETACC_TIMELINE_WAIT, &args));
	EXPECT_EQ(EINTR, errno);
}

/* With a relative timeout, signals this frequent would put it off for ever. */
CLIENT_TEST(a_restarted_wait_keeps_its_deadline)
{
	struct hetacc_timeline_wait args =
		ARGS(timeline_wait, .timeline = timeline_create(client),
		     .value = 1, .deadline_ns = now_ns() + 100 * MS);

	interrupt_every(5 * MS, SA_RESTART);
	EXPECT_EQ(-1, ioctl(client->fd, HETACC_TIMELINE_WAIT, &args));
	EXPECT_EQ(ETIMEDOUT, errno);
	EXPECT_GE(now_ns(), args.deadline_ns);
}

CLIENT_TEST(a_sleeper_can_be_killed)
{
	pid_t child = sleeper(client, timeline_create(client), 1);

	ASSERT_EQ(0, kill(child, SIGKILL));
	EXPECT_EQ(-SIGKILL, child_status(child));
}

CLIENT_TEST(poll_reports_while_a_value_is_reached)
{
	__u32 first = timeline_create(client), second = timeline_create(client);

	arm(client, first, 2);
	arm(client, second, 1);
	ASSERT_EQ(0, timeline_signal(client, first, 1));
	EXPECT_EQ(0, events(client, 0));
	ASSERT_EQ(0, timeline_signal(client, first, 2));
	EXPECT_EQ(POLLIN, events(client, 0));
	EXPECT_EQ(POLLIN, events(client, 0));

	ASSERT_EQ(0, timeline_signal(client, second, 1));
	arm(client, first, 0);
	EXPECT_EQ(POLLIN, events(client, 0));
	arm(client, second, 2);
	EXPECT_EQ(0, events(client, 0));
	arm(client, second, 1);
	EXPECT_EQ(POLLIN, events(client, 0));
	ASSERT_EQ(0, destroy(client, second));
	EXPECT_EQ(0, events(client, 0));
}

CLIENT_TEST(poll_wakes_when_a_queue_fails)
{
	struct queue queue = queue_create(client, 0);
	pid_t child;

	arm(client, queue.timeline, 1);
	child = fork_child();
	if (!child)
		_exit(events(client, -1));
	ASSERT_TRUE(EVENTUALLY(asleep(child)));
	ASSERT_EQ(0, submit(&queue, &FILL(NOWHERE, 0, 1)));
	EXPECT_EQ(POLLIN, child_status(child));
	EXPECT_EQ(1, client_status(client)[queue.slot].failed);
}

TEST_HARNESS_MAIN
