/* SPDX-License-Identifier: MIT */
/*
 * Where a filter's rows are in WRAM.
 *
 * A card's WRAM is banked into lanes. Programs fill it by a flat copy, which deals
 * equal slices to the lanes, or by a copy whose stride is the size of a lane. Here
 * WRAM is plain memory, and each core remembers which of the two it last used.
 */
#ifndef HETACC_BANG_WRAM_H
#define HETACC_BANG_WRAM_H

#include "operands.h"

namespace hetacc
{
namespace bang
{

constexpr uint32_t wram_bytes = __MLU_WRAM_SIZE__ * 1024;

/**
 * struct wram_state - the latest copy to WRAM
 * @first: its address, or 0
 * @end: for a flat copy, the address after it; else @first
 * @lanes: for a copy lane by lane, how many there are; else 0
 * @lost: a filter that a card would still hold and this memory does not, or 0
 */
struct wram_state {
	uint32_t first, end, lanes, lost;
};

HETACC_BANG_INLINE wram_state &wram()
{
	static __attribute__((shared)) wram_state state;

	return state;
}

/* hetcc starts each kernel with this, in a file that declares any WRAM. */
HETACC_BANG_INLINE void forget_wram()
{
	wram() = wram_state();
}

HETACC_BANG_INLINE uint32_t lanes_of_stride(int stride)
{
	return stride == wram_bytes / 64 ? 64 :
	       stride == wram_bytes / 16 ? 16 :
					   0;
}

/* @flat_bytes is 0 for a strided copy. */
HETACC_BANG_INLINE void note_wram_copy(const void *dst, uint32_t flat_bytes,
				       uint32_t lanes)
{
	uint32_t first = (uint64_t)dst;
	wram_state &state = wram();

	if (first % 8)
		fail("an address in WRAM must be a multiple of 8");
	if (first == state.lost)
		state.lost = 0;
	if (state.first && first != state.first &&
	    (lanes != state.lanes ||
	     (first > state.first && first < state.end)))
		state.lost = state.first;
	state.first = first;
	state.end = first + flat_bytes;
	state.lanes = lanes;
}

/*
 * Each group of 64 rows goes to the lanes in runs of @run. Row 64 g + run l + r
 * is at l * @pitch + (run g + r) * the size of a row.
 */
struct filter_layout {
	uint32_t run, pitch;
};

HETACC_BANG_INLINE filter_layout flat_layout(uint32_t rows, uint32_t row_bytes)
{
	uint32_t run = HETACC_BANG_FILTER_ROWS / HETACC_BANG_WRAM_LANES;
	uint32_t groups =
		(rows + HETACC_BANG_FILTER_ROWS - 1) / HETACC_BANG_FILTER_ROWS;

	return { run, groups * run * row_bytes };
}

HETACC_BANG_INLINE filter_layout layout_in_wram(const void *filter,
						uint32_t rows,
						uint32_t row_bytes)
{
	uint32_t lanes = wram().lanes;

	if (off_core(filter) || (uint64_t)filter % 32)
		fail("a filter must be in WRAM, at a multiple of 32 bytes");
	if ((uint64_t)filter == wram().lost)
		fail("a later copy to WRAM has spoilt this filter: filters that are in use together must not overlap as arrays, and must all be copied flat or all lane by lane");
	if (!lanes)
		return flat_layout(rows, row_bytes);
	return { HETACC_BANG_FILTER_ROWS / lanes, wram_bytes / lanes };
}

} /* namespace bang */
} /* namespace hetacc */

#endif /* HETACC_BANG_WRAM_H */
