/* SPDX-License-Identifier: MIT */
/* The kernel takes this by value, and its launcher by address. */
#include <stdint.h>

struct Plan {
	uint32_t each;
	float offset;
};
