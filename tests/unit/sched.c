// SPDX-License-Identifier: MIT
/* The command processor: order, waits, faults, cancellation and fair turns. */
#include "rig.h"

#define BASE 0x100000000ull
#define WILD 0x200000000ull

/* Two clients have two queues each: 0 and 1, and 2 and 3. */
static struct rig rig;
static struct hetacc_context contexts[2];
static struct hetacc_mapping mappings[2];
static struct rig_queue queues[4];
static struct rig_timeline timeline;
static struct hetacc_job jobs[2 * HETACC_QUEUE_DEPTH];
static size_t nr_jobs;
static u8 memory[4096] __aligned(HETACC_MAP_ALIGN);

static void set_up(u64 watchdog_ns)
{
	rig_init(&rig, HETACC_SIMD_PORTABLE, watchdog_ns);
	for (int i = 0; i < 2; i++) {
		hetacc_context_init(&contexts[i]);
		rig_map(&contexts[i], &mappings[i], BASE, memory,
			sizeof(memory), 0);
	}
	for (int i = 0; i < 4; i++)
		rig_queue_init(&queues[i], &contexts[i / 2], 0);
	rig_timeline_init(&timeline);
	memset(memory, 0, sizeof(memory));
	nr_jobs = 0;
}

static void submit(int queue, const struct hetacc_cmd_header *command)
{
	struct hetacc_job *job = &jobs[nr_jobs++ % ARRAY_SIZE(jobs)];

	REQUIRE(hetacc_job_parse(job, command, command->size) ==
		(int)command->size);
	job->timeline = &timeline.timeline;
	rig_push(&rig, &queues[queue], job);
}

/* Writes one byte @times over. */
static void fill(int queue, u64 address, u8 value, u64 times)
{
	struct hetacc_cmd_fill command = {
		.header = { HETACC_CMD_FILL, sizeof(command) },
		.dst = address,
		.pattern = value,
		.width = 1,
		.height = times,
	};

	submit(queue, &command.header);
}

static void endless(int queue)
{
	fill(queue, BASE + 100, 1, 1ull << 60);
}

static void sync_at(int queue, enum hetacc_cmd_type type, u64 value)
{
	struct hetacc_cmd_sync command = { .header = { type, sizeof(command) },
					   .value = value };

	submit(queue, &command.header);
}

static void drain(void)
{
	REQUIRE(rig_run(&rig, 100000) < 100000);
}

static void test_order(void)
{
	struct hetacc_work first, second;

	set_up(0);
	fill(0, BASE, 1, 1);
	fill(0, BASE, 2, 1);
	REQUIRE(rig_claim(&rig, &first) && !rig_claim(&rig, &second));
	rig_finish(&rig, &first);
	REQUIRE(memory[0] == 1 && queues[0].own.status.value == 1);
	drain();
	REQUIRE(memory[0] == 2 && queues[0].own.status.value == 2);
	REQUIRE(queues[0].own.wakes && !hetacc_sched_ready(&rig.sched));
	REQUIRE(contexts[0].copy_ns == 3000 && !contexts[1].copy_ns);
}

static void test_ring_wraps(void)
{
	set_up(0);
	for (u64 round = 1; round <= 3; round++) {
		while (hetacc_queue_room(&queues[0].queue))
			fill(0, BASE, 1, 1);
		drain();
		REQUIRE(queues[0].retired == round * HETACC_QUEUE_DEPTH);
	}
}

static void test_wait_takes_no_worker(void)
{
	set_up(0);
	sync_at(0, HETACC_CMD_WAIT, 5);
	fill(0, BASE, 1, 1);
	REQUIRE(!hetacc_sched_ready(&rig.sched));
	hetacc_timeline_signal(&rig.sched, &timeline.timeline, 4);
	REQUIRE(!hetacc_sched_ready(&rig.sched));
	sync_at(1, HETACC_CMD_SIGNAL, 6);
	sync_at(1, HETACC_CMD_SIGNAL, 2);
	drain();
	REQUIRE(memory[0] == 1 && timeline.status.value == 6);
}

static void test_fault_spreads(void)
{
	const struct hetacc_fault *fault = &queues[0].queue.fault;

	set_up(0);
	fill(0, BASE, 1, 1);
	fill(0, WILD, 1, 1);
	fill(0, BASE, 2, 1);
	sync_at(0, HETACC_CMD_SIGNAL, 1);
	sync_at(1, HETACC_CMD_WAIT, 1);
	fill(1, BASE, 3, 1);
	fill(2, BASE + 1, 4, 1);
	drain();
	REQUIRE(fault->kind == HETACC_FAULT_ADDRESS && fault->command == 2);
	REQUIRE(fault->address == WILD && fault->flags == HETACC_FAULT_WRITE);
	REQUIRE(queues[0].own.status.value == 1 && queues[0].own.status.failed);
	REQUIRE(queues[1].queue.fault.kind == HETACC_FAULT_DEPENDENCY);
	REQUIRE(queues[0].retired == 4 && queues[1].retired == 2);
	REQUIRE(memory[0] == 1 && memory[1] == 4 &&
		!queues[2].queue.fault.kind);
}

static void test_cancel(void)
{
	struct hetacc_work work[2];

	set_up(0);
	sync_at(1, HETACC_CMD_WAIT, 1);
	hetacc_sched_cancel(&rig.sched, &queues[1].queue);
	REQUIRE(queues[1].retired == 1 && queues[1].own.status.failed);
	hetacc_timeline_signal(&rig.sched, &timeline.timeline, 1);
	REQUIRE(!hetacc_sched_ready(&rig.sched));

	endless(0);
	REQUIRE(rig_claim(&rig, &work[0]) && rig_claim(&rig, &work[1]));
	hetacc_sched_cancel(&rig.sched, &queues[0].queue);
	REQUIRE(!hetacc_sched_ready(&rig.sched));
	rig_finish(&rig, &work[1]);
	REQUIRE(!queues[0].retired && contexts[0].running == 1);
	rig_finish(&rig, &work[0]);
	REQUIRE(queues[0].retired == 1 && !contexts[0].running);
	REQUIRE(queues[0].queue.fault.kind == HETACC_FAULT_CANCELLED);
}

static void test_watchdog(void)
{
	set_up(50000);
	sync_at(1, HETACC_CMD_WAIT, 1);
	endless(0);
	drain();
	REQUIRE(queues[0].queue.fault.kind == HETACC_FAULT_WATCHDOG);
	REQUIRE(rig.now_ns > 50000 && rig.now_ns < 60000);

	/* Time spent waiting is not time spent running. */
	hetacc_timeline_signal(&rig.sched, &timeline.timeline, 1);
	drain();
	REQUIRE(queues[1].own.status.value == 1 && !queues[1].queue.fault.kind);
}

static void count_turns(u32 turns[4], u32 slices)
{
	struct hetacc_work work;

	while (slices--) {
		REQUIRE(rig_claim(&rig, &work));
		turns[container_of(work.queue, struct rig_queue, queue) -
		      queues]++;
		rig_finish(&rig, &work);
	}
}

/* More queues and higher priorities take nothing from another client. */
static void test_fairness(void)
{
	u32 turns[4] = { 0 };

	set_up(0);
	rig_queue_init(&queues[1], &contexts[0], HETACC_MAX_PRIORITY);
	for (int i = 0; i < 3; i++)
		endless(i);
	count_turns(turns, 200);
	REQUIRE(turns[2] == 100);
	REQUIRE(turns[0] > 0 && turns[1] > 4 * turns[0]);
}

int main(void)
{
	test_order();
	test_ring_wraps();
	test_wait_takes_no_worker();
	test_fault_spreads();
	test_cancel();
	test_watchdog();
	test_fairness();
	return 0;
}
