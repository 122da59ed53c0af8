// SPDX-License-Identifier: MIT
/* Reads one instruction, finds its row and checks that all of it was used. */
#include "lower.h"

static const struct family {
	const struct instruction *rows;
	bool only_computes;
} families[] = {
	{ ptx_integer_rows, true }, { ptx_bit_rows, true },
	{ ptx_float_rows, true },   { ptx_compare_rows, true },
	{ ptx_convert_rows, true }, { ptx_video_rows, true },
	{ ptx_memory_rows, false }, { ptx_async_rows, false },
	{ ptx_matrix_rows, false }, { ptx_sync_rows, false },
	{ ptx_flow_rows, false },
};

/* One of the rows that have the same name. */
struct candidate {
	const struct instruction *row;
	bool only_computes;
	const struct candidate *next;
};

static void index_rows(struct program *program, const struct family *family)
{
	for (const struct instruction *row = family->rows; row->name; row++) {
		struct candidate *c =
			pool_new(&program->pool, struct candidate);

		c->row = row;
		c->only_computes = family->only_computes;
		c->next = map_get(&program->instructions, word_of(row->name));
		map_set(&program->pool, &program->instructions,
			word_of(row->name), c);
	}
}

void refuse(const struct statement *s)
{
	lex_fail(&s->body->lex, "unsupported instruction '%.*s'",
		 WORD_ARG(s->text));
}

bool take(struct statement *s, const char *modifier)
{
	for (u32 i = 0; i < s->nr_modifiers; i++) {
		if (word_is(s->modifiers[i], modifier)) {
			s->modifiers[i] = s->modifiers[--s->nr_modifiers];
			return true;
		}
	}
	return false;
}

int take_one_of(struct statement *s, const char *const *modifiers)
{
	for (int i = 0; s->nr_modifiers && modifiers[i]; i++)
		if (take(s, modifiers[i]))
			return i;
	return -1;
}

/* The next type, which must be one of @allowed. */
enum type take_type(struct statement *s, u32 allowed)
{
	enum type type = s->nr_types ? s->types[0] : TYPE_NONE;

	if (!(allowed >> type & 1))
		refuse(s);
	if (type)
		memmove(s->types, s->types + 1, --s->nr_types * sizeof(type));
	return type;
}

const struct operand *take_operand(struct statement *s, u32 index)
{
	if (index >= s->nr_operands)
		lex_fail(&s->body->lex, "'%.*s' has too few operands",
			 WORD_ARG(s->text));
	s->operands_taken = max_t(u32, s->operands_taken, index + 1);
	return &s->operands[index];
}

static void read_modifiers(struct statement *s, struct word mnemonic)
{
	struct lexer *lex = &s->body->lex;
	bool overflow = false;

	s->text = mnemonic;
	while (lex->kind == TOKEN_DOTTED) {
		enum type type = type_named(lex->token);

		s->text.length = lex->next - mnemonic.text;
		if (type && s->nr_types < MAX_TYPES)
			s->types[s->nr_types++] = type;
		else if (s->nr_modifiers < MAX_MODIFIERS)
			s->modifiers[s->nr_modifiers++] = lex->token;
		else
			overflow = true;
		lex_next(lex);
	}
	if (overflow)
		refuse(s);
}

static void read_operands(struct statement *s)
{
	struct lexer *lex = &s->body->lex;

	if (lex_at(lex, ";"))
		return;
	do {
		if (s->nr_operands == MAX_OPERANDS)
			refuse(s);
		parse_operand(lex, &s->operands[s->nr_operands++]);
	} while (lex_accept(lex, ","));
	if (!lex_at(lex, ";"))
		lex_unexpected(lex, "',' or ';'");
}

static const struct candidate *find_row(struct statement *s, struct word name)
{
	struct program *program = s->body->program;
	enum type first = s->nr_types ? s->types[0] : TYPE_NONE;
	const struct candidate *c;

	if (!program->instructions.count)
		for (u32 i = 0; i < ARRAY_SIZE(families); i++)
			index_rows(program, &families[i]);
	for (c = map_get(&program->instructions, name); c; c = c->next)
		if (c->row->types >> first & 1)
			return c;
	refuse(s);
}

void lower_statement(struct body *body, struct word mnemonic,
		     struct node *guard)
{
	struct builder *b = &body->builder;
	struct statement s = { .body = body, .b = b };
	const struct candidate *found;
	struct block *after = NULL;
	struct node *value;

	read_modifiers(&s, mnemonic);
	found = find_row(&s, mnemonic);
	s.row = found->row;
	s.type = take_type(&s, s.row->types);
	read_operands(&s);

	if (guard && !found->only_computes) {
		struct block *guarded = ir_block(b->function);

		after = ir_block(b->function);
		ir_branch(b, guard, guarded, after);
		b->block = guarded;
	} else {
		s.guard = guard;
	}
	value = s.row->lower(&s);
	if (s.nr_modifiers || s.nr_types)
		refuse(&s);
	if (value)
		result(&s, s.type, value);
	if (s.operands_taken < s.nr_operands)
		lex_fail(&body->lex, "'%.*s' has too many operands",
			 WORD_ARG(s.text));
	if (after) {
		ir_jump(b, after);
		b->block = after;
	}
	lex_next(&body->lex);
}
