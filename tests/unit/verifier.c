// SPDX-License-Identifier: MIT
/*
 * Each of the verifier's messages, from a good image with one field changed, and
 * beside each limit the last value that passes.
 */
#include "rig.h"

#define R(n) HETACC_OPERAND(HETACC_CLASS_R, n)
#define D(n) HETACC_OPERAND(HETACC_CLASS_D, n)
#define P(n) HETACC_OPERAND(HETACC_CLASS_P, n)
#define INPUT(n) HETACC_OPERAND(HETACC_CLASS_INPUT, n)
#define CVT(to, from) HETACC_CVT(HETACC_TYPE_##to, HETACC_TYPE_##from, 0)

enum {
	JOIN,
	ADD,
	WIDE,
	CONVERT,
	ATOM,
	BRANCH,
	EXIT,
	INSNS
};
enum {
	PARAM,
	AXIS,
	RANK,
	INPUTS
};

static const struct program {
	struct hetacc_image head;
	struct hetacc_insn insn[INSNS];
	struct hetacc_input input[INPUTS];
	u32 function[2];
} good = {
	.head = { .magic = HETACC_IMAGE_MAGIC, .insns = INSNS, .inputs = INPUTS,
		  .functions = 2, .regs = { 2, 3, 1 }, .param_bytes = 16 },
	.insn = {
		[JOIN] = { .op = HETACC_OP_JOIN, .live = { ~0u, ~0u, ~0u } },
		[ADD] = { .op = HETACC_OP_ADD_F32, .dst = R(1), .b = INPUT(AXIS) },
		[WIDE] = { .op = HETACC_OP_LD_128, .dst = D(1), .a = D(2), .imm = -16 },
		[CONVERT] = { .op = HETACC_OP_CVT_RD, .mod = CVT(F32, S64), .a = D(0) },
		[ATOM] = { .op = HETACC_OP_RED_32, .a = D(0) },
		[BRANCH] = { .op = HETACC_OP_BRA_IF, .a = P(0), .imm = JOIN },
		[EXIT] = { .op = HETACC_OP_EXIT },
	},
	.input = {
		[PARAM] = { .kind = HETACC_INPUT_PARAM_64, .value = 8 },
		[AXIS] = { .kind = HETACC_INPUT_THREAD, .value = 2 },
		[RANK] = { .kind = HETACC_INPUT_THREAD_RANK },
	},
	.function = { HETACC_NO_FUNCTION, JOIN },
};

/* @expected is the line that a host would log, or "" if the image passes. */
static void expect(const struct program *program, size_t bytes,
		   const char *change, const char *expected)
{
	struct hetacc_rejection why;
	int result = hetacc_verify(&program->head, bytes, &why);
	char said[128] = "";

	if (result)
		snprintf(said, sizeof(said), "%s %u: %s", why.part, why.index,
			 why.reason);
	if (strcmp(said, expected) || (result && result != -ENOEXEC)) {
		printf("%s: '%s' (%d), not '%s'\n", change, said, result,
		       expected);
		exit(1);
	}
}

#define WITH(change, expected)                                     \
	do {                                                       \
		struct program program = good;                     \
		program.change;                                    \
		expect(&program, sizeof(good), #change, expected); \
	} while (0)

#define LIMIT(field, most, expected)                \
	do {                                        \
		WITH(field = (most), "");           \
		WITH(field = (most) + 1, expected); \
	} while (0)

static void test_head(void)
{
	const char *size =
		"image 0: size differs from what the counts add up to";

	expect(&good, sizeof(good), "nothing", "");
	expect(&good, sizeof(good.head) - 1, "cut",
	       "image 0: not a hetacc program");
	expect(&good, sizeof(good) - 1, "short", size);
	expect(&good, sizeof(good) + 1, "long", size);
	WITH(head.magic++, "image 0: not a hetacc program");
	WITH(head.reserved[3] = 1, "image 0: reserved field is set");
	WITH(head.insns = 0, "image 0: no instructions, or too many");
	WITH(head.insns = HETACC_MAX_INSNS, size);
	WITH(head.insns = HETACC_MAX_INSNS + 1,
	     "image 0: no instructions, or too many");
	WITH(head.inputs = HETACC_MAX_INPUTS, size);
	WITH(head.inputs = HETACC_MAX_INPUTS + 1, "image 0: too many inputs");
	WITH(head.functions = HETACC_MAX_FUNCTIONS, size);
	WITH(head.functions = HETACC_MAX_FUNCTIONS + 1,
	     "image 0: too many functions");
	for (int i = 0; i < 3; i++)
		LIMIT(head.regs[i], HETACC_MAX_REGS,
		      "image 0: too many registers");
	LIMIT(head.call_depth, HETACC_MAX_CALL_DEPTH,
	      "image 0: calls nest too deep");
	LIMIT(head.param_bytes, HETACC_MAX_PARAM_BYTES,
	      "image 0: too many bytes of parameters");
	LIMIT(head.local_bytes, HETACC_MAX_LOCAL_BYTES,
	      "image 0: too much local memory");
	LIMIT(head.shared_bytes, HETACC_MAX_SHARED_BYTES,
	      "image 0: too much shared memory");
	LIMIT(head.cluster_bytes, HETACC_MAX_CLUSTER_BYTES,
	      "image 0: too much cluster memory");
}

static void test_operands(void)
{
	LIMIT(insn[ADD].dst, R(1), "instruction 1: no such register");
	LIMIT(insn[ADD].b, INPUT(INPUTS - 1), "instruction 1: no such input");
	LIMIT(insn[WIDE].dst, D(1), "instruction 2: no such register");
	LIMIT(insn[WIDE].a, D(2), "instruction 2: no such register");
	LIMIT(insn[ATOM].c, R(1), "instruction 4: no such register");
	LIMIT(insn[BRANCH].a, P(0), "instruction 5: no such register");
	WITH(insn[ADD].a = D(0), "instruction 1: operand of the wrong class");
	WITH(insn[ADD].dst = INPUT(0),
	     "instruction 1: operand of the wrong class");
	WITH(insn[BRANCH].a = INPUT(0),
	     "instruction 5: operand of the wrong class");
	WITH(insn[ADD].c = 1, "instruction 1: unused operand is set");
	WITH(insn[ADD].imm = 1, "instruction 1: unused immediate is set");
}

static void test_modifiers(void)
{
	const char *conversion = "instruction 3: invalid modifier";

	LIMIT(insn[JOIN].mod, 0, "instruction 0: invalid modifier");
	LIMIT(insn[ADD].mod, HETACC_ROUND_MASK,
	      "instruction 1: invalid modifier");
	LIMIT(insn[WIDE].mod, 0xff, "instruction 2: invalid modifier");
	LIMIT(insn[ATOM].mod, HETACC_ATOM(HETACC_ATOM_ADD_F) | 0xff,
	      "instruction 4: invalid modifier");
	LIMIT(insn[BRANCH].mod, 1, "instruction 5: invalid modifier");
	WITH(insn[CONVERT].mod = CVT(S32, S64), conversion);
	WITH(insn[CONVERT].mod = CVT(F64, S64), conversion);
	WITH(insn[CONVERT].mod = CVT(F32, S32), conversion);
	WITH(insn[CONVERT].mod = CVT(F32, F64 + 1), conversion);
	WITH(insn[CONVERT].mod |= 8, conversion);
	WITH(insn[CONVERT].mod |= 0x1000, conversion);
}

static void test_flow(void)
{
	WITH(insn[ADD].op = HETACC_OP_COUNT, "instruction 1: unknown opcode");
	WITH(insn[BRANCH].imm = EXIT, "instruction 5: target is not a join");
	WITH(insn[BRANCH].imm = INSNS,
	     "instruction 5: target is outside the program");
	WITH(insn[EXIT].op = HETACC_OP_RET, "");
	WITH(insn[EXIT].op = HETACC_OP_BRA, "");
	WITH(insn[EXIT].op = HETACC_OP_CALL, "instruction 6: runs off the end");
	WITH(insn[EXIT] = good.insn[BRANCH], "instruction 6: runs off the end");
	WITH(function[1] = ADD, "function 1: target is not a join");
	WITH(function[0] = INSNS, "function 0: target is outside the program");
}

static void test_inputs(void)
{
	LIMIT(input[PARAM].value, 8, "input 0: no such parameter");
	WITH(input[PARAM].value = -4, "input 0: no such parameter");
	WITH(head.param_bytes = 4, "input 0: no such parameter");
	LIMIT(input[AXIS].value, 2, "input 1: no such axis");
	WITH(input[AXIS].reserved = 1, "input 1: reserved field is set");
	WITH(input[RANK].value = 1, "input 2: unused value is set");
	LIMIT(input[RANK].kind, HETACC_INPUT_GROUP_BLOCKS,
	      "input 2: unknown kind");
}

int main(void)
{
	test_head();
	test_operands();
	test_modifiers();
	test_flow();
	test_inputs();
	return 0;
}
