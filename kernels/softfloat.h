/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Floating point in integers, one value at a time, for the roundings and formats
 * that the CPU lacks. Values travel as their bits, and NaN results are canonical.
 */
#ifndef HETACC_SOFTFLOAT_H
#define HETACC_SOFTFLOAT_H

#include "base.h"

#define HETACC_NAN_F16 0x7fffu /* bfloat16's too */
#define HETACC_NAN_F32 0x7fffffffu
#define HETACC_NAN_F64 0xfff8000000000000ull

u64 hetacc_soft_add(enum hetacc_type type, u64 a, u64 b,
		    enum hetacc_round round);
u64 hetacc_soft_mul(enum hetacc_type type, u64 a, u64 b,
		    enum hetacc_round round);
u64 hetacc_soft_fma(enum hetacc_type type, u64 a, u64 b, u64 c,
		    enum hetacc_round round);
u64 hetacc_soft_div(enum hetacc_type type, u64 a, u64 b,
		    enum hetacc_round round);
u64 hetacc_soft_sqrt(enum hetacc_type type, u64 a, enum hetacc_round round);

/* As the CVT opcodes do. A 32-bit result has zeros above it. */
u64 hetacc_soft_convert(enum hetacc_type to, enum hetacc_type from, u64 a,
			enum hetacc_round round);

/* A finite float of 65536 radians or more, as a 64-bit fraction of a turn. */
u64 hetacc_soft_turns(u32 angle);

#endif /* HETACC_SOFTFLOAT_H */
