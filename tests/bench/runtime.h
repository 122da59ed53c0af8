/* SPDX-License-Identifier: MIT */
/*
 * The measurements that runtime.cu and runtime_opencl.c both make, so that they
 * make them alike. Each defines the two functions declared here.
 */
#ifndef BENCH_RUNTIME_H
#define BENCH_RUNTIME_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REQUIRE(call) require((int)(call), #call)

#define ROUNDS 5
#define WAITED_LAUNCHES 2000
#define QUEUED_LAUNCHES 100000

/* Queues a kernel of one thread that does nothing. */
static void launch_empty(void);
static void finish(void);

static void require(int status, const char *call)
{
	if (status) {
		fprintf(stderr, "%s gave %d\n", call, status);
		exit(1);
	}
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The shortest of ROUNDS runs after one to warm up, in seconds. */
static double best_of(void (*run)(void))
{
	double best = 1e9;

	run();
	for (int i = 0; i < ROUNDS; i++) {
		double start = now(), took;

		run();
		took = now() - start;
		best = took < best ? took : best;
	}
	return best;
}

static void launch_and_wait(void)
{
	for (int i = 0; i < WAITED_LAUNCHES; i++) {
		launch_empty();
		finish();
	}
}

static void launch_many(void)
{
	for (int i = 0; i < QUEUED_LAUNCHES; i++)
		launch_empty();
	finish();
}

static void measure_launches(void)
{
	printf("launch_wait_us %.3f\n",
	       best_of(launch_and_wait) / WAITED_LAUNCHES * 1e6);
	printf("queued_launches_ms %.2f\n", best_of(launch_many) * 1e3);
}

#endif /* BENCH_RUNTIME_H */
