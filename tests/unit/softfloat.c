// SPDX-License-Identifier: MIT
/* The integer floating point against the CPU's, in the four IEEE roundings. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

#include "kernels/softfloat.h"

static int failures;

static u64 random_bits(void)
{
	static u64 state = 1;

	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

/* Favours the exponents and digit patterns where rounding goes wrong. */
static u64 operand(int exponent_bits, int fraction_bits)
{
	u64 top = (1ull << exponent_bits) - 1, r = random_bits();
	u64 exponents[] = { 0,
			    1,
			    top,
			    top - 1,
			    top / 2,
			    top / 2 + r % 66,
			    top / 2 - r % 66,
			    r % top };
	u64 fractions[] = { 0, ~0ull, random_bits(), random_bits() << r % 53 };

	r = random_bits();
	return (r & 1) << (exponent_bits + fraction_bits) |
	       exponents[r >> 1 & 7] << fraction_bits |
	       (fractions[r >> 4 & 3] & ((1ull << fraction_bits) - 1));
}

static u64 bits_32(float x)
{
	u32 bits;

	memcpy(&bits, &x, sizeof(bits));
	return isnan(x) ? HETACC_NAN_F32 : bits;
}

static u64 bits_64(double x)
{
	u64 bits;

	memcpy(&bits, &x, sizeof(bits));
	return isnan(x) ? HETACC_NAN_F64 : bits;
}

static void expect(const char *what, u64 got, u64 want)
{
	if (got != want && failures++ < 20)
		printf("%s: %llx, not %llx\n", what, got, want);
}

#define EXPECT(got, want) expect(#got, got, want)

#define ARITHMETIC(type, real, bits, fma, sqrt)                              \
	do {                                                                 \
		volatile real x, y, z;                                       \
                                                                             \
		memcpy((void *)&x, &a, sizeof(x));                           \
		memcpy((void *)&y, &b, sizeof(y));                           \
		memcpy((void *)&z, &c, sizeof(z));                           \
		EXPECT(hetacc_soft_add(type, a, b, round), bits(x + y));     \
		EXPECT(hetacc_soft_mul(type, a, b, round), bits(x *y));      \
		EXPECT(hetacc_soft_div(type, a, b, round), bits(x / y));     \
		EXPECT(hetacc_soft_sqrt(type, a, round), bits(sqrt(x)));     \
		EXPECT(hetacc_soft_fma(type, a, b, c, round),                \
		       bits(fma(x, y, z)));                                  \
		EXPECT(hetacc_soft_convert(HETACC_TYPE_F32, type, a, round), \
		       bits_32(x));                                          \
		if (fabs(x) < 0x1p63)                                        \
			EXPECT(hetacc_soft_convert(HETACC_TYPE_S64, type, a, \
						   round),                   \
			       llrint(x));                                   \
	} while (0)

static void compare_with_cpu(enum hetacc_round round)
{
	u64 a = operand(8, 23), b = operand(8, 23), c = operand(8, 23);
	volatile s64 whole = (s64)random_bits() >> random_bits() % 64;

	ARITHMETIC(HETACC_TYPE_F32, float, bits_32, fmaf, sqrtf);
	a = operand(11, 52), b = operand(11, 52), c = operand(11, 52);
	ARITHMETIC(HETACC_TYPE_F64, double, bits_64, fma, sqrt);
	EXPECT(hetacc_soft_convert(HETACC_TYPE_F32, HETACC_TYPE_S64, whole,
				   round),
	       bits_32(whole));
	EXPECT(hetacc_soft_convert(HETACC_TYPE_F64, HETACC_TYPE_U32, whole,
				   round),
	       bits_64((u32)whole));
}

static u64 from_float(enum hetacc_type to, float x, enum hetacc_round round)
{
	return hetacc_soft_convert(to, HETACC_TYPE_F32, bits_32(x), round);
}

static void what_the_cpu_lacks(void)
{
	EXPECT(from_float(HETACC_TYPE_S32, -2.5f, HETACC_ROUND_NEAREST_AWAY),
	       (u32)-3);
	EXPECT(from_float(HETACC_TYPE_S32, -2.5f, HETACC_ROUND_NEAREST_UP),
	       (u32)-2);
	EXPECT(from_float(HETACC_TYPE_S32, 2.1f, HETACC_ROUND_AWAY), 3);
	EXPECT(from_float(HETACC_TYPE_S32, 2.1f, HETACC_ROUND_ODD), 3);
	EXPECT(from_float(HETACC_TYPE_S32, 3.9f, HETACC_ROUND_ODD), 3);
	EXPECT(from_float(HETACC_TYPE_S32, -3e10f, 0), 0x80000000);
	EXPECT(from_float(HETACC_TYPE_U32, 3e10f, 0), 0xffffffff);
	EXPECT(from_float(HETACC_TYPE_U64, -1, 0), 0);
	EXPECT(from_float(HETACC_TYPE_S32, NAN, 0), 0);
	EXPECT(from_float(HETACC_TYPE_F16, 1.f / 3, 0), 0x3555);
	EXPECT(from_float(HETACC_TYPE_F16, 65520, 0), 0x7c00);
	EXPECT(from_float(HETACC_TYPE_F16, 1e9f, HETACC_ROUND_ZERO), 0x7bff);
	EXPECT(from_float(HETACC_TYPE_F16, 1e-20f, HETACC_ROUND_UP), 1);
	EXPECT(from_float(HETACC_TYPE_BF16, 1.f / 3, 0), 0x3eab);
}

int main(void)
{
	static const int modes[] = { FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
				     FE_UPWARD };

	what_the_cpu_lacks();
	for (int round = 0; round < 4; round++) {
		fesetround(modes[round]);
		for (int i = 0; i < 100000; i++)
			compare_with_cpu(round);
	}
	return failures != 0;
}
