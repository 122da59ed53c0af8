// SPDX-License-Identifier: MIT
/*
 * Measures how long the driver's system calls keep a CPU from other threads. On
 * a kernel with one CPU and no forced preemption, such as User-Mode Linux, a
 * real-time thread that sleeps briefly wakes late by just that much.
 *
 * As in slices.c, the figure is the least of several runs' longest delays.
 */
#include <sched.h>

#include "../lib/program.h"

#define RUNS 5
#define BYTES (128 * MIB)
#define PERIOD_NS 50000

static volatile __u64 *longest_ns;
static struct client client;
static void *user_pages;

static pid_t start_probe(void)
{
	pid_t child = fork_child();

	if (child)
		return child;
	MUST(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
	for (;;) {
		__u64 due = now_ns() + PERIOD_NS, late;

		sleep_ns(PERIOD_NS);
		late = now_ns() - due;
		if (late > *longest_ns)
			*longest_ns = late;
	}
}

static void idle(void)
{
	sleep_ns(20 * MS);
}

static void endless_kernel(void)
{
	struct buffer beats;
	struct queue queue = start_endless(&client, &beats, 0);

	idle();
	queue_free(&queue);
}

static void large_buffer(void)
{
	MUST(!destroy(&client,
		      DO(&client, buffer_create, .bytes = BYTES).buffer));
}

static void large_pin(void)
{
	MUST(!destroy(&client, DO(&client, buffer_pin, .bytes = BYTES / 2,
				  .user_address = (uintptr_t)user_pages)
				       .buffer));
}

static void longest_program(void)
{
	static struct hetacc_insn insns[HETACC_MAX_INSNS];
	static struct image image;
	__u32 id;

	if (!image.head) {
		for (size_t i = 0; i < COUNT(insns); i++)
			insns[i] = INSN(ADD_F32, .dst = R(i % 8),
					.a = R((i + 7) % 8), .b = IN(ONE));
		insns[COUNT(insns) - 1] = INSN(EXIT);
		image = assemble(insns, COUNT(insns));
	}
	MUST(!try_load(&client, &image, &id) && !destroy(&client, id));
}

static void many_commands(void)
{
	struct client other = client_open("/dev/hetacc");

	for (int i = 0; i < 64; i++) {
		struct queue queue = queue_create(&other, 0);

		fill_ring(&queue, hold(&queue));
	}
	MUST(!close(other.fd));
}

int main(void)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {
		{ "nothing", idle },
		{ "run and cancel an endless kernel", endless_kernel },
		{ "allocate and free 128 MiB", large_buffer },
		{ "pin and unpin 64 MiB", large_pin },
		{ "load the longest program", longest_program },
		{ "submit 65,536 commands and close", many_commands },
	};
	pid_t probe;

	longest_ns = map_shared(sizeof(*longest_ns));
	probe = start_probe();
	client = client_open("/dev/hetacc");
	user_pages = memset(map_pages(BYTES / 2, PROT_READ | PROT_WRITE), 1,
			    BYTES / 2);

	for (size_t i = 0; i < COUNT(cases); i++) {
		__u64 least = UINT64_MAX;

		for (int run = 0; run < RUNS; run++) {
			*longest_ns = 0;
			cases[i].run();
			least = *longest_ns < least ? *longest_ns : least;
		}
		printf("%6llu us  %s\n", least / 1000, cases[i].name);
	}
	MUST(!kill(probe, SIGKILL));
	return child_status(probe) != -SIGKILL;
}
