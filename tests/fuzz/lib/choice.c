// SPDX-License-Identifier: MIT
/* Reads the fuzzer's input as a series of choices. */
#include "fuzz.h"

static const u8 *first, *next, *end;

void choices_begin(const u8 *data, size_t bytes)
{
	first = data;
	next = data;
	end = data + bytes;
}

bool choices_left(void)
{
	return next < end;
}

bool choices_hold(const void *data, size_t bytes)
{
	return memmem(first, end - first, data, bytes);
}

u64 choose_bytes(int count)
{
	u64 value = 0;

	for (int i = 0; i < count && next < end; i++)
		value |= (u64)*next++ << 8 * i;
	return value;
}

u32 choose(u32 count)
{
	return choose_bytes(count > 256 ? 3 : 1) % count;
}

u64 choose_number(void)
{
	u64 value;

	switch (choose(8)) {
	case 0:
		return choose(9);
	case 1:
		return -(u64)choose(70);
	case 2:
		value = 1ull << choose(64);
		return value + choose(5) - 2;
	case 3:
		return CHOOSE(u64, 0x7fffff00, 0x7fffffff, 0x80000000,
			      0xffffff80, 0xffffffff, 0x7fffffffffffffff,
			      1ull << 63);
	case 4: /* halves, floats and doubles */
		return CHOOSE(u64, 0x3c00, 0x7bff, 0x7c00, 0x7e00, 0x3f000000,
			      0x3f800000, 0xbfc00000, 0x4b000001, 0x4f000000,
			      0x00800000, 0x7f7fffff, 0x7f800000, 0xff800000,
			      0x7fa00000, 0x3ff0000000000000,
			      0x43e0000000000000, 0x7fefffffffffffff,
			      0x7ff0000000000000, 0xfff4000000000000);
	case 5:
		return choose(256);
	case 6:
		return choose_bytes(4);
	default:
		return choose_bytes(8);
	}
}
