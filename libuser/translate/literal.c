// SPDX-License-Identifier: MIT
/* Numbers and constant expressions, which follow C's rules in 64 bits. */
#include <locale.h>
#include <stdlib.h>

#include "lex.h"

#define MAX_NESTING 64

union real {
	double f64;
	float f32;
	u64 bits;
	u32 low;
};

static struct literal parse_real(struct lexer *lex, char **end)
{
	/* The application may have chosen a locale with a decimal comma. */
	locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
	union real real;

	if (!plain)
		lex_fail(lex, "out of memory");
	real.f64 = strtod_l(lex->token.text, end, plain);
	freelocale(plain);
	return (struct literal){ TYPE_F64, real.bits };
}

static struct literal parse_number(struct lexer *lex)
{
	const char *text = lex->token.text;
	char base = text[0] == '0' ? text[1] | 0x20 : 0;
	struct literal literal = { TYPE_S64, 0 };
	char *end;

	errno = 0;
	if ((base == 'f' && lex->token.length == 10) ||
	    (base == 'd' && lex->token.length == 18)) {
		literal.type = base == 'f' ? TYPE_F32 : TYPE_F64;
		literal.bits = strtoull(text + 2, &end, 16);
	} else if (base != 'x' &&
		   strcspn(text, ".eE, ;\n") < lex->token.length) {
		literal = parse_real(lex, &end);
		errno = 0;
	} else {
		literal.bits = base == 'b' ? strtoull(text + 2, &end, 2) :
					     strtoull(text, &end, 0);
		if (*end == 'U' || (s64)literal.bits < 0)
			literal.type = TYPE_U64;
		end += *end == 'U';
	}
	if (errno || end != lex->next)
		lex_fail(lex, "bad number '%.*s'", WORD_ARG(lex->token));
	lex_next(lex);
	return literal;
}

static u64 integer_of(const struct lexer *lex, struct literal literal)
{
	if (type_is_float(literal.type))
		lex_fail(lex, "expected an integer, not a float");
	return literal.bits;
}

static struct literal parse_binary(struct lexer *lex, int level, int depth);

static struct literal parse_unary(struct lexer *lex, int depth)
{
	struct literal x;

	if (depth > MAX_NESTING)
		lex_fail(lex, "the expression is nested too deeply");
	if (lex->kind == TOKEN_NUMBER)
		return parse_number(lex);
	if (lex_accept(lex, "WARP_SZ"))
		return (struct literal){ TYPE_S64, HETACC_WARP_SIZE };
	if (lex_accept(lex, "(")) {
		x = parse_binary(lex, 0, depth + 1);
		lex_expect(lex, ")");
		return x;
	}
	if (lex->token.length != 1 || !strchr("+-~!", lex->token.text[0]))
		lex_unexpected(lex, "a number");

	char sign = lex_next(lex).text[0];

	x = parse_unary(lex, depth + 1);
	if (sign == '-' && type_is_float(x.type))
		x.bits ^= 1ull << (type_bytes(x.type) * 8 - 1);
	else if (sign == '-')
		x.bits = -x.bits;
	else if (sign == '~')
		x = (struct literal){ TYPE_U64, ~integer_of(lex, x) };
	else if (sign == '!')
		x = (struct literal){ TYPE_S64, !integer_of(lex, x) };
	return x;
}

static const struct operation {
	const char *mark;
	char code;
	int level;
} operations[] = {
	{ "|", '|', 1 },  { "^", '^', 2 }, { "&", '&', 3 }, { "<<", '<', 4 },
	{ ">>", '>', 4 }, { "+", '+', 5 }, { "-", '-', 5 }, { "*", '*', 6 },
	{ "/", '/', 6 },  { "%", '%', 6 },
};

static u64 apply(const struct lexer *lex, char code, u64 x, u64 y, bool sign)
{
	switch (code) {
	case '|':
		return x | y;
	case '^':
		return x ^ y;
	case '&':
		return x & y;
	case '<':
		return x << (y & 63);
	case '>':
		return sign ? (u64)((s64)x >> (y & 63)) : x >> (y & 63);
	case '+':
		return x + y;
	case '-':
		return x - y;
	case '*':
		return x * y;
	}
	if (!y)
		lex_fail(lex, "division by zero in a constant");
	if (code == '%')
		return x % y;
	return sign ? (u64)((__int128)(s64)x / (s64)y) : x / y;
}

static struct literal parse_binary(struct lexer *lex, int level, int depth)
{
	struct literal x = parse_unary(lex, depth), y;

	for (;;) {
		const struct operation *op = NULL;

		for (u32 i = 0; i < ARRAY_SIZE(operations); i++)
			if (lex_at(lex, operations[i].mark))
				op = &operations[i];
		if (!op || op->level <= level)
			return x;
		lex_next(lex);
		y = parse_binary(lex, op->level, depth + 1);
		x.bits = apply(lex, op->code, integer_of(lex, x),
			       integer_of(lex, y),
			       x.type == TYPE_S64 && y.type == TYPE_S64);
		if (y.type == TYPE_U64)
			x.type = TYPE_U64;
	}
}

struct literal parse_literal(struct lexer *lex)
{
	return parse_binary(lex, 0, 0);
}

u64 parse_integer(struct lexer *lex, u64 limit)
{
	u64 value = integer_of(lex, parse_literal(lex));

	if (value > limit)
		lex_fail(lex, "%llu is above the limit of %llu", value, limit);
	return value;
}

/* The bits of @literal where a value of @type is wanted. */
u64 literal_bits(const struct lexer *lex, struct literal literal,
		 enum type type)
{
	union real real = { .bits = literal.bits };

	if (!type_is_float(literal.type)) {
		if (type != TYPE_F32 && type != TYPE_F64)
			return literal.bits;
		real.f64 = (s64)literal.bits;
	} else if (type_bytes(type) == type_bytes(literal.type)) {
		return literal.bits;
	} else if (literal.type == TYPE_F32) {
		real.f64 = real.f32;
	}
	if (type_bytes(type) == 8)
		return real.bits;
	if (type_bytes(type) != 4)
		lex_fail(lex, "a float constant needs 32 or 64 bits");
	real.f32 = real.f64;
	return real.low;
}
