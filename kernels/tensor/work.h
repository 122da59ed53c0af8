/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A descriptor in progress, and the walk over its loops.
 *
 * Decoding works out the span of each operand: every byte that its row and loops
 * can touch. Each call reaches those spans afresh, so the families of operations
 * check nothing but the indices that they read from data.
 */
#ifndef HETACC_TENSOR_WORK_H
#define HETACC_TENSOR_WORK_H

#include "../../uapi/hetacc_tensor.h"
#include "../tensor.h"

#define DST HETACC_TENSOR_DST
#define SRC_A HETACC_TENSOR_A
#define SRC_B HETACC_TENSOR_B
#define SRC_C HETACC_TENSOR_C
#define OPERANDS HETACC_TENSOR_OPERANDS

/* A row is worked on in pieces of this many elements, which fit the L1 cache. */
#define PIECE 1024
/* The same for rows that are only moved, in bytes. */
#define PIECE_BYTES 32768
/* What a piece costs before its first element. */
#define PIECE_FUEL 12

/* The sums that a reduction keeps apart, whatever the width of a vector. */
#define PARTIALS 16

/* The loops of a matrix product that make up one axis, innermost first. */
struct axis {
	u32 size;
	u8 loops;
	u8 loop[HETACC_TENSOR_MAX_LOOPS];
};

/**
 * struct product - how far a matrix product has got
 * @m: the axis that leaves b in place
 * @n: the axis that leaves a in place
 * @k: the axis that is summed over
 * @column: the first column of the panel
 * @row: the first row of the block
 * @depth: the first k of the layer
 * @strip: the next row, within the block
 * @packed: whether the scratch holds this layer of b
 * @dense_k: by operand, whether the layer's elements are consecutive
 * @dense_n: the same for the panel's
 */
struct product {
	struct axis m, n, k;
	u32 column, row, depth, strip;
	bool packed;
	bool dense_k[OPERANDS], dense_n[OPERANDS];
};

/**
 * struct work - all that lasts from one call to the next
 * @desc: the private, checked copy of the descriptor
 * @before: by operand, the bytes of its span that lie below its address
 * @span: by operand, the size of its span; 0 if it has none
 * @offset: by operand, from its address to the current row
 * @index: the count of each loop so far
 * @done: the elements of the current row that are done
 * @writes: a bit for each operand that is an output
 * @seen: the elements, or for POOL the rows, that went into the current result
 * @primed: whether @partial or @product holds anything yet
 * @partial: the sums of a reduction; for FIND, the element
 * @product: for MATMUL
 */
struct work {
	struct hetacc_tensor_desc desc;
	u64 before[OPERANDS];
	u64 span[OPERANDS];
	s64 offset[OPERANDS];
	u32 index[HETACC_TENSOR_MAX_LOOPS];
	u32 done;
	u32 writes;
	u64 seen;
	bool primed;
	union {
		u32 partial[PARTIALS];
		struct product product;
	};
};

_Static_assert(sizeof(struct work) <= HETACC_TENSOR_STATE_BYTES,
	       "the state does not fit");

/**
 * struct run - one call's view, which alone holds host pointers
 * @engine: the caller
 * @work: the unit's state
 * @scratch: the unit's scratch
 * @base: by operand, the host's view of its address, or of its value
 * @fuel: what is left
 */
struct run {
	struct hetacc_engine *engine;
	struct work *work;
	void *scratch;
	u8 *base[OPERANDS];
	long fuel;
};

static __always_inline u32 type_of(const struct work *work, u32 which)
{
	return HETACC_TENSOR_TYPE(work->desc.form[which]);
}

static __always_inline bool is_present(const struct work *work, u32 which)
{
	return work->desc.form[which] != HETACC_TENSOR_NONE;
}

/* Whether one element stands for the whole row. */
static __always_inline bool is_single(const struct work *work, u32 which)
{
	return work->desc.form[which] &
	       (HETACC_TENSOR_ONE | HETACC_TENSOR_VALUE);
}

#define TYPE_BIT(name) (1u << HETACC_TENSOR_##name)
#define TYPES_FLOAT (TYPE_BIT(F16) | TYPE_BIT(BF16) | TYPE_BIT(F32))
#define TYPES_SIGNED (TYPE_BIT(S8) | TYPE_BIT(S16) | TYPE_BIT(S32))
#define TYPES_INT (TYPES_SIGNED | TYPE_BIT(U8) | TYPE_BIT(U16) | TYPE_BIT(U32))
#define TYPES_NUMBER (TYPES_FLOAT | TYPES_INT)
#define TYPES_BYTES TYPE_BIT(U8)
#define TYPES_ANY (TYPES_NUMBER | TYPE_BIT(BIT) | TYPE_BIT(B64))

static __always_inline bool type_in(u32 type, u32 set)
{
	return set >> type & 1;
}

/* The bytes in an element; 0 for a bit. */
static __always_inline u32 size_of(u32 type)
{
	static const u8 sizes[16] = {
		[HETACC_TENSOR_S8] = 1,	 [HETACC_TENSOR_U8] = 1,
		[HETACC_TENSOR_S16] = 2, [HETACC_TENSOR_U16] = 2,
		[HETACC_TENSOR_F16] = 2, [HETACC_TENSOR_BF16] = 2,
		[HETACC_TENSOR_S32] = 4, [HETACC_TENSOR_U32] = 4,
		[HETACC_TENSOR_F32] = 4, [HETACC_TENSOR_B64] = 8,
	};

	return sizes[type % ARRAY_SIZE(sizes)];
}

static __always_inline u64 bytes_of(u32 type, u64 count)
{
	return type == HETACC_TENSOR_BIT ? DIV_ROUND_UP(count, 8) :
					   count * size_of(type);
}

/* Where the operand's part of the current piece starts. */
static __always_inline u8 *piece_of(const struct run *run, u32 which)
{
	const struct work *work = run->work;
	u8 *row = run->base[which] + work->offset[which];

	if (is_single(work, which))
		return row;
	return row + bytes_of(type_of(work, which), work->done);
}

/*
 * Steps loops @first to @end - 1 like an odometer. Returns the loop that moved
 * on, or @end once they have all come round to their start.
 */
static __always_inline u32 step_loops(struct work *work, u32 first, u32 end)
{
	u32 level, which;

	for (level = first; level < end; level++) {
		const struct hetacc_tensor_loop *loop = &work->desc.loop[level];
		bool more = ++work->index[level] < loop->count;
		s64 times = more ? 1 : 1 - (s64)loop->count;

		for (which = 0; which < OPERANDS; which++)
			work->offset[which] += times * loop->stride[which];
		if (more)
			break;
		work->index[level] = 0;
	}
	return level;
}

/* Works on @count elements from the current place. False means a fault. */
typedef bool piece_fn(struct run *run, u32 count);

/* Writes a result once the @arg innermost loops have come round. */
typedef void result_fn(struct run *run);

/* Visits each piece of each row in order, while there is fuel. */
static __always_inline enum hetacc_tensor_result
walk(struct run *run, u32 most, piece_fn *piece, result_fn *result)
{
	struct work *work = run->work;
	u32 inner = result ? work->desc.arg : 0;

	do {
		u32 count = min_t(u32, work->desc.count - work->done, most);

		run->fuel -= PIECE_FUEL;
		if (!piece(run, count))
			return HETACC_TENSOR_FAULT;
		work->done += count;
		if (work->done < work->desc.count)
			continue;
		work->done = 0;
		if (step_loops(work, 0, inner) < inner)
			continue;
		if (result)
			result(run);
		if (step_loops(work, inner, work->desc.loops) ==
		    work->desc.loops)
			return HETACC_TENSOR_DONE;
	} while (run->fuel > 0);
	return HETACC_TENSOR_MORE;
}

#endif /* HETACC_TENSOR_WORK_H */
