// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Every operation unpacks its operands, computes a result that is exact or
 * marked as inexact in its last bit, and rounds once as it packs.
 */
#include "softfloat.h"

typedef unsigned __int128 wide;

/* An integer type has no exponent, and its other bits count as its fraction. */
struct format {
	int exponent_bits;
	int fraction_bits;
	bool has_sign;
	u64 nan;
};

static const struct format formats[] = {
	[HETACC_TYPE_S32] = { 0, 31, true },
	[HETACC_TYPE_U32] = { 0, 32, false },
	[HETACC_TYPE_F32] = { 8, 23, true, HETACC_NAN_F32 },
	[HETACC_TYPE_F16] = { 5, 10, true, HETACC_NAN_F16 },
	[HETACC_TYPE_BF16] = { 8, 7, true, HETACC_NAN_F16 },
	[HETACC_TYPE_S64] = { 0, 63, true },
	[HETACC_TYPE_U64] = { 0, 64, false },
	[HETACC_TYPE_F64] = { 11, 52, true, HETACC_NAN_F64 },
};

enum kind {
	FINITE,
	INFINITE,
	NOT_A_NUMBER
};

/* If finite, digits * 2^exponent. */
struct number {
	wide digits;
	int exponent;
	bool negative;
	enum kind kind;
};

static const struct number not_a_number = { .kind = NOT_A_NUMBER };

static int width(const struct format *f)
{
	return f->has_sign + f->exponent_bits + f->fraction_bits;
}

static u64 ones(int count)
{
	return ~0ull >> (64 - count);
}

static int length(wide digits)
{
	if (digits >> 64)
		return 128 - __builtin_clzll(digits >> 64);
	return digits ? 64 - __builtin_clzll(digits) : 0;
}

static bool is_zero(struct number n)
{
	return n.kind == FINITE && !n.digits;
}

/* The exponent of a subnormal's last digit. */
static int least_exponent(const struct format *f)
{
	return 1 - (int)ones(f->exponent_bits - 1) - f->fraction_bits;
}

static struct number unpack(enum hetacc_type type, u64 bits)
{
	const struct format *f = &formats[type];
	struct number n = {
		.negative = f->has_sign && bits >> (width(f) - 1) & 1,
	};
	u64 field;

	if (!f->exponent_bits) {
		n.digits = (n.negative ? -bits : bits) & ones(width(f));
		return n;
	}
	field = bits >> f->fraction_bits & ones(f->exponent_bits);
	n.digits = bits & ones(f->fraction_bits);
	n.exponent = least_exponent(f);
	if (field == ones(f->exponent_bits)) {
		n.kind = n.digits ? NOT_A_NUMBER : INFINITE;
	} else if (field) {
		n.digits |= 1ull << f->fraction_bits;
		n.exponent += (int)field - 1;
	}
	return n;
}

/* Digits that fall off the right end leave a mark in the last bit. */
static wide shift_right(wide digits, int count)
{
	if (count <= 0)
		return digits << -count;
	if (count >= 128)
		return digits != 0;
	return digits >> count | (digits << (128 - count) != 0);
}

static struct number with_length(struct number n, int bits)
{
	int excess = length(n.digits) - bits;

	n.digits = shift_right(n.digits, excess);
	n.exponent += excess;
	return n;
}

/* The size of @n in units of 2^@exponent, which must need under 126 bits. */
static wide round_to(struct number n, int exponent, enum hetacc_round round)
{
	wide quarters = shift_right(n.digits, exponent - 2 - n.exponent);
	wide whole = quarters >> 2;
	u32 rest = quarters & 3;

	switch (round) {
	case HETACC_ROUND_EVEN:
		return whole + (rest + (whole & 1) > 2);
	case HETACC_ROUND_ZERO:
		return whole;
	case HETACC_ROUND_DOWN:
		return whole + (rest && n.negative);
	case HETACC_ROUND_UP:
		return whole + (rest && !n.negative);
	case HETACC_ROUND_NEAREST_AWAY:
		return whole + (rest >= 2);
	case HETACC_ROUND_AWAY:
		return whole + (rest != 0);
	case HETACC_ROUND_ODD:
		return whole | (rest != 0);
	default:
		return whole + (rest + !n.negative > 2);
	}
}

static bool overflows_to_infinity(enum hetacc_round round, bool negative)
{
	return round != HETACC_ROUND_ZERO && round != HETACC_ROUND_ODD &&
	       round != (negative ? HETACC_ROUND_UP : HETACC_ROUND_DOWN);
}

static u64 pack(enum hetacc_type type, struct number n, enum hetacc_round round)
{
	const struct format *f = &formats[type];
	u64 sign = (u64)n.negative << (width(f) - 1);
	u64 infinity = ones(f->exponent_bits) << f->fraction_bits;
	int least = least_exponent(f), last;
	wide bits;

	if (n.kind != FINITE)
		return n.kind == INFINITE ? sign | infinity : f->nan;
	if (!n.digits)
		return sign;

	last = n.exponent + length(n.digits) - 1 - f->fraction_bits;
	last = max_t(int, last, least);
	/* The leading digit, and a carry out of it, add to the exponent field. */
	bits = ((wide)(last - least) << f->fraction_bits) +
	       round_to(n, last, round);
	if (bits >= infinity)
		bits = infinity - !overflows_to_infinity(round, n.negative);
	return sign | (u64)bits;
}

static u64 pack_integer(const struct format *f, struct number n,
			enum hetacc_round round)
{
	wide most = ones(f->fraction_bits), size;

	if (n.negative)
		most = f->has_sign ? most + 1 : 0;
	if (n.kind == INFINITE || length(n.digits) + n.exponent > 64)
		size = most;
	else
		size = round_to(n, 0, round);
	if (size > most)
		size = most;
	return (u64)(n.negative ? -size : size) & ones(width(f));
}

static struct number product(struct number a, struct number b)
{
	struct number n = {
		.digits = (wide)(u64)a.digits * (u64)b.digits,
		.exponent = a.exponent + b.exponent,
		.negative = a.negative != b.negative,
		.kind = a.kind > b.kind ? a.kind : b.kind,
	};

	if (n.kind == INFINITE && (is_zero(a) || is_zero(b)))
		return not_a_number;
	return n;
}

static struct number sum(struct number a, struct number b,
			 enum hetacc_round round)
{
	bool subtract = a.negative != b.negative;

	if (a.kind == INFINITE && b.kind == INFINITE && subtract)
		return not_a_number;
	if (a.kind != FINITE || b.kind != FINITE)
		return a.kind > b.kind ? a : b;
	if (!a.digits != !b.digits)
		return a.digits ? a : b;

	/* Room for a carry above, and for a whole product below. */
	a = with_length(a, 126);
	b = with_length(b, 126);
	if (a.exponent < b.exponent ||
	    (a.exponent == b.exponent && a.digits < b.digits)) {
		struct number larger = b;

		b = a;
		a = larger;
	}
	b.digits = shift_right(b.digits, a.exponent - b.exponent);
	a.digits = subtract ? a.digits - b.digits : a.digits + b.digits;
	if (subtract && !a.digits)
		a.negative = round == HETACC_ROUND_DOWN;
	return a;
}

static struct number quotient(struct number a, struct number b, int bits)
{
	struct number n = { .negative = a.negative != b.negative };
	u64 rest, divisor, digits = 0;

	if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER ||
	    (a.kind == INFINITE && b.kind == INFINITE) ||
	    (is_zero(a) && is_zero(b)))
		return not_a_number;
	if (a.kind == INFINITE || is_zero(b))
		n.kind = INFINITE;
	if (n.kind == INFINITE || b.kind == INFINITE || is_zero(a))
		return n;

	a = with_length(a, 60);
	b = with_length(b, 60);
	rest = a.digits;
	divisor = b.digits;
	for (int i = 0; i < bits; i++) {
		u64 digit = rest >= divisor;

		digits = digits << 1 | digit;
		rest = (rest - (divisor & -digit)) << 1;
	}
	n.digits = digits | (rest != 0);
	n.exponent = a.exponent - b.exponent - (bits - 1);
	return n;
}

static struct number root(struct number n, int bits)
{
	u64 digits = 0, rest = 0;

	if (n.negative && !is_zero(n))
		return not_a_number;
	if (n.kind != FINITE || !n.digits)
		return n;

	n = with_length(n, 2 * bits);
	if (n.exponent & 1)
		n = with_length(n, 2 * bits - 1);
	for (int i = bits - 1; i >= 0; i--) {
		u64 trial = digits << 2 | 1, digit;

		rest = rest << 2 | (u64)(n.digits >> 2 * i & 3);
		digit = rest >= trial;
		rest -= trial & -digit;
		digits = digits << 1 | digit;
	}
	n.digits = digits | (rest != 0);
	n.exponent /= 2;
	return n;
}

/* The digits that a quotient or root needs to round right. */
static int precision(enum hetacc_type type)
{
	return formats[type].fraction_bits + 5;
}

u64 hetacc_soft_add(enum hetacc_type type, u64 a, u64 b,
		    enum hetacc_round round)
{
	return pack(type, sum(unpack(type, a), unpack(type, b), round), round);
}

u64 hetacc_soft_mul(enum hetacc_type type, u64 a, u64 b,
		    enum hetacc_round round)
{
	return pack(type, product(unpack(type, a), unpack(type, b)), round);
}

u64 hetacc_soft_fma(enum hetacc_type type, u64 a, u64 b, u64 c,
		    enum hetacc_round round)
{
	struct number n = product(unpack(type, a), unpack(type, b));

	return pack(type, sum(n, unpack(type, c), round), round);
}

u64 hetacc_soft_div(enum hetacc_type type, u64 a, u64 b,
		    enum hetacc_round round)
{
	return pack(type,
		    quotient(unpack(type, a), unpack(type, b), precision(type)),
		    round);
}

u64 hetacc_soft_sqrt(enum hetacc_type type, u64 a, enum hetacc_round round)
{
	return pack(type, root(unpack(type, a), precision(type)), round);
}

u64 hetacc_soft_convert(enum hetacc_type to, enum hetacc_type from, u64 a,
			enum hetacc_round round)
{
	const struct format *f = &formats[to];
	struct number n = unpack(from, a);

	if (f->exponent_bits)
		return pack(to, n, round);
	if (n.kind != NOT_A_NUMBER)
		return pack_integer(f, n, round);
	if (width(f) == 64 || from == HETACC_TYPE_F64)
		return 1ull << (width(f) - 1);
	return 0;
}

/*
 * Multiplies by 2/pi. Its bits that would give whole turns are skipped, and the
 * next 96 are enough for the float that comes closest to a multiple of pi/2.
 */
u64 hetacc_soft_turns(u32 angle)
{
	static const u32 two_over_pi[] = { 0,	       0xa2f9836e, 0x4e441529,
					   0xfc2757d1, 0xf534ddc0, 0xdb629599,
					   0x3c439041, 0xfe5163ab };
	struct number n = unpack(HETACC_TYPE_F32, angle);
	u32 skip = hetacc_nospec(n.exponent + 30, 160);
	wide bits = 0;

	for (u32 i = 0; i < 4; i++)
		bits = bits << 32 | two_over_pi[skip / 32 + i];
	return (bits << skip % 32 >> 32) * (u64)n.digits >> 32;
}
