/* SPDX-License-Identifier: MIT */
/*
 * What the Ascend C tests share. Most run an operation on an image of UB, run a
 * plain model on a copy of it, and compare the whole of both, so that a stray
 * write shows up as surely as a wrong value.
 */
#ifndef TESTS_ASCEND_CHECK_H
#define TESTS_ASCEND_CHECK_H

#include <initializer_list>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

static int failures;

#define CHECK(condition) check(condition, #condition, __LINE__)
#define MUST(call) must(call, #call)

static inline void check(bool holds, const char *what, int line)
{
	if (!holds)
		fprintf(stderr, "line %d: %s does not hold\n", line, what);
	failures += !holds;
}

static inline void must(aclError code, const char *call)
{
	if (code == ACL_SUCCESS)
		return;
	fprintf(stderr, "%s: error %d: %s\n", call, code, aclGetRecentErrMsg());
	exit(1);
}

static inline uint32_t random_bits()
{
	static uint64_t seed = 1;

	seed = seed * 6364136223846793005ull + 1442695040888963407ull;
	return seed >> 32;
}

/* Eighths from -8 to 8, so that most sums and products are exact. */
template <typename T>
static T random_number()
{
	if (std::is_integral_v<T>)
		return (T)random_bits();
	return (T)(((int)(random_bits() % 129) - 64) / 8.0f);
}

/* Memory that both sides can reach, filled with random numbers. */
template <typename T>
struct Array {
	T *data;
	size_t size;

	explicit Array(size_t size) : size(size)
	{
		MUST(aclrtMallocHost((void **)&data, size * sizeof(T)));
		for (size_t i = 0; i < size; i++)
			data[i] = random_number<T>();
	}

	Array(const Array &other) : size(other.size)
	{
		MUST(aclrtMallocHost((void **)&data, size * sizeof(T)));
		memcpy(data, other.data, size * sizeof(T));
	}

	~Array()
	{
		MUST(aclrtFreeHost(data));
	}

	T &operator[](size_t index) const
	{
		return data[index];
	}
};

/* With no tolerance the bits must be the same, unless both are NaNs. */
template <typename T>
static void expect_equal(const char *name, const Array<T> &got,
			 const Array<T> &want, double tolerance = 0)
{
	if (!memcmp(got.data, want.data, got.size * sizeof(T)))
		return;
	for (size_t i = 0; i < got.size; i++) {
		const double x = (float)got[i], y = (float)want[i];

		if (!memcmp(&got[i], &want[i], sizeof(T)) ||
		    (x != x && y != y) ||
		    (tolerance && fabs(x - y) <= tolerance * fmax(fabs(y), 1)))
			continue;
		fprintf(stderr,
			"%s, %zu-byte type: element %zu is %.9g, not %.9g\n",
			name, sizeof(T), i, x, y);
		failures++;
		return;
	}
}

template <typename T>
__aicore__ inline GlobalTensor<T> global(T *data)
{
	GlobalTensor<T> tensor;

	tensor.SetGlobalBuffer(data);
	return tensor;
}

template <typename Work>
__global__ __aicore__ void on_cores(Work work)
{
	work();
}

template <typename Work>
static aclError try_on_cores(uint32_t cores, Work work)
{
	on_cores<<<cores, nullptr, nullptr>>>(work);
	return aclrtSynchronizeStream(nullptr);
}

/* An image has four parts of this many elements: a result and three sources. */
constexpr uint32_t PART = 1024, X = PART, Y = 2 * PART, Z = 3 * PART;

template <typename T>
struct Image : Array<T> {
	Image() : Array<T>(4 * PART)
	{
	}

	/* @work takes the image as a LocalTensor, and @model as a pointer. */
	template <typename Work, typename Model>
	void test(const char *name, Work work, Model model,
		  double tolerance = 0) const
	{
		const Array<T> got = *this, want = *this;
		T *data = got.data;

		must(try_on_cores(1,
				  [=] {
					  TPipe pipe;
					  TBuf<> buffer;

					  pipe.InitBuffer(buffer,
							  4 * PART * sizeof(T));
					  LocalTensor<T> ub = buffer.Get<T>();

					  DataCopy(ub, global(data), 4 * PART);
					  work(ub);
					  DataCopy(global(data), ub, 4 * PART);
				  }),
		     name);
		model(want.data);
		expect_equal(name, got, want, tolerance);
	}
};

/* A mask and strides, for dst and two sources. */
struct Shape {
	uint64_t mask[2];
	uint8_t repeats, block[3], repeat[3];

	bool has(uint32_t lane) const
	{
		return mask[lane / 64] >> lane % 64 & 1;
	}

	/* The index of a lane in an operand whose elements have @size bytes. */
	uint32_t at(int operand, uint32_t time, uint32_t lane,
		    uint32_t size) const
	{
		const uint32_t each = 32 / size;

		return (time * repeat[operand] + lane / each * block[operand]) *
			       each +
		       lane % each;
	}

	template <typename Visit>
	void each_lane(uint32_t size, Visit visit) const
	{
		for (uint32_t time = 0; time < repeats; time++)
			for (uint32_t lane = 0; lane < 256 / size; lane++)
				if (has(lane))
					visit(time, lane);
	}

	__aicore__ BinaryRepeatParams binary() const
	{
		return { block[0],  block[1],  block[2],
			 repeat[0], repeat[1], repeat[2] };
	}

	__aicore__ UnaryRepeatParams unary() const
	{
		return { block[0], block[1], repeat[0], repeat[1] };
	}
};

constexpr uint64_t ALL = ~0ull;

static const Shape SHAPES[] = {
	{ { ALL, ALL }, 3, { 1, 1, 1 }, { 8, 8, 8 } },
	{ { 0x1fffff, 0 }, 4, { 1, 1, 1 }, { 3, 5, 0 } },
	{ { 0x7ffffffffff, 0 }, 2, { 2, 3, 0 }, { 16, 1, 1 } },
	{ { 0xf0f3000c00ff5a02, 0x80000000ffff0001 },
	  3,
	  { 1, 1, 1 },
	  { 9, 8, 2 } },
	{ { 0x0123456789abcdef, 0x00000000000ff000 },
	  2,
	  { 3, 0, 2 },
	  { 1, 4, 16 } },
};

#endif /* TESTS_ASCEND_CHECK_H */
