// SPDX-License-Identifier: MIT
/* The standard headers beside CUDA's, and managed variables. */
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstring>
#include <cuComplex.h>
#include <limits>
#include <math_constants.h>
#include <type_traits>

#include "device_test.h"

using namespace std;

extern "C" {
__managed__ int counter = 40;
}
__device__ __managed__ double results[16];

static_assert(alignof(float2) == 8 && alignof(char4) == 4, "as on a card");
static_assert(sizeof(int3) == 12 && alignof(double4) == 16, "as on a card");

template <class T>
__host__ __device__ void compute(T x, int n, double *out)
{
	static_assert(is_same<decltype(std::sin(x)), T>(), "not promoted");
	static_assert(is_same<decltype(rsqrt(x)), T>(), "not promoted");
	static_assert(is_same<decltype(min(x, x)), T>(), "CUDA's, by value");
	complex<T> z(x, -2), w = exp(z) * z / complex<T>(1, x);
	cuDoubleComplex c = make_cuDoubleComplex(x, n);
	array<T, 2> pair = { x, 1 }, copy;
	int exponent;
	T whole;

	memcpy(&copy, &pair, sizeof(pair));
	*out++ = std::sin(x) + cos(x) + std::tanh(x) + std::atan2(x, 2) +
		 sqrt(n);
	*out++ = std::pow(x, n) + pow(2, n) + pow(x, 2) + std::cbrt(x);
	*out++ = std::abs(-x) + abs(-x) + abs(-n) + std::abs(-5l * n) + fabs(x);
	*out++ = std::min(n, 2) + max(n, 7u) + min(x, 1.0) + std::max({ 1, n });
	*out++ = std::frexp(x, &exponent) + std::modf(x, &whole);
	*out++ = exponent + whole + std::ldexp(x, n) + std::lround(x);
	*out++ = std::isnan(x) + 2 * isfinite(x) + 4 * std::signbit(-x) +
		 8 * isinf(x * numeric_limits<T>::infinity());
	*out++ = w.real() + abs(w) + arg(w) + sqrt(z).imag();
	*out++ = cuCabs(cuCdiv(cuCmul(c, c), cuConj(c))) + CUDART_PI_F;
	*out++ = rsqrt(x) + sinpi(x) + cospi(x) + normcdf(x) + erfinv(1 / x);
	*out++ = copy[0] + std::fmod(x, 0.75) + std::hypot(x, x) + rcbrt(x);
}

template <class T>
__global__ void on_device(T x, int n)
{
	uint3 index = threadIdx;
	dim3 size = blockDim;

	assert(index.x == 0 && size.y == 1 && warpSize == 32);
	compute(x, n, results);
	counter++;
}

template <class T>
static void check(void)
{
	double want[16] = {};

	on_device<<<1, 1>>>((T)1.625, 3);
	finish();
	compute((T)1.625, 3, want);
	for (int i = 0; i < 16; i++)
		REQUIRE(fabs(results[i] - want[i]) <=
			16 * numeric_limits<T>::epsilon() * fabs(want[i]));
}

int main(void)
{
	REQUIRE(counter == 40);
	counter += 10;
	check<float>();
	check<double>();
	REQUIRE(counter == 52);
}
