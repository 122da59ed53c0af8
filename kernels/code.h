/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The private form of a program. Step n does what instruction n says, with its
 * operands turned into indices and its opcode into the handler that suits it.
 */
#ifndef HETACC_CODE_H
#define HETACC_CODE_H

#include "opcode.h"
#include "program.h"

/* Handlers that only the loader chooses. */
enum hetacc_private_op {
	HETACC_OP_SCALAR = HETACC_OP_COUNT, /* opcode imm, one lane at a time */
	HETACC_OP_EXIT_IF, /* a BRA_IF to an EXIT */
	HETACC_OP_FMS_F32, /* an FMA_F32 that negates its addend */
	HETACC_OP_FNMA_F32, /* its product */
	HETACC_OP_FNMS_F32, /* both */
	HETACC_OP_F32_FROM_S32,
	HETACC_OP_F32_FROM_U32,
	HETACC_OP_F32_FROM_F16,
	HETACC_OP_F32_FROM_BF16,
	HETACC_OP_F32_FROM_F64,
	HETACC_OP_F64_FROM_S32,
	HETACC_OP_F64_FROM_U32,
	HETACC_OP_F64_FROM_F32,
	HETACC_OP_F64_FROM_S64,
	HETACC_OP_F64_FROM_U64,
	HETACC_OP_S32_FROM_F64,
	HETACC_OP_F16_FROM_F32,
	HETACC_OP_BF16_FROM_F32,
	HETACC_OP_S32_FROM_F32,
	HETACC_OP_U32_FROM_F32,
	HETACC_OP_PRIVATE_END
};

/*
 * A wave's values come in this order: the built-in ones, the R registers, the D
 * registers, the inputs. An unused operand refers to HETACC_VALUE_ZERO.
 */
enum hetacc_builtin {
	HETACC_VALUE_ZERO,
	HETACC_VALUE_THREAD,
	HETACC_VALUE_BLOCK_DIM = HETACC_VALUE_THREAD + 3,
	HETACC_VALUE_BLOCK = HETACC_VALUE_BLOCK_DIM + 3,
	HETACC_VALUE_GRID_DIM = HETACC_VALUE_BLOCK + 3,
	HETACC_VALUE_THREAD_RANK = HETACC_VALUE_GRID_DIM + 3,
	HETACC_VALUE_EXTRA_SHARED,
	HETACC_VALUE_CLUSTER_BLOCKS,
	HETACC_VALUE_GROUP_BLOCKS,
	HETACC_VALUE_REGS
};

/* The bit of a live set that stands for all the registers that have none. */
#define HETACC_LIVE_OTHERS 96

/*
 * The loader reduces a comparison to one of the outcome sets LT, EQ, LT|EQ,
 * LT|GT and LT|EQ|GT, and this. HETACC_CMP_UNSIGNED stays.
 */
#define HETACC_CMP_INVERT 0x10

/**
 * DOC: Chains
 *
 * A run of the opcodes below is a chain, and each of its steps a link. The engine
 * carries a link's result to the next in the CPU's registers, and writes it out only
 * if something else needs it too. The loader notes in each link's imm how many
 * follow it, and what becomes of the results.
 *
 * X(opcode, sources, whether the first two commute, whether it is on floats)
 */
/* clang-format off */
#define HETACC_LINKS(X) \
	X(ADD_32,    2, true,  false) \
	X(SUB_32,    2, false, false) \
	X(MUL_32,    2, true,  false) \
	X(MAD_32,    3, true,  false) \
	X(MULHI_U32, 2, true,  false) \
	X(MIN_S32,   2, true,  false) \
	X(MAX_S32,   2, true,  false) \
	X(AND_32,    2, true,  false) \
	X(OR_32,     2, true,  false) \
	X(XOR_32,    2, true,  false) \
	X(SHL_32,    2, false, false) \
	X(SHR_S32,   2, false, false) \
	X(SHR_U32,   2, false, false) \
	X(SHF_32,    3, false, false) \
	X(ADD_F32,   2, true,  true) \
	X(SUB_F32,   2, false, true) \
	X(MUL_F32,   2, true,  true) \
	X(DIV_F32,   2, false, true) \
	X(FMA_F32,   3, true,  true) \
	X(FMS_F32,   3, true,  true) \
	X(FNMA_F32,  3, true,  true)
/* clang-format on */

#define HETACC_CHAIN_FOLLOWERS 0x1f
#define HETACC_CHAIN_INTO_LAST \
	0x20 /* its last source takes the result, not a */
#define HETACC_CHAIN_AFRESH 0x40 /* none does */
#define HETACC_CHAIN_TWICE 0x80 /* its a and b are the same */
#define HETACC_CHAIN_KEEP 0x100 /* its own result is written in any case */
#define HETACC_CHAIN_TIDY 0x200 /* the bits of a NaN result may be seen */
#define HETACC_CHAIN_SUM_GOES_ON 0x400 /* see below */

/**
 * DOC: Sums
 *
 * An LD_32 that only the link after it reads need not write its register either.
 * Dot products, filters and stencils go further: they are runs of terms, each an
 * ADD_F32, SUB_F32 or FMA_F32 that takes one or two such loads and adds to the term
 * before, with perhaps a few steps of index arithmetic in between.
 *
 * A load's imm is taken, so its mod has the flags, above the instruction's own.
 */
enum hetacc_role {
	HETACC_ROLE_START, /* what a term adds to, or a chain's first value */
	HETACC_ROLE_X, /* what it adds */
	HETACC_ROLE_Y, /* what it multiplies that by */
	HETACC_ROLES
};

#define HETACC_MEM_FEEDS 0x10000
#define HETACC_MEM_FEEDS_TERM 0x20000
#define HETACC_MEM_ROLE_SHIFT 18
#define HETACC_MEM_ROLE(mod) ((mod) >> HETACC_MEM_ROLE_SHIFT & 3)

/* Any access whose address is the same for all the blocks that a wave runs. */
#define HETACC_MEM_STEADY 0x100000

/**
 * DOC: Stashes
 *
 * Where each lane reads a few neighbouring words, as in a float4, a struct or an
 * unrolled loop along a row, one gather of 16 bytes serves them all. The loader
 * finds such LD_32 steps, and notes in their c which stash they share, which word
 * of it is theirs, and which of them comes first and fills it.
 */
#define HETACC_STASHES 4
#define HETACC_STASH(stash, word) (0x10 | (stash) << 2 | (word))
#define HETACC_STASH_INDEX(c) ((c) >> 2 & 3)
#define HETACC_STASH_WORD(c) ((c) & 3)
#define HETACC_STASH_FILL 0x20

/**
 * struct hetacc_step - one instruction
 * @op: an &enum hetacc_op or &enum hetacc_private_op
 * @live_bit: the destination's bit in a live set
 * @hint: counts the steps that access memory, so that those of a loop differ
 * @mod: as in &struct hetacc_insn
 * @dst: an index among the values, or among the predicates
 * @a: likewise
 * @b: likewise
 * @c: likewise
 * @imm: as in &struct hetacc_insn
 * @live: likewise
 *
 * The fields that handlers keep are 32 bits wide. GCC would spill a narrower one as
 * it is, reload it wide, and stall until every earlier store reached the cache.
 */
struct hetacc_step {
	u32 op;
	u16 live_bit;
	u16 hint;
	u32 mod;
	union {
		struct {
			u32 dst, a, b, c;
			u32 imm;
		};
		u32 live[3];
	};
};

#define HETACC_USES_BARRIER 0x1
#define HETACC_USES_WARP 0x2
#define HETACC_USES_TENSOR 0x4
#define HETACC_USES_POLLING \
	0x8 /* a block may wait for another through memory */

struct hetacc_program {
	struct hetacc_image image;
	u32 uses;
	const struct hetacc_input *inputs;
	const u32 *functions;
	struct hetacc_step steps[];
};

static inline u32 hetacc_first_input(const struct hetacc_image *image)
{
	return HETACC_VALUE_REGS + image->regs[HETACC_CLASS_R] +
	       image->regs[HETACC_CLASS_D];
}

/* chain.c */
void hetacc_find_chains(struct hetacc_program *program,
			const struct hetacc_image *image);

/* stash.c */
void hetacc_find_stashes(struct hetacc_program *program,
			 const struct hetacc_image *image);

#endif /* HETACC_CODE_H */
