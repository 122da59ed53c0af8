/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* ATOMIC: each element of dst changes by one compare-and-swap. */
#ifndef HETACC_TENSOR_ATOMIC_H
#define HETACC_TENSOR_ATOMIC_H

#include "arithmetic.h"

#define ATOMIC_PIECE 64
#define ATOMIC_FUEL 40

/* The bits of the element that @old becomes with the lane @given. */
static u32 updated(u32 how, u32 type, u64 old, u32 given)
{
	vu32 a = vsplat(vu32, read_element(type, (u8 *)&old));
	vu32 b = vsplat(vu32, given);
	u64 bits = 0;

	if (how == HETACC_COMBINE_AND)
		b &= a;
	else if (how == HETACC_COMBINE_OR)
		b |= a;
	else if (how == HETACC_COMBINE_XOR)
		b ^= a;
	else if (how != HETACC_COMBINE_EXCH)
		b = combine(how, kind_of(type), a, b);
	else if (kind_of(type) == KIND_FLOAT)
		b = (vu32)vcanonical((vf32)b);
	write_element(type, (u8 *)&bits, b[0]);
	return bits;
}

#define SWAP(T, place, how, type, given)                                      \
	({                                                                    \
		T old_ = __atomic_load_n((T *)(place), __ATOMIC_RELAXED);     \
                                                                              \
		while (!__atomic_compare_exchange_n(                          \
			(T *)(place), &old_, updated(how, type, old_, given), \
			false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))           \
			;                                                     \
		old_;                                                         \
	})

static __always_inline bool atomic_piece(struct run *run, u32 count)
{
	struct work *work = run->work;
	u32 type = type_of(work, DST), size = size_of(type), i;
	u32 how = work->desc.mod, *given = buffer_of(run, DST);
	struct input a = load(run, SRC_A, count);
	u8 *place = piece_of(run, DST);

	/* A locked access across two cache lines can bring the kernel down. */
	if ((size_t)place & (size - 1)) {
		hetacc_engine_fault(run->engine, HETACC_FAULT_MISALIGNED, 0,
				    work->desc.operand[DST] +
					    work->offset[DST]);
		return false;
	}
	for_each_vector(i, count)
		VECTOR(given, i) = vector_at(a, i);

	for (i = 0; i < count; i++, place += size) {
		u64 old;

		if (size == 4)
			old = SWAP(u32, place, how, type, given[i]);
		else if (size == 2)
			old = SWAP(u16, place, how, type, given[i]);
		else
			old = SWAP(u8, place, how, type, given[i]);
		if (is_present(work, SRC_B))
			copy_element(piece_of(run, SRC_B) + i * size, &old,
				     size);
	}
	run->fuel -= count * ATOMIC_FUEL;
	return true;
}

static noinline enum hetacc_tensor_result run_atomic(struct run *run)
{
	return walk(run, ATOMIC_PIECE, atomic_piece, NULL);
}

#endif /* HETACC_TENSOR_ATOMIC_H */
