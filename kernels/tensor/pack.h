/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * How a matrix product gets at its operands. An axis may be any nest of loops, so
 * a stretch of it becomes a table of offsets, and the elements at those offsets
 * are widened into dense tiles in the scratch.
 */
#ifndef HETACC_TENSOR_PACK_H
#define HETACC_TENSOR_PACK_H

#include "convert.h"

#define PANEL 64 /* columns */
#define LAYER 128 /* values of k */
#define STRIP 6 /* rows that are multiplied together */
#define BLOCK \
	264 /* rows whose float sums are kept; half as many for integers */

/**
 * struct tiles - a matrix product's scratch
 * @b: the current layer of the panel
 * @a: the current layer of the strip
 * @sums: the block so far; integers take 64 bits each
 * @turn: lines of b on their way to being transposed; then spare lanes
 * @along_k: by operand, the offsets of the layer
 * @along_n: by operand, the offsets of the panel
 * @along_m: by operand, the offsets of the strip
 * @raw: elements on their way to or from scattered places
 */
struct tiles {
	u32 b[LAYER][PANEL];
	u32 a[STRIP][LAYER];
	union {
		u32 sums[BLOCK][PANEL];
		u64 wide_sums[BLOCK / 2][PANEL];
	};
	u32 turn[PARTIALS][LAYER];
	s64 along_k[OPERANDS][LAYER];
	s64 along_n[OPERANDS][PANEL];
	s64 along_m[OPERANDS][STRIP];
	u8 raw[LAYER * sizeof(u32)];
};

_Static_assert(sizeof(struct tiles) <= HETACC_TENSOR_SCRATCH_BYTES,
	       "the tiles do not fit");

/*
 * Writes the offsets of @count places of an axis, from place @first. Returns
 * whether the operand's elements there are consecutive, and then writes only the
 * first offset unless @all.
 */
static bool list_offsets(const struct work *work, const struct axis *axis,
			 u32 which, u32 first, u32 count, s64 *offsets,
			 bool all)
{
	s64 size = size_of(type_of(work, which));
	bool dense = true;
	u32 i = 0, level;

	while (i < count) {
		u32 place = first + i, run = 1, j;
		s64 offset = 0, stride = 0;

		for (level = 0; level < axis->loops; level++) {
			const struct hetacc_tensor_loop *loop =
				&work->desc.loop[axis->loop[level]];
			u32 index = place % loop->count;

			place /= loop->count;
			offset += (s64)index * loop->stride[which];
			if (!level) {
				run = min_t(u32, loop->count - index,
					    count - i);
				stride = loop->stride[which];
			}
		}
		dense &= (run == 1 || stride == size) &&
			 (!i || offset == offsets[0] + i * size);
		if (dense && run == count && !all)
			run = count = 1;
		for (j = 0; j < run; j++)
			offsets[i++] = offset + j * stride;
	}
	return dense;
}

/* Widens the elements at @offsets from @base. */
static __always_inline void fetch(struct tiles *tiles, u32 type, u32 *lanes,
				  const u8 *base, const s64 *offsets,
				  bool dense, u32 count)
{
	u32 size = size_of(type), i;

	if (!dense)
		for (i = 0; i < count; i++)
			copy_element(tiles->raw + i * size, base + offsets[i],
				     size);
	widen(type, lanes, dense ? base + offsets[0] : tiles->raw, count);
}

static void deposit(struct tiles *tiles, u32 type, const u32 *lanes, u8 *base,
		    const s64 *offsets, bool dense, u32 count)
{
	u32 size = size_of(type), i;

	narrow(type, dense ? base + offsets[0] : tiles->raw, lanes, count);
	if (!dense)
		for (i = 0; i < count; i++)
			copy_element(base + offsets[i], tiles->raw + i * size,
				     size);
}

/* Interleaving the two halves of a square, once for each bit, transposes it. */
static __always_inline void transpose_square(u32 *to, const u32 *from)
{
	const vu32 low = viota() / 2 + viota() % 2 * VEC_LANES;
	vu32 v[VEC_LANES], next[VEC_LANES];
	u32 i, bit;

#pragma GCC unroll 16
	for (i = 0; i < VEC_LANES; i++)
		v[i] = VECTOR(from, i * LAYER);
#pragma GCC unroll 4
	for (bit = 1; bit < VEC_LANES; bit *= 2) {
#pragma GCC unroll 16
		for (i = 0; i < VEC_LANES; i++)
			next[i] = vshuffle(v[i / 2], v[(i + VEC_LANES) / 2],
					   low + i % 2 * (VEC_LANES / 2));
#pragma GCC unroll 16
		for (i = 0; i < VEC_LANES; i++)
			v[i] = next[i];
	}
#pragma GCC unroll 16
	for (i = 0; i < VEC_LANES; i++)
		VECTOR(to, i * PANEL) = v[i];
}

static noinline void turn_into(struct tiles *tiles, u32 column, u32 depth)
{
	u32 k;

	for_each_vector(k, depth)
		transpose_square(&tiles->b[k][column], &tiles->turn[0][k]);
}

/* Reads b along whichever axis is consecutive in memory. */
static noinline void pack_b(struct run *run, u32 columns, u32 depth)
{
	const struct product *product = &run->work->product;
	struct tiles *tiles = run->scratch;
	const s64 *along_k = tiles->along_k[SRC_B];
	const s64 *along_n = tiles->along_n[SRC_B];
	u32 type = type_of(run->work, SRC_B), k, n, i;
	const u8 *base = run->base[SRC_B];

	/* Leftovers could be subnormals, which would slow the multiplier. */
	if (columns < PANEL) {
		memset(tiles->b, 0, depth * sizeof(tiles->b[0]));
		memset(tiles->turn, 0, sizeof(tiles->turn));
	}
	if (product->dense_n[SRC_B]) {
		for (k = 0; k < depth; k++)
			fetch(tiles, type, tiles->b[k], base + along_k[k],
			      along_n, true, columns);
		return;
	}
	for_each_vector(n, columns) {
		for (i = 0; i < VEC_LANES && n + i < columns; i++)
			fetch(tiles, type, tiles->turn[i],
			      base + along_n[n + i], along_k,
			      product->dense_k[SRC_B], depth);
		turn_into(tiles, n, depth);
	}
}

static void pack_a(struct run *run, u32 rows, u32 depth)
{
	struct tiles *tiles = run->scratch;
	u32 row;

	for (row = 0; row < rows; row++)
		fetch(tiles, type_of(run->work, SRC_A), tiles->a[row],
		      run->base[SRC_A] + tiles->along_m[SRC_A][row],
		      tiles->along_k[SRC_A], run->work->product.dense_k[SRC_A],
		      depth);
	if (rows < STRIP)
		memset(tiles->a[rows], 0, (STRIP - rows) * sizeof(tiles->a[0]));
}

#endif /* HETACC_TENSOR_PACK_H */
