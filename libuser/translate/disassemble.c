// SPDX-License-Identifier: MIT
/* Prints an image as text, with each input spelled out where it is used. */
#include "opcode.h"

static const char *const rounds[] = { "rn",  "rz", "rm", "rp",
				      "rna", "ra", "ro", "rnp" };
static const char *const types[16] = { "s32",  "u32", "f32", "f16",
				       "bf16", "s64", "u64", "f64" };
static const char *const comparisons[] = { "never", "lt", "eq", "le",
					   "gt",    "ne", "ge", "always" };
static const char *const shuffles[] = { "idx", "up", "down", "xor" };
static const char *const atomics[] = { "add",	"min.s", "min.u", "max.s",
				       "max.u", "and",	 "or",	  "xor",
				       "exch",	"inc",	 "dec",	  "add.f" };

static void print_input(FILE *out, const struct hetacc_input *input)
{
	static const char *const names[] = {
		[HETACC_INPUT_THREAD] = "thread",
		[HETACC_INPUT_BLOCK_DIM] = "block_dim",
		[HETACC_INPUT_BLOCK] = "block",
		[HETACC_INPUT_GRID_DIM] = "grid_dim",
		[HETACC_INPUT_THREAD_RANK] = "thread_rank",
		[HETACC_INPUT_EXTRA_SHARED] = "extra_shared",
		[HETACC_INPUT_CLUSTER_BLOCKS] = "cluster_blocks",
		[HETACC_INPUT_GROUP_BLOCKS] = "group_blocks",
	};

	if (input->kind == HETACC_INPUT_CONSTANT)
		fprintf(out, input->value < 4096 ? "%llu" : "%#llx",
			input->value);
	else if (input->kind <= HETACC_INPUT_PARAM_64)
		fprintf(out, "param[%llu]", input->value);
	else if (input->kind <= HETACC_INPUT_GRID_DIM)
		fprintf(out, "%s.%c", names[input->kind], "xyz"[input->value]);
	else
		fputs(names[input->kind], out);
}

static const struct hetacc_input *input_of(const struct hetacc_image *image,
					   u16 operand)
{
	const struct hetacc_insn *insns = (const void *)(image + 1);
	const struct hetacc_input *inputs =
		(const void *)(insns + image->insns);

	if (HETACC_OPERAND_CLASS(operand) != HETACC_CLASS_INPUT)
		return NULL;
	return &inputs[HETACC_OPERAND_INDEX(operand)];
}

static void print_operand(FILE *out, const struct hetacc_image *image,
			  u16 operand)
{
	if (input_of(image, operand))
		print_input(out, input_of(image, operand));
	else
		fprintf(out, "%c%u", "rdp"[HETACC_OPERAND_CLASS(operand)],
			HETACC_OPERAND_INDEX(operand));
}

static void print_address(FILE *out, const struct hetacc_image *image,
			  const struct hetacc_insn *insn, bool indexed)
{
	const struct hetacc_input *index = input_of(image, insn->b);
	s64 offset = (s32)insn->imm;

	fputc('[', out);
	print_operand(out, image, insn->a);
	if (indexed && (!index || index->kind || index->value)) {
		fputs(insn->mod & HETACC_MEM_UNSIGNED_INDEX ? " + (u)" : " + ",
		      out);
		print_operand(out, image, insn->b);
		if (HETACC_MEM_SCALE(insn->mod))
			fprintf(out, "*%u", 1u << HETACC_MEM_SCALE(insn->mod));
	}
	if (offset)
		fprintf(out, " %c %lld", offset < 0 ? '-' : '+',
			offset < 0 ? -offset : offset);
	fputc(']', out);
}

static void print_modifier(FILE *out, enum modifier kind, u16 mod)
{
	switch (kind) {
	case MODIFIER_CVT:
		fprintf(out, " %s<-%s", types[HETACC_CVT_TO(mod)],
			types[HETACC_CVT_FROM(mod)]);
		fallthrough;
	case MODIFIER_FMA:
	case MODIFIER_ROUND:
		if (mod & HETACC_ROUND_MASK)
			fprintf(out, " %s", rounds[mod & HETACC_ROUND_MASK]);
		if (kind == MODIFIER_FMA && mod & HETACC_FMA_NEG_PRODUCT)
			fputs(" -product", out);
		if (kind == MODIFIER_FMA && mod & HETACC_FMA_NEG_ADDEND)
			fputs(" -addend", out);
		break;
	case MODIFIER_ICMP:
	case MODIFIER_FCMP:
		fprintf(out, " %s", comparisons[mod & 7]);
		if (mod & HETACC_CMP_NAN)
			fputs(kind == MODIFIER_ICMP ? ".u" : "|nan", out);
		break;
	case MODIFIER_ATOM:
		fprintf(out, " %s", atomics[HETACC_ATOM_OP(mod)]);
		fallthrough;
	case MODIFIER_MEM:
		if (HETACC_MEM_ALIGN(mod))
			fprintf(out, " align%u", 1u << HETACC_MEM_ALIGN(mod));
		if (mod & HETACC_MEM_VOLATILE)
			fputs(" volatile", out);
		break;
	case MODIFIER_REDUX:
		fprintf(out, " %s", atomics[mod]);
		break;
	case MODIFIER_SHFL:
		fprintf(out, " %s", shuffles[mod]);
		break;
	case MODIFIER_FLAG:
	case MODIFIER_TAG:
	case MODIFIER_TABLE:
		if (mod || kind == MODIFIER_TABLE)
			fprintf(out, " #%u", mod);
		break;
	case MODIFIER_NO:
		break;
	}
}

static void print_live(FILE *out, const struct hetacc_insn *insn)
{
	for (u32 i = 0; i < 96; i++)
		if (insn->live[i / 32] >> i % 32 & 1)
			fprintf(out, " %c%u", i < 64 ? 'r' : 'd', i % 64);
}

static void print_insn(FILE *out, const struct hetacc_image *image,
		       const struct hetacc_insn *insn)
{
	const struct opcode *row = &ir_opcodes[insn->op];
	const u16 operands[] = { insn->dst, insn->a, insn->b, insn->c };
	const char *separator = " ";

	fputs(row->mnemonic, out);
	print_modifier(out, row->modifier, insn->mod);
	if (row->immediate == IMMEDIATE_LIVE)
		print_live(out, insn);
	for (u32 i = 0; i < ARRAY_SIZE(operands); i++) {
		if ((i ? row->src[i - 1] : row->dst) == BANK_NO)
			continue;
		fputs(separator, out);
		separator = ", ";
		if (i == 1 && row->immediate == IMMEDIATE_OFFSET) {
			print_address(out, image, insn, row->modifier);
			i += !!row->modifier;
		} else {
			print_operand(out, image, operands[i]);
		}
	}
	if (row->immediate == IMMEDIATE_TARGET)
		fprintf(out, "%s@%u", separator, insn->imm);
	fputc('\n', out);
}

void hetacc_disassemble(FILE *out, const struct hetacc_image *image,
			const struct ptx_line *lines)
{
	const struct hetacc_insn *insns = (const void *)(image + 1);
	const struct hetacc_input *inputs =
		(const void *)(insns + image->insns);
	const u32 *functions = (const void *)(inputs + image->inputs);
	struct ptx_line shown = {};

	fprintf(out, "; registers: %u r, %u d, %u p; call depth %u\n",
		image->regs[BANK_R], image->regs[BANK_D], image->regs[BANK_P],
		image->call_depth);
	fprintf(out, "; bytes: %u param, %u local, %u shared, %u cluster\n",
		image->param_bytes, image->local_bytes, image->shared_bytes,
		image->cluster_bytes);
	for (u32 i = 0; i < image->functions; i++)
		if (functions[i] != HETACC_NO_FUNCTION)
			fprintf(out, "; function %u is @%u\n", i, functions[i]);
	for (u32 i = 0; i < image->insns; i++) {
		if (lines && lines[i].file &&
		    (lines[i].file != shown.file ||
		     lines[i].line != shown.line)) {
			shown = lines[i];
			fprintf(out, "; %s:%u\n", shown.file, shown.line);
		}
		fprintf(out, "%6u  ", i);
		print_insn(out, image, &insns[i]);
	}
}
