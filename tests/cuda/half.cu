// SPDX-License-Identifier: MIT
/*
 * half and bfloat16: the device gives what an NVIDIA H200 gave, which is the
 * expected output, and the host gives the same where it has the function.
 */
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "device_test.h"

#define COUNT 256

/* clang-format off */
#define MODES(X, name, arg) \
	X(name##_rn(arg)) X(name##_rz(arg)) X(name##_ru(arg)) X(name##_rd(arg))
#define ANYWHERE(X, H) \
	X(__##H##2float(a)) X(__float2##H(f)) X(__double2##H(x)) \
	MODES(X, __float2##H, f) X(__##H##2int_rz(a)) X(__##H##2ull_rz(a)) \
	X(__##H##2short_rz(a)) X(__##H##2uchar_rz(a)) X(__ll2##H##_rn(n)) \
	X(__int2##H##_rn((int)n)) X(__floats2##H##2_rn(f, -f)) \
	X(__high2float(u)) X(a + b) X(a - b) X(a * b) X(-a) X(__habs(a)) \
	X(__hadd_rn(__hmul_rn(a, b), c)) X(__hadd_sat(a, b)) X(__hmul_sat(a, b)) \
	X(__hmin(a, b)) X(__hmax(a, b)) X(__hmin_nan(a, b)) X(__hmax_nan(a, b)) \
	X(__hisinf(a)) X(__hisnan(a)) X(a == b) X(a != b) X(a < b) X(a >= b) \
	X(__hne(a, b)) X(__hleu(a, b)) X(u + v) X(u * v) X(u != v) X(u == v) \
	X(__hgt2(u, v)) X(__hbltu2(u, v)) X(__hle2_mask(u, v)) X(__hisnan2(u)) \
	X(__lowhigh2highlow(u)) X(__highs2##H##2(u, v)) X(__low2##H##2(v))
#define ON_DEVICE(X, H) \
	X(a / b) X(__hfma(a, b, c)) X(__hfma_sat(a, b, c)) X(__hfma_relu(a, b, c)) \
	X(__hfma2(u, v, u)) X(__hcmadd(u, v, u)) X(hceil(a)) X(hfloor(a)) \
	X(hrint(a)) X(h2trunc(u)) X(hsqrt(a)) X(hrcp(a)) X(hexp(a)) X(hlog(a)) \
	MODES(X, __##H##2int, a) MODES(X, __##H##2ushort, a) MODES(X, __##H##2ll, a) \
	MODES(X, __int2##H, (int)n) MODES(X, __ull2##H, n) \
	X(__shfl_xor_sync(~0u, a, 1)) X(__shfl_down_sync(~0u, u, 3))
/* clang-format on */

struct operands {
	unsigned short a, b, c;
	float f;
	double x;
	long long n;
};

/* NaNs may differ in their payloads. */
template <class T>
__host__ __device__ uint64_t bits(T value)
{
	uint64_t raw = 0;

	memcpy(&raw, &value, sizeof(value));
	return value == value ? raw : 0xffff;
}

#define PAIR_BITS(T)                                      \
	__host__ __device__ uint64_t bits(T pair)         \
	{                                                 \
		return bits(pair.x) << 16 | bits(pair.y); \
	}
PAIR_BITS(half2)
PAIR_BITS(nv_bfloat162)

#define STORE(call) *out = bits(call), out += COUNT;
#define NAME(call) #call,
#define UNPACK(H, in)                                                    \
	const auto a = __ushort_as_##H(in.a), b = __ushort_as_##H(in.b); \
	const auto c = __ushort_as_##H(in.c);                            \
	const auto u = __halves2##H##2(a, b), v = __halves2##H##2(b, c); \
	const float f = in.f;                                            \
	const double x = in.x;                                           \
	const long long n = in.n;
#define FORMAT(H)                                                           \
	static const char *const H##_names[] = { ANYWHERE(NAME, H)          \
							 ON_DEVICE(NAME, H) \
								 NULL };    \
	static size_t H##_on_host(operands in, uint64_t *out)               \
	{                                                                   \
		const uint64_t *start = out;                                \
		UNPACK(H, in)                                               \
		ANYWHERE(STORE, H)                                          \
		return (out - start) / COUNT;                               \
	}                                                                   \
	__global__ void H##_on_device(const operands *in, uint64_t *out)    \
	{                                                                   \
		out += threadIdx.x;                                         \
		UNPACK(H, in[threadIdx.x])                                  \
		ANYWHERE(STORE, H)                                          \
		ON_DEVICE(STORE, H)                                         \
	}
FORMAT(half)
FORMAT(bfloat16)

static void check(const char *const *names, unsigned short one,
		  unsigned short infinity,
		  size_t (*on_host)(operands, uint64_t *),
		  void (*on_device)(const operands *, uint64_t *))
{
	const int edges[] = { 0,
			      0x8000,
			      1,
			      one,
			      infinity,
			      infinity | 0x8000,
			      infinity - 1,
			      0x7fff };
	const double wide[] = { 0,	    -0.0,
				65519.9,    65520,
				-1e39,	    0x1p-25,
				NAN,	    1 + 0x1p-11 + 0x1p-40,
				1 + 0x1p-8, 0x1.8p-134 };
	operands *in = common<operands>(COUNT);
	uint64_t *device = common<uint64_t>(128 * COUNT);
	uint64_t *host = common<uint64_t>(128 * COUNT);
	auto near = [&] {
		return (one ^ random_bits() % 0x800) + (random_bits() & 0x8400);
	};
	size_t host_rows = 0;

	for (int i = 0; i < COUNT; i++) {
		in[i].a = i < 64 ? edges[i % 8] :
			  i % 2	 ? random_bits() :
				   near();
		in[i].b = i < 64 ? edges[i / 8] :
			  i % 4	 ? near() :
				   random_bits();
		in[i].c = near();
		in[i].n = (long long)random_bits() >> i % 64;
		in[i].x = i < 10 ? wide[i] : ldexp((double)in[i].n, -i % 50);
		in[i].f = (float)in[i].x;
		host_rows = on_host(in[i], host + i);
	}
	on_device<<<1, COUNT>>>(in, device);
	finish();
	for (size_t row = 0; names[row]; row++) {
		size_t at = row * COUNT;

		print_digest(names[row], device + at, COUNT);
		if (row < host_rows &&
		    memcmp(host + at, device + at, 8 * COUNT))
			print_digest("on the host instead", host + at, COUNT);
	}
}

__global__ void accumulate(half *halves, nv_bfloat162 *pair)
{
	atomicAdd(halves + threadIdx.x % 2, (half)0.5f);
	atomicAdd(pair, __floats2bfloat162_rn(1, -2));
}

int main(void)
{
	half *halves = common<half>(2);
	nv_bfloat162 *pair = common<nv_bfloat162>(1);

	check(half_names, 0x3c00, 0x7c00, half_on_host, half_on_device);
	check(bfloat16_names, 0x3f80, 0x7f80, bfloat16_on_host,
	      bfloat16_on_device);
	accumulate<<<2, 41>>>(halves, pair);
	finish();
	REQUIRE((float)halves[0] == 21 && (float)halves[1] == 20);
	REQUIRE((float)pair->x == 82 && (float)pair->y == -164);
}
