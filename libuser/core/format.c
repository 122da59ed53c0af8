// SPDX-License-Identifier: MIT
/*
 * Turns one record into text. The C library does each conversion, and is only
 * ever given one that device/conversion.h has read, so never a %n.
 */
#include "device/conversion.h"
#include "services.h"

#define MAX_SPEC_BYTES 64

/* What is left of a record. A wild kernel may have left anything there. */
struct reader {
	const u8 *at;
	size_t left;
};

static void skip(struct reader *reader, size_t bytes)
{
	bytes = min_t(size_t, ALIGN(bytes, sizeof(u64)), reader->left);
	reader->at += bytes;
	reader->left -= bytes;
}

static u64 take_slot(struct reader *reader)
{
	u64 value = 0;

	memcpy(&value, reader->at, min_t(size_t, sizeof(value), reader->left));
	skip(reader, sizeof(value));
	return value;
}

static const char *take_string(struct reader *reader)
{
	const char *text = (const char *)reader->at;
	size_t length = strnlen(text, reader->left);

	if (length == reader->left)
		return "";
	skip(reader, length + 1);
	return text;
}

/* Rewrites a conversion with the length that its value has on the host. */
static void spec_write(char *spec, const char *percent,
		       const struct conversion *conversion)
{
	char letter = conversion->end[-1];
	const char *length = "";

	if (conversion->takes == TAKES_LONG)
		length = "ll";
	else if (conversion->takes == TAKES_INT && letter != 'c' &&
		 conversion->length[0] == 'h')
		length = conversion->length[1] == 'h' ? "hh" : "h";
	spec = mempcpy(spec, percent, conversion->length - percent);
	spec = stpcpy(spec, length);
	spec[0] = letter;
	spec[1] = '\0';
}

#define PRINT_VALUE(value)                                              \
	(conversion->stars == 2 ?                                       \
		 fprintf(out, spec, stars[0], stars[1], value) :        \
	 conversion->stars == 1 ? fprintf(out, spec, stars[0], value) : \
				  fprintf(out, spec, value))

static void convert(FILE *out, const char *percent,
		    const struct conversion *conversion, struct reader *reader)
{
	char spec[MAX_SPEC_BYTES + sizeof("llx")];
	const char *text = "(null)";
	int stars[2] = {};
	double real;
	u64 slot;

	for (int i = 0; i < conversion->stars; i++)
		stars[i] = (int)take_slot(reader);
	slot = take_slot(reader);
	memcpy(&real, &slot, sizeof(real));
	if (conversion->takes == TAKES_STRING && slot)
		text = take_string(reader);
	if (conversion->length - percent > MAX_SPEC_BYTES) {
		fwrite(percent, 1, conversion->end - percent, out);
		return;
	}
	spec_write(spec, percent, conversion);
	if (conversion->takes == TAKES_INT)
		PRINT_VALUE((int)slot);
	else if (conversion->takes == TAKES_DOUBLE)
		PRINT_VALUE(real);
	else if (conversion->takes == TAKES_STRING)
		PRINT_VALUE(text);
	else if (conversion->takes == TAKES_POINTER)
		PRINT_VALUE((void *)(uintptr_t)slot);
	else
		PRINT_VALUE(slot);
}

void format_record(FILE *out, const u8 *body, size_t bytes)
{
	struct reader reader = { body, bytes };
	const char *at = take_string(&reader);

	for (;;) {
		const char *percent = strchrnul(at, '%');
		struct conversion conversion;

		fwrite(at, 1, percent - at, out);
		if (!*percent)
			return;
		conversion = conversion_read(percent + 1);
		if (conversion.takes != TAKES_NOTHING)
			convert(out, percent, &conversion, &reader);
		else if (percent[1] == '%')
			fputc('%', out);
		else
			fwrite(percent, 1, conversion.end - percent, out);
		at = conversion.end;
	}
}
