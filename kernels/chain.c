// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The loader's search for chains; code.h says what they are. It trusts the live
 * sets, but a wrong one can only give its own program wrong numbers.
 */
#include "code.h"
#include "relax.h"

/* How far to look for a register's next use, which keeps loading linear. */
#define HORIZON 24

struct link {
	u8 sources;
	bool commutes;
	bool on_floats;
};

/* clang-format off */
#define ROW(name, ...) \
	[HETACC_OP_##name] = { __VA_ARGS__ },
/* clang-format on */

static const struct link links[HETACC_OP_PRIVATE_END] = { HETACC_LINKS(ROW) };

static u32 reads(const struct hetacc_insn *insn, u16 reg)
{
	const struct hetacc_opcode *row = &hetacc_opcodes[insn->op];

	return (row->a && insn->a == reg) + (row->b && insn->b == reg) +
	       (row->c && insn->c == reg);
}

static bool is_live_at(const struct hetacc_insn *join, u16 reg)
{
	return reg >= 64 || join->live[reg / 32] >> reg % 32 & 1;
}

/* Whether all NaNs are the same to an opcode. */
static bool is_float_arithmetic(u16 op)
{
	return op == HETACC_OP_CMP_F32 ||
	       (op >= HETACC_OP_ADD_F32 && op <= HETACC_OP_COS_F32 &&
		op != HETACC_OP_FTZ_F32);
}

/*
 * Whether the value of R register @reg is sure not to be read after @pc; with
 * @as_bits, not by anything but float arithmetic.
 */
static bool unread(const struct hetacc_insn *insns, u32 pc, u16 reg,
		   bool as_bits)
{
	const struct hetacc_insn *insn = &insns[pc];

	for (u32 i = 0; i < HORIZON; i++) {
		if (hetacc_opcodes[insn->op].dst && insn->dst == reg &&
		    (i || !as_bits))
			return true;

		switch ((++insn)->op) {
		case HETACC_OP_JOIN:
			return !is_live_at(insn, reg);
		case HETACC_OP_BRA:
			return !is_live_at(&insns[insn->imm], reg);
		case HETACC_OP_BRA_IF:
			if (is_live_at(&insns[insn->imm], reg))
				return false;
			break;
		case HETACC_OP_EXIT:
			return true;
		case HETACC_OP_CALL:
		case HETACC_OP_CALL_IND:
		case HETACC_OP_RET:
		case HETACC_OP_TRAP:
			return false;
		}
		if (reads(insn, reg) &&
		    !(as_bits && is_float_arithmetic(insn->op)))
			return false;
	}
	return false;
}

/* Makes the step after @pc take its result, if that is a link and its only reader. */
static bool attach(struct hetacc_program *program,
		   const struct hetacc_insn *insns, u32 pc)
{
	struct hetacc_step *step = &program->steps[pc + 1];
	const struct link *link = &links[step->op];
	u32 result = program->steps[pc].dst;

	if (!link->sources || reads(&insns[pc + 1], insns[pc].dst) != 1 ||
	    !unread(insns, pc + 1, insns[pc].dst, false))
		return false;
	if (step->b == result && link->commutes) {
		step->b = step->a;
		step->a = result;
	}
	if (step->a == result)
		return true;
	if ((link->sources == 3 ? step->c : step->b) != result)
		return false;
	step->imm |= HETACC_CHAIN_INTO_LAST;
	return true;
}

void hetacc_find_chains(struct hetacc_program *program,
			const struct hetacc_image *image)
{
	const struct hetacc_insn *insns = hetacc_image_insns(image);

	/* The last instruction is neither a link nor a load, so those have a next. */
	for (u32 pc = image->insns; pc--;) {
		struct hetacc_step *step = &program->steps[pc],
				   *next = step + 1;
		const struct link *link = &links[step->op];
		u32 followers;

		hetacc_relax();
		if (step->op == HETACC_OP_LD_32 &&
		    !(step->mod & HETACC_MEM_VOLATILE) &&
		    attach(program, insns, pc))
			step->mod |= HETACC_MEM_FEEDS;
		if (!link->sources)
			continue;
		if (link->on_floats && !unread(insns, pc, insns[pc].dst, true))
			step->imm = HETACC_CHAIN_TIDY;

		/* A NaN's bits are made canonical only at the end of a chain. */
		if (link->on_floats > links[next->op].on_floats)
			continue;
		followers = (next->imm & HETACC_CHAIN_FOLLOWERS) + 1;
		if (followers <= HETACC_CHAIN_FOLLOWERS &&
		    attach(program, insns, pc))
			step->imm |= followers;
	}
}
