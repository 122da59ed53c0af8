// SPDX-License-Identifier: MIT
/* Adds nodes to a function. */
#include "build.h"

void ir_move_to(struct builder *b, struct node *before)
{
	b->block = before->block;
	b->before = before;
	b->line = before->line;
}

/* Adds a node whose arguments the caller fills in. */
struct node *ir_place(struct builder *b, enum op op, enum bank bank,
		      u32 nr_args)
{
	struct node *node = ir_node(ir_pool(b->function), op, bank, nr_args);

	node->line = b->line;
	ir_insert(b->block, b->before, node);
	return node;
}

struct node *ir_op(struct builder *b, enum op op, u16 mod, struct node *x,
		   struct node *y, struct node *z)
{
	struct node *node;

	if (op_is_pure(op) && x)
		op = op_in_bank(op, x->bank);
	node = ir_place(b, op, ir_opcodes[op].dst, 3);
	node->mod = mod;
	node->args[0] = x;
	node->args[1] = y;
	node->args[2] = z;
	return b->known && op_is_pure(op) ? ir_simplify(b, node) : node;
}

static u64 input_bits(enum hetacc_input_kind kind, u64 value)
{
	switch (kind) {
	case HETACC_INPUT_CONSTANT:
		return value;
	case HETACC_INPUT_THREAD:
	case HETACC_INPUT_THREAD_RANK:
		return HETACC_MAX_THREADS - 1;
	case HETACC_INPUT_BLOCK_DIM:
		return HETACC_MAX_THREADS * 2 - 1;
	case HETACC_INPUT_BLOCK:
	case HETACC_INPUT_GRID_DIM:
		return value ? HETACC_MAX_GRID_YZ : HETACC_MAX_GRID_X;
	default:
		return ~0ull;
	}
}

struct node *ir_input(struct builder *b, enum bank bank,
		      enum hetacc_input_kind kind, u64 value)
{
	struct node like = { .op = OP_INPUT,
			     .mod = kind,
			     .bank = bank,
			     .imm = value };
	struct program *program = b->function->program;
	struct node *node = node_set_find(&program->inputs, &like);

	if (node)
		return node;
	node = ir_node(&program->pool, OP_INPUT, bank, 0);
	node->mod = kind;
	node->imm = value;
	node->zeros = ~input_bits(kind, value) & bank_mask(bank);
	node_set_add(&program->pool, &program->inputs, node);
	return node;
}

struct node *ir_slot(struct builder *b, struct slot *slot, u64 offset)
{
	struct node *node = ir_place(b, OP_SLOT, BANK_D, 0);

	node->slot = slot;
	node->imm = offset;
	return b->known ? ir_simplify(b, node) : node;
}

struct node *ir_result(struct builder *b, struct node *of, enum bank bank,
		       u32 index)
{
	struct node *node = ir_place(b, OP_RESULT, bank, 1);

	node->args[0] = of;
	node->imm = index;
	return node;
}

struct node *ir_load(struct builder *b, enum op op, u16 mod,
		     struct node *address, s32 offset)
{
	return ir_store(b, op, mod, address, offset, NULL);
}

/* Also makes atomics. The index is left for address.c to find. */
struct node *ir_store(struct builder *b, enum op op, u16 mod,
		      struct node *address, s32 offset, struct node *value)
{
	struct node *node = ir_op(b, op, mod, address, ir_u32(b, 0), value);

	node->imm = offset;
	return node;
}

/* Extends the low @bits of the 32-bit @x over the rest. */
struct node *ir_extend(struct builder *b, struct node *x, u32 bits, bool sign)
{
	if (bits >= 32)
		return x;
	if (!sign)
		return ir_opi(b, OP_AND_32, x, low_bits(bits));
	if (bits == 8 || bits == 16)
		return ir_permute(b, x, x, bits == 8 ? 0x8880 : 0x9910);
	return ir_opi(b, OP_SHR_S32, ir_opi(b, OP_SHL_32, x, 32 - bits),
		      32 - bits);
}

struct node *ir_select(struct builder *b, struct node *condition,
		       struct node *yes, struct node *no)
{
	if (yes->bank != BANK_P)
		return ir_op(b, OP_SEL_32, 0, yes, no, condition);
	yes = ir_pred(b, TABLE_A & TABLE_B, condition, yes);
	no = ir_pred(b, ~TABLE_A & TABLE_B, condition, no);
	return ir_pred(b, TABLE_A | TABLE_B, yes, no);
}

/* A copy of @x that no simplification sees through. */
struct node *ir_move(struct builder *b, struct node *x)
{
	struct node *node = ir_place(b, OP_COPY, x->bank, 1);

	node->args[0] = x;
	return node;
}

struct variable *ir_variable(struct builder *b, enum bank bank)
{
	struct variable *variable =
		pool_new(ir_pool(b->function), struct variable);

	variable->bank = bank;
	return variable;
}

/* The accesses to a variable within a block must be made in order. */
struct node *ir_get(struct builder *b, struct variable *variable)
{
	struct node *node = variable->latest;

	if (node && node->block == b->block)
		return node->op == OP_SET ? node->args[0] : node;
	node = ir_place(b, OP_GET, variable->bank, 0);
	node->variable = variable;
	variable->latest = node;
	return node;
}

void ir_set(struct builder *b, struct variable *variable, struct node *value)
{
	struct node *node = variable->latest;

	/* Only a block's last assignment is seen by a GET. */
	if (node && node->block == b->block && node->op == OP_SET) {
		ir_remove(node);
		ir_insert(b->block, b->before, node);
	} else {
		node = ir_place(b, OP_SET, BANK_NO, 1);
	}
	node->variable = variable;
	node->args[0] = value;
	variable->latest = node;
}

void ir_jump(struct builder *b, struct block *to)
{
	ir_op1(b, OP_BRA, NULL);
	b->block->succs[0] = to;
	ir_add_pred(ir_pool(b->function), to, b->block);
}

void ir_branch(struct builder *b, struct node *condition, struct block *yes,
	       struct block *no)
{
	ir_op1(b, OP_BRA_IF, condition);
	b->block->succs[0] = yes;
	b->block->succs[1] = no;
	ir_add_pred(ir_pool(b->function), yes, b->block);
	ir_add_pred(ir_pool(b->function), no, b->block);
}
