/* SPDX-License-Identifier: MIT */
/*
 * Runs a statement on a core and its model on the host, each over its own copy of
 * four arrays d, a, b and c, and compares all four. So a stray write shows too.
 */
#ifndef BANG_CHECK_H
#define BANG_CHECK_H

#include <bang.h>

#include <algorithm>
#include <initializer_list>

static int failures;

#define EXPECT(...)                                                         \
	((__VA_ARGS__) ? 0 :                                                \
			 (printf("%s:%d: not so: %s\n", __FILE__, __LINE__, \
				 #__VA_ARGS__),                             \
			  failures++))

constexpr int ROOM = 1280;

template <typename T, int Size = ROOM>
struct arrays {
	T d[Size], a[Size], b[Size], c[Size];
};

/* Small values, so that sums are exact, with many ties and zeros. */
template <typename T>
static T sample()
{
	static uint32_t state;

	state = state * 1664525 + 1013904223;
	if (state >> 29 == 0)
		return T();
	return __is_integral(T) ? (T)((int)(state >> 8 & 31) - 12) :
				  (T)((float)((int)(state >> 8 & 63) - 32) / 4);
}

template <typename T, int Size, typename Work>
__mlu_global__ void on_core(arrays<T, Size> *memory, int n, Work work)
{
	__nram__ arrays<T, Size> tile;

	__memcpy(&tile, memory, sizeof(tile), GDRAM2NRAM);
	work(tile.d, tile.a, tile.b, tile.c, n);
	__memcpy(memory, &tile, sizeof(tile), NRAM2GDRAM);
}

template <typename T>
static bool agree(T got, T wanted, double tolerance)
{
	double x = (double)got, y = (double)wanted;

	return !memcmp(&got, &wanted, sizeof(T)) || x == y ||
	       (x != x && y != y) || fabs(x - y) <= tolerance * (fabs(y) + 0.1);
}

/* The part of a check that does not depend on the statement, compiled once. */
template <typename T, int Size>
__attribute__((noinline)) static void
compare(const char *what, const void *kernel, int n, double tolerance,
	void (*model)(T *, T *, T *, T *, int))
{
	static arrays<T, Size> wanted, got, *device;
	T *left = (T *)&got, *right = (T *)&wanted;
	char no_captures = 0;
	void *args[] = { &device, &n, &no_captures };

	if (!device)
		CNRT_CHECK(cnrtMalloc((void **)&device, sizeof(got)));
	std::generate_n(right, 4 * Size, sample<T>);
	CNRT_CHECK(cnrtMemcpy(device, right, sizeof(got), cnrtMemcpyHostToDev));
	CNRT_CHECK(cnrtInvokeKernel(kernel, { 1, 1, 1 }, cnrtFuncTypeBlock,
				    args, 0, nullptr));
	CNRT_CHECK(cnrtQueueSync(nullptr));
	CNRT_CHECK(cnrtMemcpy(left, device, sizeof(got), cnrtMemcpyDevToHost));
	model(wanted.d, wanted.a, wanted.b, wanted.c, n);

	for (int i = 0; i < 4 * Size; i++) {
		if (agree(left[i], right[i], tolerance))
			continue;
		printf("%s, with n = %d and %zu-byte elements: %c[%d] is %g, not %g\n",
		       what, n, sizeof(T), "dabc"[i / Size], i % Size,
		       (double)left[i], (double)right[i]);
		failures++;
		return;
	}
}

/* These use the T, Size and lengths that are in scope. */
#define BODY(...)                                            \
	[](T *d, T *a, T *b, T *c, int n) {                  \
		(void)d, (void)a, (void)b, (void)c, (void)n; \
		__VA_ARGS__;                                 \
	}
#define CHECK_NEAR(tolerance, statement, ...)                             \
	do {                                                              \
		auto work = BODY(statement);                              \
                                                                          \
		for (int length : lengths)                                \
			compare<T, Size>(                                 \
				#statement,                               \
				(void *)on_core<T, Size, decltype(work)>, \
				length, tolerance, BODY(__VA_ARGS__));    \
	} while (0)
#define CHECK(statement, ...) CHECK_NEAR(0, statement, __VA_ARGS__)

#define FOR(i, count) for (int i = 0; i < (count); i++)
#define EACH(...) \
	FOR(i, n) \
	d[i] = (T)(__VA_ARGS__)

constexpr int Size = ROOM;

#endif /* BANG_CHECK_H */
