// SPDX-License-Identifier: MIT
/* Text of other people's choosing, in JSON and on a terminal. */
#include <ctype.h>
#include <err.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"

#define REPLACEMENT 0xfffd

/* Reads the next one or two UTF-16 units, which are what JSON escapes. */
static size_t read_units(const char **text, uint16_t units[2])
{
	static iconv_t to_utf16;
	size_t left = strlen(*text), room = 2 * sizeof(*units);
	char *in = (char *)*text, *out = (char *)units;

	if (!to_utf16)
		to_utf16 = iconv_open("UTF-16LE", "UTF-8");
	if (to_utf16 == (iconv_t)-1)
		err(EXIT_FAILURE, "iconv");
	iconv(to_utf16, &in, &left, &out, &room);
	if (in == *text) {
		units[0] = REPLACEMENT;
		++*text;
		return 1;
	}
	*text = in;
	return 2 - room / sizeof(*units);
}

void json_string(FILE *out, const char *text)
{
	fputc('"', out);
	while (*text) {
		uint16_t units[2];
		size_t count;

		if (*text >= ' ' && *text <= '~' && !strchr("\"\\", *text)) {
			fputc(*text++, out);
			continue;
		}
		count = read_units(&text, units);
		for (size_t i = 0; i < count; i++)
			fprintf(out, "\\u%04x", units[i]);
	}
	fputc('"', out);
}

void print_harmless(FILE *out, const char *text)
{
	for (; *text; text++)
		fputc(iscntrl((unsigned char)*text) ? '?' : *text, out);
}
