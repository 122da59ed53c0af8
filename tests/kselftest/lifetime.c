// SPDX-License-Identifier: MIT
/*
 * Taking things away while they are in use, and doing everything at once. On
 * the debug kernel, KASAN and lockdep are the judges too.
 */
#include <poll.h>

#include "fixture.h"
#include "lib/request.h"

#define RACE_NS (500 * MS)

CLIENT_TEST(a_queued_job_keeps_what_it_needs)
{
	struct buffer buffer = buffer_create(client, PAGE);
	struct queue queue = queue_create(client, 0);
	__u32 program = load(client, add_image()), gate = hold(&queue);
	__u32 unwanted = timeline_create(client);

	ASSERT_EQ(0, submit(&queue, &SIGNAL(unwanted, 1)));
	ASSERT_EQ(0, submit(&queue, &LAUNCH(program, 1, 1, buffer.address,
					    buffer.address, 8)));
	ASSERT_EQ(0, destroy(client, unwanted));
	ASSERT_EQ(0, destroy(client, program));
	ASSERT_EQ(0, destroy(client, buffer.id));
	ASSERT_EQ(0, timeline_signal(client, gate, 1));
	EXPECT_EQ(0, finish(&queue));
	EXPECT_EQ(8, buffer.words[0]);
}

CLIENT_TEST(a_queue_outlives_its_timeline)
{
	struct queue queue = queue_create(client, 0);
	__u32 done = timeline_create(client);

	ASSERT_EQ(0, destroy(client, queue.timeline));
	ASSERT_EQ(0, submit(&queue, &SIGNAL(done, 1)));
	EXPECT_EQ(0, timeline_wait(client, done, 1));
}

CLIENT_TEST(a_queued_job_faults_on_a_freed_buffer)
{
	struct buffer buffer = buffer_create(client, PAGE);
	struct queue queue = queue_create(client, 0);
	__u32 gate = hold(&queue);

	ASSERT_EQ(0, submit(&queue, &FILL(buffer.address, 1, PAGE)));
	buffer_free(client, &buffer);
	EXPECT_EQ(0, read_number(SYSFS "memory_used"));
	ASSERT_EQ(0, timeline_signal(client, gate, 1));
	EXPECT_EQ(EIO, finish(&queue));
	EXPECT_EQ(buffer.address, fault_of(&queue).address);
}

CLIENT_TEST(nothing_is_written_after_unmap_returns)
{
	for (int round = 0; round < 30; round++) {
		struct buffer beats;
		struct queue queue = start_endless(client, &beats, 0);
		volatile __u32 *count = beats.words;

		DO(client, unmap, .address = beats.address);
		*count = 0;
		ASSERT_EQ(EIO, finish(&queue));
		ASSERT_EQ(0, *count);
		ASSERT_EQ(HETACC_FAULT_ADDRESS, fault_of(&queue).kind);
		queue_free(&queue);
	}
}

CLIENT_TEST(unmap_waits_for_no_command)
{
	struct buffer beats;

	start_endless(client, &beats, 0);
	for (int round = 0; round < 30; round++) {
		struct buffer other = buffer_create(client, PAGE);

		buffer_free(client, &other);
	}
	EXPECT_TRUE(beating(&beats));
}

CLIENT_TEST(an_mmap_keeps_the_client_after_close)
{
	struct client closed = client_open("/dev/hetacc");
	struct buffer beats;
	struct queue endless = start_endless(&closed, &beats, 0);
	struct queue held = queue_create(&closed, 0);

	ASSERT_EQ(0, submit(&held, &WAIT(endless.timeline, 1)));
	ASSERT_EQ(0, close(closed.fd));
	EXPECT_TRUE(beating(&beats));
	EXPECT_EQ(2, read_number(SYSFS "clients"));

	ASSERT_EQ(0, munmap(beats.words, PAGE));
	EXPECT_EQ(1, read_number(SYSFS "clients"));
	EXPECT_EQ(0, read_number(SYSFS "memory_used"));
}

/* Its pins must last as long as the client, not as long as the process. */
CLIENT_TEST(a_pin_outlives_its_process)
{
	struct buffer out = buffer_create(client, PAGE);
	struct queue queue = queue_create(client, 0);
	pid_t child = fork_child();

	if (!child) {
		void *page = memset(map_pages(PAGE, PROT_READ | PROT_WRITE), 6,
				    PAGE);
		__u32 id = DO(client, buffer_pin,
			      .user_address = (uintptr_t)page, .bytes = PAGE)
				   .buffer;

		_exit(TRY(client, map, .buffer = id, .address = PAGE,
			  .bytes = PAGE));
	}
	ASSERT_EQ(0, child_status(child));
	ASSERT_EQ(0, run(&queue, &COPY(out.address, PAGE, PAGE)));
	EXPECT_TRUE(all_bytes_are(out.words, PAGE, 6));
}

/* Ids count upwards, so the next ones are easy to guess. */
static void keep_destroying(const struct client *client,
			    const volatile __u32 *last)
{
	for (__u32 turn = 0;; turn++) {
		int error = destroy(client, *last + 1 + turn % 2);

		MUST(!error || error == ENOENT);
	}
}

CLIENT_TEST(an_id_is_destroyed_as_it_is_made)
{
	const struct request_kind *makers[REQUEST_KINDS];
	union request requests[REQUEST_KINDS];
	volatile __u32 *last = map_shared(sizeof(*last));
	__u64 end = now_ns() + RACE_NS;
	size_t count = 0;
	pid_t child;

	FOR_EACH_REQUEST(kind)
	{
		if (!kind->replies || kind->id_at)
			continue;
		makers[count] = kind;
		requests[count++] = sound_request(client, kind);
	}
	*last = timeline_create(client);
	child = fork_child();
	if (!child)
		keep_destroying(client, last);

	for (size_t i = 0; i < count || now_ns() < end; i++) {
		union request request = requests[i % count];
		__u32 first = *last + 1;

		ASSERT_EQ(0, call(client, makers[i % count]->cmd, &request));
		*last = timeline_create(client);
		for (__u32 id = first; id <= *last; id++)
			destroy(client, id);
	}
	ASSERT_EQ(0, kill(child, SIGKILL));
	EXPECT_EQ(-SIGKILL, child_status(child));
}

static void keep_working(struct client *client, volatile __u32 *victim)
{
	(void)victim;
	check_add(client, 7);
}

static void keep_submitting(struct client *client, volatile __u32 *victim)
{
	struct queue queue = queue_create(client, 0);
	__u32 program = load(client, ASSEMBLE(JOIN(), INSN(BRA, .imm = 0)));
	int error;

	*victim = queue.id;
	do
		error = submit(&queue, &LAUNCH(program, 4, 32, 0, 0, 0));
	while (!error);
	MUST(error == EIO || error == ENOENT);
	MUST(finish(&queue) == (queue.point ? EIO : 0));
	MUST(!destroy(client, queue.timeline) && !destroy(client, program));
}

static void keep_cancelling(struct client *client, volatile __u32 *victim)
{
	int error = destroy(client, *victim);

	MUST(!error || error == ENOENT);
	sleep_ns(MS);
}

static void keep_reopening(struct client *client, volatile __u32 *victim)
{
	struct client other = client_open("/dev/hetacc");
	struct buffer beats;

	(void)client, (void)victim;
	start_endless(&other, &beats, 0);
	MUST(!munmap(beats.words, PAGE) && !close(other.fd));
}

static void keep_looking(struct client *client, volatile __u32 *victim)
{
	(void)victim;
	MUST(fdinfo_number(client->fd, "drm-client-id:"));
	MUST(strstr(read_text(DEBUGFS "clients"), "client "));
	MUST(!write_number(SYSFS "watchdog_ms", 0));
	MUST(poll(&(struct pollfd){ client->fd, POLLIN, 0 }, 1, 1) == 0);
}

CLIENT_TEST(everything_at_once)
{
	void (*const steps[])(struct client *, volatile __u32 *) = {
		keep_working,	keep_working, keep_submitting,
		keep_reopening, keep_looking, keep_cancelling,
	};
	volatile __u32 *victim = map_shared(sizeof(*victim));
	volatile bool *stop = map_shared(COUNT(steps));
	pid_t children[COUNT(steps)];

	for (size_t i = 0; i < COUNT(steps); i++) {
		children[i] = fork_child();
		client->next_address += 1ull << 44;
		if (children[i])
			continue;
		do
			steps[i](client, victim);
		while (!stop[i]);
		_exit(0);
	}

	/* In this order, for only a cancellation ends a round of submitting. */
	sleep_ns(2 * RACE_NS);
	for (size_t i = 0; i < COUNT(steps); i++) {
		stop[i] = true;
		EXPECT_EQ(0, child_status(children[i]));
	}
}

TEST_HARNESS_MAIN
