/* SPDX-License-Identifier: MIT */
/*
 * What the host does by itself, for the BANG C and Ascend C benchmarks to compare
 * with. Build with -O3 -march=native -pthread -lopenblas.
 */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include <cblas.h>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include <hetacc.h>

/* The shortest of several runs after one to warm up, in seconds. */
template <typename Run>
static double best_seconds(Run run)
{
	using clock = std::chrono::steady_clock;
	std::chrono::duration<double> best(1e9);

	run();
	for (int round = 0; round < 10; round++) {
		const clock::time_point start = clock::now();

		run();
		if (clock::now() - start < best)
			best = clock::now() - start;
	}
	return best.count();
}

/* The host gets as many threads as the device has workers. */
static inline unsigned int baseline_threads()
{
	struct hetacc_device_info info;

	if (hetacc_device_get_info(0, &info)) {
		std::fprintf(stderr, "%s\n", hetacc_last_message());
		std::exit(1);
	}
	return info.workers;
}

static inline double time_host_add(float *z, const float *x, const float *y,
				   size_t count)
{
	const unsigned int threads = baseline_threads();
	const auto add_share = [=](unsigned int share) {
		const size_t end = count * (share + 1) / threads;

		for (size_t i = count * share / threads; i < end; i++)
			z[i] = x[i] + y[i];
	};

	return best_seconds([=] {
		std::vector<std::thread> others;

		for (unsigned int share = 1; share < threads; share++)
			others.emplace_back(add_share, share);
		add_share(0);
		for (std::thread &other : others)
			other.join();
	});
}

/* Its threads spin for a while afterwards, so time the device first. */
static inline double time_host_sgemm(float *c, const float *a, const float *b,
				     int side)
{
	openblas_set_num_threads(baseline_threads());
	std::printf("OpenBLAS uses its %s kernels on %u threads\n",
		    openblas_get_corename(), baseline_threads());
	return best_seconds([=] {
		cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side,
			    side, side, 1, a, side, b, side, 0, c, side);
	});
}

/* @work is in units of which @unit counts a thousand million a second. */
static inline void report(const char *name, double work, const char *unit,
			  double device_seconds, double host_seconds)
{
	std::printf("%-24s %7.1f %s, host %7.1f, ratio %.2f\n", name,
		    work / device_seconds / 1e9, unit,
		    work / host_seconds / 1e9, host_seconds / device_seconds);
}

#endif /* BENCH_BASELINE_H */
