// SPDX-License-Identifier: MIT
/* Parses operands, and reads and writes them as values of a type. */
#include "lower.h"

/* Whether the token after the current one is a name. */
static bool name_follows(const struct lexer *lex)
{
	struct lexer ahead = *lex;

	lex_next(&ahead);
	return ahead.kind == TOKEN_NAME && !lex_at(&ahead, "WARP_SZ");
}

static void parse_scalar(struct lexer *lex, struct operand *operand)
{
	if ((lex_at(lex, "!") || lex_at(lex, "-")) && name_follows(lex)) {
		operand->inverted = lex_at(lex, "!");
		operand->negated = lex_at(lex, "-");
		lex_next(lex);
	}
	if (lex->kind != TOKEN_NAME || lex_at(lex, "WARP_SZ")) {
		operand->kind = OPERAND_LITERAL;
		operand->literal = parse_literal(lex);
		return;
	}
	operand->name = lex_next(lex);
	operand->kind = word_is(operand->name, "_") ? OPERAND_SINK :
						      OPERAND_NAME;
	if (lex->kind == TOKEN_DOTTED)
		operand->suffix = lex_next(lex);
	if (lex_accept(lex, "[")) {
		operand->indexed = true;
		operand->element = parse_integer(lex, UINT64_MAX);
		lex_expect(lex, "]");
	}
	if (lex_at(lex, "+") || lex_at(lex, "-"))
		operand->offset = parse_integer(lex, UINT64_MAX);
}

static void parse_list(struct lexer *lex, struct operand *operand)
{
	const char *close = word_is(lex_next(lex), "{") ? "}" : ")";

	operand->kind = OPERAND_LIST;
	if (lex_accept(lex, close))
		return;
	do {
		struct operand item = {};

		parse_scalar(lex, &item);
		vec_push(lex->pool, &operand->items, item);
	} while (lex_accept(lex, ","));
	lex_expect(lex, close);
}

/* "(1 + 2) * 3" is a constant; "(1)", "(1, 2)", "(x)" and "()" are lists. */
static bool list_follows(const struct lexer *lex)
{
	struct lexer ahead = *lex;

	lex_next(&ahead);
	if (name_follows(lex) || lex_at(&ahead, ")"))
		return true;
	lex_accept(&ahead, "-");
	lex_next(&ahead);
	return lex_at(&ahead, ",") ||
	       (lex_accept(&ahead, ")") &&
		(lex_at(&ahead, ";") || lex_at(&ahead, ",")));
}

void parse_operand(struct lexer *lex, struct operand *operand)
{
	if (lex_at(lex, "{") || (lex_at(lex, "(") && list_follows(lex))) {
		parse_list(lex, operand);
	} else if (lex_accept(lex, "[")) {
		parse_scalar(lex, operand);
		operand->bracketed = true;
		lex_expect(lex, "]");
	} else {
		parse_scalar(lex, operand);
	}
	if (lex_accept(lex, "|")) {
		struct operand *second = pool_new(lex->pool, struct operand);

		parse_scalar(lex, second);
		operand->second = second;
	}
}

static _Noreturn void bad_operand(const struct statement *s,
				  const struct operand *operand)
{
	if (operand->name.text)
		lex_fail(&s->body->lex,
			 "'%.*s' cannot be this operand of '%.*s'",
			 WORD_ARG(operand->name), WORD_ARG(s->text));
	lex_fail(&s->body->lex, "'%.*s' has an operand of the wrong kind",
		 WORD_ARG(s->text));
}

static const char *const components[2][4] = { { ".x", ".y", ".z", ".w" },
					      { ".r", ".g", ".b", ".a" } };

static struct variable *variable_of(const struct statement *s,
				    const struct operand *operand,
				    const struct binding *binding)
{
	if (operand->indexed)
		bad_operand(s, operand);
	if (binding->vector == 1 && !operand->suffix.text)
		return binding->variables[0];
	for (u32 i = 0; i < binding->vector && operand->suffix.text; i++)
		if (word_is(operand->suffix, components[0][i]) ||
		    word_is(operand->suffix, components[1][i]))
			return binding->variables[i];
	bad_operand(s, operand);
}

/* The number of items in a list or vector register; 1 for anything else. */
u32 operand_length(struct statement *s, const struct operand *operand)
{
	const struct binding *binding;

	if (operand->kind == OPERAND_LIST)
		return operand->items.count;
	if (operand->kind != OPERAND_NAME || operand->suffix.text)
		return 1;
	binding = body_find(s->body, operand->name);
	return binding && binding->kind == BINDING_REGISTER ? binding->vector :
							      1;
}

static struct operand operand_item(struct statement *s,
				   const struct operand *operand, u32 index,
				   u32 count)
{
	struct operand item = *operand;

	if (operand->kind != OPERAND_SINK &&
	    operand_length(s, operand) != count)
		lex_fail(&s->body->lex, "'%.*s' needs a vector of %u",
			 WORD_ARG(s->text), count);
	if (operand->kind == OPERAND_LIST)
		return operand->items.at[index];
	if (count > 1 && operand->kind == OPERAND_NAME)
		item.suffix = word_of(components[0][index]);
	return item;
}

/* A name's value, in whatever bank it comes. */
static struct node *read_name(struct statement *s,
			      const struct operand *operand)
{
	struct binding *binding = body_find(s->body, operand->name);
	enum type type = binding ? binding->type : TYPE_NONE;
	struct symbol *symbol;
	struct node *value;
	u64 offset;

	if (binding && binding->kind == BINDING_REGISTER) {
		value = ir_get(s->b, variable_of(s, operand, binding));
	} else if (binding) {
		value = binding_address(s->body, binding);
	} else {
		symbol =
			map_get(&s->body->symbol->text->symbols, operand->name);
		type = symbol ? symbol->type : TYPE_NONE;
		value = symbol ? symbol_address(s->body, symbol) :
				 special_register(s->body, operand);
	}
	if (!value || operand->negated || (operand->indexed && !type) ||
	    (value->bank == BANK_P ? operand->offset : operand->inverted))
		bad_operand(s, operand);
	if (operand->inverted)
		return ir_not(s->b, value);
	offset = operand->offset + operand->element * type_bytes(type);
	return offset ? ir_opi(s->b, OP_ADD_32, value, offset) : value;
}

struct node *operand_read(struct statement *s, const struct operand *operand,
			  enum type type)
{
	enum bank bank = type_bank(type);
	struct node *value;
	u64 bits;

	if (operand->kind == OPERAND_LIST && operand->items.count == 1)
		operand = &operand->items.at[0];
	if (operand->bracketed || operand->second ||
	    operand->kind > OPERAND_LITERAL)
		bad_operand(s, operand);
	if (operand->kind == OPERAND_LITERAL) {
		bits = literal_bits(&s->body->lex, operand->literal, type);
		return ir_const(s->b, bank, bank == BANK_P ? !!bits : bits);
	}
	value = read_name(s, operand);
	if (value->bank == BANK_D && bank == BANK_R)
		return ir_op1(s->b, OP_LOW, value);
	if (value->bank != bank)
		bad_operand(s, operand);
	return value;
}

/* A register that is wider than @type gets the value extended. */
void operand_write(struct statement *s, const struct operand *operand,
		   enum type type, struct node *value)
{
	bool sign = type_is_signed(type);
	const struct binding *binding;
	struct variable *variable;

	if (operand->kind == OPERAND_LIST && operand->items.count == 1)
		operand = &operand->items.at[0];
	if (operand->kind == OPERAND_SINK)
		return;
	if (operand->kind != OPERAND_NAME || operand->bracketed ||
	    operand->offset || operand->inverted || operand->negated)
		bad_operand(s, operand);
	binding = body_find(s->body, operand->name);
	if (!binding)
		lex_fail(&s->body->lex, "'%.*s' is not a declared register",
			 WORD_ARG(operand->name));
	if (binding->kind != BINDING_REGISTER)
		bad_operand(s, operand);
	variable = variable_of(s, operand, binding);
	if (value->bank == BANK_R &&
	    type_bytes(binding->type) > type_bytes(type)) {
		value = ir_extend(s->b, value, type_bits(type), sign);
		if (variable->bank == BANK_D)
			value = ir_op1(s->b, sign ? OP_SEXT : OP_ZEXT, value);
	}
	if (value->bank != variable->bank)
		bad_operand(s, operand);
	if (s->guard)
		value = ir_select(s->b, s->guard, value,
				  ir_get(s->b, variable));
	ir_set(s->b, variable, value);
}

struct node *source(struct statement *s, u32 index, enum type type)
{
	return operand_read(s, take_operand(s, index), type);
}

struct node *source_extended(struct statement *s, u32 index, enum type type)
{
	return ir_extend(s->b, source(s, index, type), type_bits(type),
			 type_is_signed(type));
}

/* The windows lie low, so that a 32-bit register can address them. */
struct node *source_address(struct statement *s, u32 index)
{
	const struct operand *operand = take_operand(s, index);
	struct node *address;

	if (!(operand->bracketed || operand->indexed) || operand->second ||
	    operand->kind > OPERAND_LITERAL)
		bad_operand(s, operand);
	if (operand->kind == OPERAND_LITERAL)
		return ir_const(s->b, BANK_D, operand->literal.bits);
	address = read_name(s, operand);
	if (address->bank == BANK_P)
		bad_operand(s, operand);
	return address->bank == BANK_R ? ir_op1(s->b, OP_ZEXT, address) :
					 address;
}

u64 source_literal(struct statement *s, u32 index, u64 limit)
{
	struct node *value = source(s, index, TYPE_U64);

	if (!is_const(value) || value->imm > limit)
		lex_fail(&s->body->lex,
			 "operand %u of '%.*s' must be a constant up to %llu",
			 index + 1, WORD_ARG(s->text), limit);
	return value->imm;
}

/* Writes the first operand. */
void result(struct statement *s, enum type type, struct node *value)
{
	const struct operand *operand = take_operand(s, 0);

	if (operand->second)
		bad_operand(s, operand);
	operand_write(s, operand, type, value);
}

void source_vector(struct statement *s, u32 index, enum type type, u32 count,
		   struct node **values)
{
	for (u32 i = 0; i < count; i++) {
		struct operand item =
			operand_item(s, take_operand(s, index), i, count);

		values[i] = operand_read(s, &item, type);
	}
}

void result_vector(struct statement *s, enum type type, u32 count,
		   struct node *const *values)
{
	for (u32 i = 0; i < count; i++) {
		struct operand item =
			operand_item(s, take_operand(s, 0), i, count);

		operand_write(s, &item, type, values[i]);
	}
}
