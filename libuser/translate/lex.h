/* SPDX-License-Identifier: MIT */
/* The tokens of PTX, and the phrases that both a text and a body contain. */
#ifndef PTX_LEX_H
#define PTX_LEX_H

#include "pool.h"
#include "translate.h"

enum token_kind {
	TOKEN_END,
	TOKEN_NAME,
	TOKEN_DOTTED, /* a directive, or one modifier of an instruction */
	TOKEN_NUMBER,
	TOKEN_STRING, /* with its quotes */
	TOKEN_MARK,
};

struct lexer {
	struct pool *pool;
	const char *name; /* of the text */
	const char *next; /* just after the token; the text ends in a NUL */
	u32 next_line;
	const struct ptx_line *origin; /* the source line, if one is known */

	enum token_kind kind;
	struct word token;
	u32 line;
};

void lex_start(struct lexer *lex, struct pool *pool, const char *name,
	       const char *text, u32 line);
struct word lex_next(struct lexer *lex); /* returns the token that it leaves */
bool lex_accept(struct lexer *lex, const char *token);
void lex_expect(struct lexer *lex, const char *token);
struct word lex_take(struct lexer *lex, enum token_kind kind);
void lex_skip_braces(struct lexer *lex);
void lex_skip_line(struct lexer *lex);
void lex_skip_statement(struct lexer *lex);
_Noreturn void lex_fail(const struct lexer *lex, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
_Noreturn void lex_unexpected(const struct lexer *lex, const char *wanted);

static inline bool lex_at(const struct lexer *lex, const char *token)
{
	return word_is(lex->token, token);
}

/* clang-format off */
#define PTX_TYPES(X) \
	X(B8, "b8", 1) X(B16, "b16", 2) X(B32, "b32", 4) X(B64, "b64", 8) \
	X(U8, "u8", 1) X(U16, "u16", 2) X(U32, "u32", 4) X(U64, "u64", 8) \
	X(S8, "s8", 1) X(S16, "s16", 2) X(S32, "s32", 4) X(S64, "s64", 8) \
	X(F16, "f16", 2) X(F16X2, "f16x2", 4) X(F32, "f32", 4) \
	X(BF16, "bf16", 2) X(BF16X2, "bf16x2", 4) X(TF32, "tf32", 4) \
	X(F64, "f64", 8) X(PRED, "pred", 1)

enum type {
	TYPE_NONE,
#define TYPE_ENUM(id, name, bytes) TYPE_##id,
	PTX_TYPES(TYPE_ENUM)
#undef TYPE_ENUM
	TYPE_COUNT
};
/* clang-format on */

enum type type_named(struct word dotted);
u32 type_bytes(enum type type);

static inline bool type_is_signed(enum type type)
{
	return type >= TYPE_S8 && type <= TYPE_S64;
}

static inline bool type_is_float(enum type type)
{
	return type >= TYPE_F16 && type <= TYPE_F64;
}

struct literal {
	enum type type; /* S64, U64, F32 or F64 */
	u64 bits;
};

struct literal parse_literal(struct lexer *lex); /* any constant expression */
u64 parse_integer(struct lexer *lex, u64 limit);
u64 literal_bits(const struct lexer *lex, struct literal literal,
		 enum type type);

#define MAX_DIMENSIONS 8

/* What follows a state space: ".align 4 .b8 name[2][3]", ".b32 %r<9>". */
struct declaration {
	enum type type;
	u32 vector; /* 1 for a scalar */
	u32 align;
	bool managed;

	struct word name;
	u32 range; /* how many numbered registers, or 0 */
	u64 bytes; /* 0 if the first dimension is left open */
	u32 dimensions;
	u64 strides[MAX_DIMENSIONS];
};

void parse_qualifiers(struct lexer *lex, struct declaration *declaration);
void parse_declarator(struct lexer *lex, struct declaration *declaration);

struct parameter {
	struct word name;
	enum type type;
	bool in_register;
	u32 bytes;
	u32 align;
};

struct prototype {
	VEC(struct parameter) results, params;
};

/* Reads "(results) name (params)", where each list may be missing. */
struct word parse_prototype(struct lexer *lex, struct prototype *prototype);

#endif /* PTX_LEX_H */
