/* SPDX-License-Identifier: MIT */
/*
 * The rows of instructions.txt: their operands, kernels and digests. The test
 * and the recorder both use this, so a change here needs a new recording.
 */
#ifndef HETACC_TESTS_FORMS_H
#define HETACC_TESTS_FORMS_H

#include <stdio.h>
#include <stdlib.h>

#include "kernels/base.h"

#define FORM_THREADS 256
#define FORM_CASES 1536 /* every pair of edges, then random values */
#define FORM_EDGES 32
#define FORM_SOURCES 4

struct form {
	u32 digest;
	char kinds[FORM_SOURCES + 3]; /* the result's, a colon, the sources' */
	const char *text;
};

/* What a kernel's only parameter points to. */
struct form_memory {
	u64 sources[FORM_CASES][FORM_SOURCES];
	u64 scratch[FORM_CASES][FORM_SOURCES];
	u64 results[FORM_CASES];
};

static const struct form_kind {
	char letter;
	u32 bits; /* of the register */
	u32 parts;
	u32 fraction; /* the bits of a float's */
	u32 range; /* of a small integer */
} form_kinds[] = {
	{ 'p', 1, 1, 0, 0 },   { 'h', 16, 1, 0, 0 },  { 'i', 32, 1, 0, 0 },
	{ 'l', 64, 1, 0, 0 },  { 'v', 32, 4, 0, 0 },  { 'k', 32, 1, 0, 32 },
	{ 'n', 32, 1, 0, 70 }, { 'e', 16, 1, 10, 0 }, { 'E', 32, 2, 10, 0 },
	{ 'y', 16, 1, 7, 0 },  { 'Y', 32, 2, 7, 0 },  { 'f', 32, 1, 23, 0 },
	{ 'd', 64, 1, 52, 0 },
};

static inline const struct form_kind *form_kind(char letter)
{
	for (u32 i = 0; i < ARRAY_SIZE(form_kinds); i++)
		if (form_kinds[i].letter == letter)
			return &form_kinds[i];
	fprintf(stderr, "no kind of operand is called '%c'\n", letter);
	abort();
}

/* Returns false for a comment or an empty line. */
static inline bool form_parse(char *line, struct form *form)
{
	int used = 0;

	line[strcspn(line, "\n")] = '\0';
	if (!*line || *line == '#')
		return false;
	if (sscanf(line, "%x %6s %n", &form->digest, form->kinds, &used) != 2) {
		fprintf(stderr, "bad row: %s\n", line);
		abort();
	}
	form->text = line + used;
	return true;
}

static inline u64 form_mix(u64 x)
{
	x = (x ^ x >> 31) * 0x9e3779b97f4a7c15 + 1;
	x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
	return x ^ x >> 32;
}

static inline u64 form_ones(u32 count)
{
	return count < 64 ? (1ull << count) - 1 : ~0ull;
}

/* Odd edges are the complements of the even ones. */
static inline u64 integer_edge(u32 bits, u32 edge)
{
	const u64 top = 1ull << (bits - 1);
	const u64 edges[FORM_EDGES / 2] = {
		0,	     1,	      2,	 7,
		0x7f,	     0x80,    0xff,	 0x7fff,
		0x8000,	     0xffff,  0x1000001, 0x7fffffff,
		0x180000000, top - 1, top - 2,	 0x5a5a5a5a5a5a5a5b,
	};

	return edges[edge / 2] ^ -(u64)(edge & 1);
}

/* Odd edges are the negatives of the even ones. */
static inline u64 float_edge(u32 bits, u32 fraction, u32 edge)
{
	const u64 unit = 1ull << fraction, sign = 1ull << (bits - 1);
	const u64 infinity = sign - unit, one = sign / 2 - unit;
	const u64 edges[FORM_EDGES / 2] = {
		0,
		1,
		unit - 1,
		unit,
		unit + 1,
		one - unit,
		one - 1,
		one,
		one + 1,
		one + unit / 2,
		one + unit + unit / 4,
		one + (bits > 16 ? 31 : 8) * unit,
		one + (bits > 16 ? 63 : 15) * unit,
		infinity - 1,
		infinity,
		infinity + unit / 2,
	};

	return edges[edge / 2] | (edge & 1 ? sign : 0);
}

/* Trailing zeros make ties, and exponents near 0 make sums and products meet. */
static inline u64 random_value(u32 bits, u32 fraction, u64 seed)
{
	u64 x = form_mix(seed), choice = form_mix(x);
	u32 spread = bits == 16 ? 8 : choice & 1 << 16 ? 4 : 40;
	u64 exponent = form_ones(bits - fraction - 2) - spread +
		       (choice >> 32) % (2 * spread);

	if (choice & 1 << 8)
		x &= ~form_ones(choice % (fraction ?: bits));
	if (!fraction)
		return choice & 1 << 9 ?
			       x :
			       (x & form_ones(bits)) >> (choice >> 32) % bits;
	if (!(choice & 3 << 9))
		return x;
	return (x & form_ones(fraction)) | exponent << fraction |
	       choice >> 63 << (bits - 1);
}

static inline u64 form_operand(const struct form_kind *kind, u32 source,
			       u32 index)
{
	u32 bits = kind->bits / kind->parts;
	u64 seed = (u64)index << 8 | source << 4, value = 0;
	u32 edge = source == 0 ? index :
		   source == 1 ? index / FORM_EDGES :
				 form_mix(seed);

	if (kind->range)
		return (source == 1 ? edge : form_mix(seed)) % kind->range;
	if (kind->bits == 1)
		return form_mix(seed) & 1;
	for (u32 i = 0; i < kind->parts; i++, edge += 5 + 2 * source) {
		u64 part =
			index >= FORM_EDGES * FORM_EDGES ?
				random_value(bits, kind->fraction, seed + i) :
			kind->fraction ? float_edge(bits, kind->fraction,
						    edge % FORM_EDGES) :
					 integer_edge(bits, edge % FORM_EDGES);

		value |= (part & form_ones(bits)) << i * bits;
	}
	return value;
}

static inline void form_fill(const struct form *form,
			     struct form_memory *memory)
{
	for (u32 source = 0; form->kinds[source + 2]; source++) {
		const struct form_kind *kind =
			form_kind(form->kinds[source + 2]);

		for (u32 i = 0; i < FORM_CASES; i++)
			memory->sources[i][source] =
				form_operand(kind, source, i);
	}
}

static inline void form_declare(FILE *out, char letter, char name)
{
	if (letter == 'p')
		fprintf(out, ".reg .pred %c;\n", name);
	else
		fprintf(out, ".reg .b%u %c;\n", form_kind(letter)->bits, name);
}

/* The start of a kernel, up to where %at points to the thread's sources. */
static inline void form_begin(FILE *out, const struct form *form)
{
	fprintf(out,
		".version 8.2\n.target sm_80\n.address_size 64\n"
		".visible .entry form(.param .u64 memory) {\n"
		".shared .align 16 .b8 on_chip[%u];\n"
		".local .align 16 .b8 own[32];\n"
		".reg .pred p, q;\n.reg .b16 h<4>;\n.reg .b32 r<8>, s, %%i, %%x;\n"
		".reg .b64 w<4>, m, %%at, %%to, %%y;\n"
		"ld.param.u64 %%y, [memory];\n"
		"mov.u32 %%i, %%ctaid.x; mov.u32 %%x, %%tid.x;\n"
		"mad.lo.u32 %%i, %%i, %u, %%x;\n"
		"mad.wide.u32 %%at, %%i, 32, %%y; mad.wide.u32 %%to, %%i, 8, %%y;\n"
		"add.u64 m, %%at, %zu; add.u64 %%to, %%to, %zu;\n"
		"mov.u32 s, on_chip; mad.lo.u32 s, %%x, 32, s;\n",
		FORM_THREADS * 32, FORM_THREADS,
		offsetof(struct form_memory, scratch),
		offsetof(struct form_memory, results));
	form_declare(out, form->kinds[0], 'd');
	for (u32 i = 0; form->kinds[i + 2]; i++)
		form_declare(out, form->kinds[i + 2], "abce"[i]);
}

static inline void form_load(FILE *out, const struct form *form, u32 source,
			     u32 index)
{
	u32 bits = form_kind(form->kinds[source + 2])->bits;
	u32 offset = (index * FORM_SOURCES + source) * 8;

	if (bits == 1)
		fprintf(out, "ld.u32 %%x, [%%at+%u]; setp.ne.u32 %c, %%x, 0;\n",
			offset, "abce"[source]);
	else
		fprintf(out, "ld.b%u %c, [%%at+%u];\n", bits, "abce"[source],
			offset);
}

static inline void form_compute(FILE *out, const struct form *form, u32 index)
{
	u32 bits = form_kind(form->kinds[0])->bits;

	fprintf(out, "{ %s; }\n", form->text);
	if (bits == 1)
		fputs("selp.u64 %y, 1, 0, d;\n", out);
	else
		fprintf(out, "cvt.u64.u%u %%y, d;\n", bits);
	fprintf(out, "st.u64 [%%to+%u], %%y;\n", index * 8);
}

/* A kernel in which each thread does one case. The caller frees it. */
static inline char *form_kernel(const struct form *form)
{
	size_t bytes;
	char *text;
	FILE *out = open_memstream(&text, &bytes);

	form_begin(out, form);
	for (u32 i = 0; form->kinds[i + 2]; i++)
		form_load(out, form, i, 0);
	form_compute(out, form, 0);
	fputs("}\n", out);
	fclose(out);
	return text;
}

/* Makes all NaNs the same. */
static inline u64 form_canonical(const struct form *form, u64 result)
{
	const struct form_kind *kind = form_kind(form->kinds[0]);
	u32 bits = kind->bits / kind->parts;
	u64 magnitude = form_ones(bits - 1);

	for (u32 i = 0; i < kind->parts && kind->fraction; i++)
		if ((result >> i * bits & magnitude) >
		    magnitude - form_ones(kind->fraction))
			result |= form_ones(bits) << i * bits;
	return result;
}

static inline u32 form_digest(const struct form *form, const u64 *results)
{
	u64 digest = 0;

	for (u32 i = 0; i < FORM_CASES; i++)
		digest = form_mix(digest + form_canonical(form, results[i]));
	return digest;
}

#endif /* HETACC_TESTS_FORMS_H */
