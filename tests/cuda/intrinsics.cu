// SPDX-License-Identifier: MIT
/*
 * Intrinsics whose results are exactly defined, over edges and random bits.
 * The expected output was recorded on an NVIDIA H200.
 */
#include "device_test.h"

#define COUNT 256

/* clang-format off */
#define MODES(X, name, args) \
	X(name##_rn args) X(name##_rz args) X(name##_ru args) X(name##_rd args)
#define LANES(X, name, args) X(name##2 args) X(name##4 args)
#define ORDER(X, name) \
	LANES(X, __vcmp##name##s, (a, b)) LANES(X, __vcmp##name##u, (a, b)) \
	LANES(X, __vset##name##s, (a, b)) LANES(X, __vset##name##u, (a, b))
#define CASES(X) \
	X(__popc(a)) X(__popcll(p)) X(__clz(a)) X(__clzll(p)) X(__ffs(a)) \
	X(__ffsll(p)) X(__brev(a)) X(__brevll(p)) X(__byte_perm(a, b, c)) \
	X(__fns(a, b % 32, (int)c % 9)) X(__mul24(a, b)) X(__umul24(a, b)) \
	X(__mulhi(a, b)) X(__umulhi(a, b)) X(__mul64hi(p, q)) X(__umul64hi(p, q)) \
	X(__sad(a, b, c)) X(__usad(a, b, c)) X(__hadd((int)a, (int)b)) \
	X(__rhadd(a, b)) X(__uhadd(a, b)) X(__urhadd(a, b)) \
	X(__funnelshift_l(a, b, c % 70)) X(__funnelshift_lc(a, b, c % 70)) \
	X(__funnelshift_r(a, b, c % 70)) X(__funnelshift_rc(a, b, c % 70)) \
	X(__dp4a(a, b, c)) X(__dp4a((int)a, (int)b, (int)c)) X(__dp2a_lo(a, b, c)) \
	X(__dp2a_hi((int)a, (int)b, (int)c)) \
	X(min((int)a, b)) X(max((int)a, (int)b)) X(max(f, x)) X(llmin(p, q)) \
	X(abs((int)a)) X(llabs((long long)p)) \
	LANES(X, __vabs, (a)) LANES(X, __vabsss, (a)) LANES(X, __vneg, (a)) \
	LANES(X, __vnegss, (a)) LANES(X, __vadd, (a, b)) LANES(X, __vaddss, (a, b)) \
	LANES(X, __vaddus, (a, b)) LANES(X, __vsub, (a, b)) \
	LANES(X, __vsubss, (a, b)) LANES(X, __vsubus, (a, b)) \
	LANES(X, __vabsdiffs, (a, b)) LANES(X, __vabsdiffu, (a, b)) \
	LANES(X, __vavgs, (a, b)) LANES(X, __vavgu, (a, b)) LANES(X, __vhaddu, (a, b)) \
	LANES(X, __vmins, (a, b)) LANES(X, __vminu, (a, b)) LANES(X, __vmaxs, (a, b)) \
	LANES(X, __vmaxu, (a, b)) LANES(X, __vsads, (a, b)) LANES(X, __vsadu, (a, b)) \
	LANES(X, __vcmpeq, (a, b)) LANES(X, __vsetne, (a, b)) \
	ORDER(X, lt) ORDER(X, le) ORDER(X, gt) ORDER(X, ge) \
	MODES(X, __fadd, (f, g)) MODES(X, __fsub, (f, g)) MODES(X, __fmul, (f, g)) \
	MODES(X, __fdiv, (f, g)) MODES(X, __fmaf, (f, g, f)) MODES(X, __frcp, (f)) \
	MODES(X, __fsqrt, (f)) MODES(X, __dadd, (x, y)) MODES(X, __dsub, (x, y)) \
	MODES(X, __dmul, (x, y)) MODES(X, __ddiv, (x, y)) MODES(X, __fma, (x, y, x)) \
	MODES(X, __drcp, (x)) MODES(X, __dsqrt, (x)) \
	MODES(X, __float2int, (f)) MODES(X, __float2uint, (f)) \
	MODES(X, __float2ll, (f)) MODES(X, __float2ull, (f)) \
	MODES(X, __double2int, (x)) MODES(X, __double2uint, (x)) \
	MODES(X, __double2ll, (x)) MODES(X, __double2ull, (x)) \
	MODES(X, __double2float, (x)) MODES(X, __int2float, (a)) \
	MODES(X, __uint2float, (a)) MODES(X, __ll2float, (p)) \
	MODES(X, __ull2float, (p)) MODES(X, __ll2double, (p)) \
	MODES(X, __ull2double, (p)) \
	X(__saturatef(f)) X(__frsqrt_rn(f)) X(__double2hiint(x)) \
	X(__hiloint2double(a, b)) X(lrintf(f)) X(llrint(x)) X(lroundf(f)) \
	X(llround(x)) X(fminf(f, g)) X(fmax(x, y)) X(!!isinf(f)) X(!!signbit(x))
/* clang-format on */

struct operands {
	unsigned long long p, q;
	unsigned a, b, c;
	float f, g;
	double x, y;
};

/* NaNs may differ in their payloads. */
template <class T>
__device__ uint64_t bits(T value)
{
	uint64_t raw = 0;

	memcpy(&raw, &value, sizeof(value));
	return value == value ? raw : ~0ull;
}

__global__ void evaluate(const operands *in, uint64_t *out)
{
	const auto [p, q, a, b, c, f, g, x, y] = in[threadIdx.x];

	out += threadIdx.x;
#define STORE(call) *out = bits(call), out += COUNT;
	CASES(STORE)
}

/* Most bytes are at an edge, so that lanes of every width are. */
static uint64_t integer(void)
{
	static const uint8_t edges[] = { 0, 0, 0xff, 0xff, 0x80, 0x7f, 1 };
	uint64_t value = 0;

	for (int i = 0; i < 8; i++) {
		uint64_t choice = random_bits();

		value = value << 8 |
			(choice % 10 < 7 ? edges[choice % 10] : choice >> 56);
	}
	return value;
}

static double number(int edge)
{
	static const double edges[] = { 0.0,	-0.0,	  1,	     -2.5,
					0x1p31, INFINITY, -INFINITY, NAN,
					3e38,	1e-44,	  1e308,     1e-320 };
	uint64_t choice = random_bits();

	if (edge < 12)
		return edges[edge];
	return ldexp((double)(int64_t)random_bits(), (int)(choice % 80) - 70);
}

int main(void)
{
#define NAME(call) #call,
	static const char *const names[] = { CASES(NAME) };
	const size_t rows = sizeof(names) / sizeof(*names);
	operands *in = common<operands>(COUNT);
	uint64_t *out = common<uint64_t>(rows * COUNT);

	for (int i = 0; i < COUNT; i++) {
		double x = number(i < 144 ? i % 12 : i), y = number(i / 12);

		in[i] = { integer(),
			  integer(),
			  (unsigned)integer(),
			  (unsigned)integer(),
			  (unsigned)random_bits(),
			  (float)x,
			  (float)y,
			  x,
			  y };
	}
	in[0].p = in[0].a = 0;
	in[1].a = 1u << 31;
	evaluate<<<1, COUNT>>>(in, out);
	finish();
	for (size_t row = 0; row < rows; row++)
		print_digest(names[row], out + row * COUNT, COUNT);
}
