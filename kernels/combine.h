/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The integer operations that atomics and warp reductions have in common. */
#ifndef HETACC_COMBINE_H
#define HETACC_COMBINE_H

#include "base.h"

/* Operands of 4 bytes have zeros above them; the result may not. */
static __always_inline u64 hetacc_combine(enum hetacc_atom operation, u64 old,
					  u64 value, u32 size)
{
	bool less = size == 4 ? (s32)value < (s32)old : (s64)value < (s64)old;

	switch (operation) {
	case HETACC_ATOM_ADD:
		return old + value;
	case HETACC_ATOM_MIN_S:
		return less ? value : old;
	case HETACC_ATOM_MIN_U:
		return value < old ? value : old;
	case HETACC_ATOM_MAX_S:
		return less ? old : value;
	case HETACC_ATOM_MAX_U:
		return value < old ? old : value;
	case HETACC_ATOM_AND:
		return old & value;
	case HETACC_ATOM_OR:
		return old | value;
	case HETACC_ATOM_XOR:
		return old ^ value;
	case HETACC_ATOM_INC:
		return old >= value ? 0 : old + 1;
	case HETACC_ATOM_DEC:
		return !old || old > value ? value : old - 1;
	default:
		return value;
	}
}

#endif /* HETACC_COMBINE_H */
