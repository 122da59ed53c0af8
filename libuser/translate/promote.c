// SPDX-License-Identifier: MIT
/*
 * Turns a slot into variables if its address is only used to load and store at
 * known offsets. The slot is cut wherever an access starts or ends, and each
 * piece is the low bits of a variable.
 */
#include "passes.h"

#define MAX_PROMOTED_BYTES 2048

struct slot_pieces {
	bool escapes;
	bool *cuts; /* by offset */
	struct variable **variables;
};

struct promotion {
	struct builder b;
	VEC(struct slot *) slots;
	node_list accesses;
};

static struct slot_pieces *pieces_of(struct promotion *p, struct slot *slot)
{
	struct pool *pool = ir_pool(p->b.function);

	if (slot->pieces)
		return slot->pieces;
	vec_push(pool, &p->slots, slot);
	slot->pieces = pool_new(pool, struct slot_pieces);
	slot->pieces->escapes = slot->bytes > MAX_PROMOTED_BYTES;
	if (!slot->pieces->escapes) {
		slot->pieces->cuts = pool_array(pool, bool, slot->bytes + 1);
		slot->pieces->variables =
			pool_array(pool, struct variable *, slot->bytes);
	}
	return slot->pieces;
}

static u64 offset_of(const struct node *access)
{
	return access->args[0]->imm + access->imm;
}

static void note_use(struct promotion *p, struct node *user, u32 index)
{
	struct slot *slot = user->args[index]->slot;
	struct slot_pieces *pieces = pieces_of(p, slot);
	u32 bytes = op_access_bytes(user->op);

	if (index || !bytes || bytes > 8 || !is_value(user->args[1], 0) ||
	    offset_of(user) % bytes || offset_of(user) >= slot->bytes ||
	    offset_of(user) + bytes > slot->bytes)
		pieces->escapes = true;
	if (pieces->escapes)
		return;
	pieces->cuts[offset_of(user)] = true;
	pieces->cuts[offset_of(user) + bytes] = true;
	vec_push(ir_pool(p->b.function), &p->accesses, user);
}

/* The size of the piece at @offset, in an access that ends at @end. */
static u32 piece_bytes(const struct slot_pieces *pieces, u32 offset, u32 end)
{
	u32 bytes = 1;

	while (offset + bytes < end && !pieces->cuts[offset + bytes])
		bytes++;
	return bytes;
}

static struct variable *piece(struct builder *b, struct slot_pieces *pieces,
			      u32 offset, u32 bytes)
{
	if (!pieces->variables[offset])
		pieces->variables[offset] =
			ir_variable(b, bytes == 8 ? BANK_D : BANK_R);
	return pieces->variables[offset];
}

static struct node *load(struct builder *b, struct slot_pieces *pieces,
			 u32 start, u32 bytes)
{
	struct node *value = NULL, *x;

	if (bytes == 8 && piece_bytes(pieces, start, start + 8) < 8) {
		x = load(b, pieces, start, 4);
		return ir_op2(b, OP_PACK, x, load(b, pieces, start + 4, 4));
	}
	for (u32 at = start, size; at < start + bytes; at += size) {
		size = piece_bytes(pieces, at, start + bytes);
		x = ir_extend(b, ir_get(b, piece(b, pieces, at, size)),
			      size * 8, false);
		value = value ? ir_op2(b, OP_OR_32, value,
				       ir_opi(b, OP_SHL_32, x,
					      (at - start) * 8)) :
				x;
	}
	return value;
}

static void store(struct builder *b, struct slot_pieces *pieces, u32 start,
		  u32 bytes, struct node *value)
{
	if (bytes == 8 && piece_bytes(pieces, start, start + 8) < 8) {
		store(b, pieces, start, 4, ir_op1(b, OP_LOW, value));
		store(b, pieces, start + 4, 4, ir_op1(b, OP_HIGH, value));
		return;
	}
	for (u32 at = start, size; at < start + bytes; at += size) {
		size = piece_bytes(pieces, at, start + bytes);
		ir_set(b, piece(b, pieces, at, size),
		       at == start ?
			       value :
			       ir_opi(b, OP_SHR_U32, value, (at - start) * 8));
	}
}

static void replace_access(struct builder *b, struct node *access)
{
	struct slot_pieces *pieces = access->args[0]->slot->pieces;
	u32 bytes = op_access_bytes(access->op);
	struct node *value;

	ir_move_to(b, access);
	if (op_is_store(access->op)) {
		store(b, pieces, offset_of(access), bytes, access->args[2]);
		ir_remove(access);
		return;
	}
	value = load(b, pieces, offset_of(access), bytes);
	if (access->op == OP_LD_S8 || access->op == OP_LD_S16)
		value = ir_extend(b, value, bytes * 8, true);
	ir_replace(access, value);
}

/* Returns whether there are new variables for pass_ssa(). */
bool promote_slots(struct function *function)
{
	struct promotion p = { .b.function = function };
	bool promoted = false;
	struct block *block;
	struct slot *slot;
	struct node *node;

	vec_for_each(block, &function->blocks)
		for_each_node(node, block)
			for (u32 i = 0; i < node->nr_args; i++)
				if (node->args[i] &&
				    node->args[i]->op == OP_SLOT)
					note_use(&p, node, i);
	vec_for_each(node, &p.accesses) {
		if (!node->args[0]->slot->pieces->escapes) {
			replace_access(&p.b, node);
			promoted = true;
		}
	}
	vec_for_each(slot, &p.slots)
		slot->pieces = NULL;
	ir_resolve(function);
	return promoted;
}
