// SPDX-License-Identifier: MIT
/* What the translator knows about each operation. */
#include "opcode.h"

/* clang-format off */
const struct opcode ir_opcodes[OP_COUNT] = {
#define ISA_ROW(name, mnemonic, dst, a, b, c, modifier, immediate, text) \
	{ mnemonic, BANK_##dst, { BANK_##a, BANK_##b, BANK_##c },        \
	  MODIFIER_##modifier, IMMEDIATE_##immediate },
#define IR_ROW(name, mnemonic, text) \
	ISA_ROW(name, mnemonic, NO, NO, NO, NO, NO, NO, text)
	HETACC_OPCODES(ISA_ROW)
	IR_OPCODES(IR_ROW)
};

/* The operations that come in both widths, by what precedes the width. */
#define TWINS(X) \
	X(CMP_) X(MOV_) X(SEL_) X(ADD_) X(SUB_) X(MUL_) X(MULHI_S) X(MULHI_U) \
	X(DIV_S) X(DIV_U) X(REM_S) X(REM_U) X(MIN_S) X(MIN_U) X(MAX_S) \
	X(MAX_U) X(AND_) X(OR_) X(XOR_) X(SHL_) X(SHR_S) X(SHR_U) X(CMP_F) \
	X(ADD_F) X(SUB_F) X(MUL_F) X(FMA_F) X(DIV_F) X(SQRT_F) X(ROUND_F) \
	X(MIN_F) X(MAX_F) X(LD_) X(ST_) X(ATOM_) X(RED_) X(CAS_)
#define WIDER(stem) [OP_##stem##32] = OP_##stem##64,
#define NARROWER(stem) [OP_##stem##64] = OP_##stem##32,

static const u16 wider[OP_COUNT] = { TWINS(WIDER) };
static const u16 narrower[OP_COUNT] = { TWINS(NARROWER) };
/* clang-format on */

/* The form of the 32-bit @op that works on values in @bank. */
enum op op_in_bank(enum op op, enum bank bank)
{
	return bank == BANK_D && wider[op] ? wider[op] : op;
}

/* The 32-bit form of @op, so that one case can handle both. */
enum op op_narrow(enum op op)
{
	return narrower[op] ?: op;
}

u32 op_access_bytes(enum op op)
{
	static const u8 bytes[OP_COUNT] = {
		[OP_LD_U8] = 1,	 [OP_LD_S8] = 1,   [OP_ST_8] = 1,
		[OP_LD_U16] = 2, [OP_LD_S16] = 2,  [OP_ST_16] = 2,
		[OP_LD_32] = 4,	 [OP_ST_32] = 4,   [OP_LD_64] = 8,
		[OP_ST_64] = 8,	 [OP_LD_128] = 16, [OP_ST_128] = 16,
	};

	return bytes[op];
}
