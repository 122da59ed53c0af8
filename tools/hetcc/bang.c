// SPDX-License-Identifier: MIT
/* BANG C: its rewriting rules, and the options of cncc and cnas. */
#include <ctype.h>
#include <string.h>

#include "tools/hetcc/language.h"

#define ON_CHIP(tag) \
	"__attribute__((shared, aligned(64), abi_tag(\"" tag "\")))"

static const struct {
	const char *word, *means;
} memories[] = {
	{ "__nram__", ON_CHIP("hetacc_nram") },
	{ "__wram__", ON_CHIP("hetacc_wram") },
	{ "__mlu_shared__", ON_CHIP("hetacc_cluster") },
};

/*
 * A local that is not an array and has an initialiser gets its value on every
 * run, and a local pointer only says where it points. Both are plain locals.
 */
static bool is_plain_local(const struct tokens *source, size_t at)
{
	size_t stop = tokens_find(source, at, STRINGS(";", "=", "[", ",", ")"));

	if (token_is(source, stop, ")"))
		return true;
	if (!source->items[at].in_function || token_is(source, stop, "["))
		return false;
	return token_is(source, stop, "=") ||
	       tokens_find(source, at, STRINGS("*", ";")) < stop;
}

/* 3.14h is a half. */
static void rewrite_literal(struct token *token)
{
	const char *text = token->text;
	int digits = (int)strlen(text) - 1;

	if (token->kind == TOKEN_NUMBER && tolower(text[digits]) == 'h' &&
	    strpbrk(text, ".eE"))
		token->text = format("%.*sf16", digits, text);
}

static void rewrite(struct tokens *source)
{
	for (size_t at = 0; at < source->count; at++) {
		rewrite_literal(&source->items[at]);
		for (size_t i = 0; i < ARRAY_SIZE(memories); i++)
			if (token_is(source, at, memories[i].word))
				source->items[at].text =
					is_plain_local(source, at) ?
						"" :
						memories[i].means;
	}
}

/* clang-format off */
static const struct option_row cncc_options[] = {
	{ "-i",				SEPARATE, add_file, NULL },
	/* cnas makes an object of the assembly from cncc -S. */
	{ "--device-only",		FLAG,	set_goal, "-c" },
	{ "--bang-mlu-arch --bang-arch --mcpu -Xbang-cnas",
					VALUE,	NULL, NULL },
	{ "--bang-device-only --bang-wram-align64",
					FLAG,	NULL, NULL },
	{ NULL },
};
/* clang-format on */

const struct language bang_language = {
	.names = STRINGS("bang", "mlu"),
	.extensions = STRINGS(".mlu"),
	.programs = STRINGS("cncc", "cnas"),
	.version = "cncc v4.0.0 look-alike\n",
	.options = cncc_options,
	.prelude = "bang/hetacc_bang_prelude.h",
	.rewrite = rewrite,
	.exports_kernels = true,
};
