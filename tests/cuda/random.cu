// SPDX-License-Identifier: MIT
/* cuRAND's device API. The expected output was recorded on an NVIDIA H200. */
#include <curand.h>
#include <curand_kernel.h>

#include "device_test.h"

#define COUNT 32

/* A card's normals come from approximate sines, so few digits are compared. */
/* clang-format off */
#define CASES(X) \
	X(curand(&s)) X(curand_uniform(&s) * 0x1p40) \
	X(curand_uniform_double(&s) * 0x1p60) \
	X((skipahead(1001ull, &s), curand(&s))) \
	X((skipahead_sequence(3ull, &s), curand(&s))) \
	X(curand_normal(&s) * 100) X(curand_normal(&s) * 100) \
	X(curand_normal2(&s).y * 100) X(curand_log_normal(&s, 1, 0.5f) * 10) \
	X(curand_normal_double(&s) * 1e9) X(curand_normal_double(&s) * 1e9) \
	X(curand(&s))
/* clang-format on */

template <class State>
__global__ void draw(uint64_t *out)
{
	State s;

	curand_init(0x500000004d2 + threadIdx.x % 2, threadIdx.x * 3,
		    threadIdx.x % 7, &s);
	out += threadIdx.x;
#define STORE(call) *out = (long long)(call), out += COUNT;
	CASES(STORE)
}

template <class State>
static void check(void)
{
#define NAME(call) #call,
	static const char *const names[] = { CASES(NAME) };
	const size_t rows = sizeof(names) / sizeof(*names);
	uint64_t *out = common<uint64_t>(rows * COUNT);

	draw<State><<<1, COUNT>>>(out);
	finish();
	for (size_t row = 0; row < rows; row++)
		print_digest(names[row], out + row * COUNT, COUNT);
}

int main(void)
{
	check<curandState>();
	check<curandStatePhilox4_32_10_t>();
}
