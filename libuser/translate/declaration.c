// SPDX-License-Identifier: MIT
/* Types, and the declarations of variables, registers and parameters. */
#include "lex.h"

#define MAX_ALIGN (1u << 20)
#define MAX_RANGE (1u << 22)
#define MAX_VARIABLE_BYTES (1ull << 40)

static const struct {
	const char *name;
	u32 bytes;
} types[TYPE_COUNT] = {
#define TYPE_ROW(id, name, bytes) [TYPE_##id] = { "." name, bytes },
	PTX_TYPES(TYPE_ROW)
#undef TYPE_ROW
};

enum type type_named(struct word dotted)
{
	for (enum type type = TYPE_NONE + 1; type < TYPE_COUNT; type++)
		if (word_is(dotted, types[type].name))
			return type;
	return TYPE_NONE;
}

u32 type_bytes(enum type type)
{
	return types[type].bytes;
}

static u32 parse_alignment(struct lexer *lex)
{
	u32 align = parse_integer(lex, MAX_ALIGN);

	if (!align || align & (align - 1))
		lex_fail(lex, "the alignment %u is no power of two", align);
	return align;
}

/* ".ptr .global .align 16" describes what a parameter points to: a hint. */
static void skip_pointee(struct lexer *lex)
{
	if (lex->kind == TOKEN_DOTTED && !lex_at(lex, ".align"))
		lex_next(lex);
	if (lex_accept(lex, ".align"))
		parse_alignment(lex);
}

void parse_qualifiers(struct lexer *lex, struct declaration *d)
{
	*d = (struct declaration){ .vector = 1 };
	while (lex->kind == TOKEN_DOTTED) {
		if (type_named(lex->token)) {
			d->type = type_named(lex_next(lex));
		} else if (lex_accept(lex, ".align")) {
			d->align = parse_alignment(lex);
		} else if (lex_at(lex, ".v2") || lex_at(lex, ".v4")) {
			d->vector = lex_next(lex).text[2] - '0';
		} else if (lex_accept(lex, ".b128")) {
			d->type = TYPE_B64;
			d->vector = 2;
		} else if (lex_accept(lex, ".ptr")) {
			skip_pointee(lex);
		} else if (lex_accept(lex, ".attribute")) {
			lex_expect(lex, "(");
			lex_expect(lex, ".managed");
			lex_expect(lex, ")");
			d->managed = true;
		} else if (lex_accept(lex, ".texref") ||
			   lex_accept(lex, ".samplerref") ||
			   lex_accept(lex, ".surfref")) {
			/* It holds the address of a texture or surface object. */
			d->type = TYPE_B64;
		} else {
			lex_fail(lex, "unsupported type or qualifier '%.*s'",
				 WORD_ARG(lex->token));
		}
	}
	if (!d->type)
		lex_unexpected(lex, "a type");
	if (!d->align)
		d->align = type_bytes(d->type) * d->vector ?: 1;
}

void parse_declarator(struct lexer *lex, struct declaration *d)
{
	u64 counts[MAX_DIMENSIONS];

	d->name = lex_take(lex, TOKEN_NAME);
	d->range = 0;
	if (lex_accept(lex, "<")) {
		d->range = parse_integer(lex, MAX_RANGE) ?: 1;
		lex_expect(lex, ">");
	}
	for (d->dimensions = 0; lex_accept(lex, "[");) {
		if (d->dimensions == MAX_DIMENSIONS - 1)
			lex_fail(lex, "too many dimensions");
		counts[d->dimensions++] =
			lex_at(lex, "]") ? 0 : parse_integer(lex, UINT64_MAX);
		lex_expect(lex, "]");
	}
	if (d->vector > 1)
		counts[d->dimensions++] = d->vector;

	d->bytes = type_bytes(d->type);
	for (u32 i = d->dimensions; i--;) {
		d->strides[i] = d->bytes;
		if (__builtin_mul_overflow(d->bytes, counts[i], &d->bytes) ||
		    d->bytes > MAX_VARIABLE_BYTES)
			lex_fail(lex, "'%.*s' is too large", WORD_ARG(d->name));
	}
}

static struct parameter parse_parameter(struct lexer *lex)
{
	bool in_register = lex_accept(lex, ".reg");
	struct declaration d;

	if (!in_register)
		lex_expect(lex, ".param");
	parse_qualifiers(lex, &d);
	parse_declarator(lex, &d);
	if (!d.type || d.range || (in_register && d.dimensions))
		lex_fail(lex, "the parameter '%.*s' has an unsupported type",
			 WORD_ARG(d.name));
	if (d.bytes > HETACC_MAX_LOCAL_BYTES)
		lex_fail(lex, "'%.*s' is too large", WORD_ARG(d.name));
	return (struct parameter){ d.name, d.type, in_register, d.bytes,
				   d.align };
}

static void parse_parameters(struct lexer *lex, struct prototype *prototype,
			     bool results)
{
	typeof(prototype->params) *list = results ? &prototype->results :
						    &prototype->params;

	if (!lex_accept(lex, "(") || lex_accept(lex, ")"))
		return;
	do
		vec_push(lex->pool, list, parse_parameter(lex));
	while (lex_accept(lex, ","));
	lex_expect(lex, ")");
}

struct word parse_prototype(struct lexer *lex, struct prototype *prototype)
{
	struct word name;

	*prototype = (struct prototype){};
	parse_parameters(lex, prototype, true);
	name = lex_take(lex, TOKEN_NAME);
	parse_parameters(lex, prototype, false);
	return name;
}
