// SPDX-License-Identifier: MIT
/*
 * Gives a host object the names that other objects expect of it. clang calls a
 * kernel's stub __device_stub__NAME, and keeps the host's stand-in for a device
 * variable to its file. The PTX says which of each there are.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/hetcc/compile.h"

#define STUB "__device_stub__"

/* Weak, because overloaded kernels have only one C name between them. */
static void alias(FILE *out, struct list *made, const char *name,
		  const char *stub)
{
	if (is_one_of(name, made->items))
		return;
	list_add(made, name);
	fprintf(out, ".weak %s\n.type %s, @function\n.set %s, %s\n", name, name,
		name, stub);
}

/* To plain C++ a half is an unsigned short, which is mangled t. */
static char *halves_as_shorts(const char *params)
{
	char *result = format("%s", params), *out = result;

	while (*params) {
		size_t skip = 1;
		char *name;

		if (starts_with(params, "DF16_") || starts_with(params, "Dh")) {
			params += params[1] == 'h' ? 2 : 5;
			*out++ = 't';
			continue;
		}
		/* Copy whole names and back-references, such as S0_. */
		if (*params == 'S' && !islower((unsigned char)params[1]))
			skip = strcspn(params, "_");
		else if (isdigit((unsigned char)*params))
			skip = strtoul(params, &name, 10) + (name - params);
		skip = strnlen(params, skip);
		out = mempcpy(out, params, skip);
		params += skip;
	}
	*out = '\0';
	return result;
}

static void export_kernel(FILE *out, struct list *made, const char *symbol)
{
	const char *name, *params, *stub;
	char *rest;
	size_t length;

	if (!starts_with(symbol, "_Z")) {
		alias(out, made, symbol, format(STUB "%s", symbol));
		return;
	}
	/* Templates and members of namespaces have no C name. */
	length = strtoul(symbol + 2, &rest, 10);
	if (!length || length > strlen(rest) || rest[length] == 'I')
		return;
	name = format("%.*s", (int)length, rest);
	params = rest + length;
	stub = format("_Z%zu" STUB "%s%s", strlen(STUB) + length, name, params);
	alias(out, made, name, stub);
	alias(out, made,
	      format("_Z%zu%s%s", length, name, halves_as_shorts(params)),
	      stub);
}

/* A definition reads: .visible .global .align 4 .b8 table[16] = ... */
static void export_variable(FILE *out, const char *line)
{
	char *name;

	if (!starts_with(line, "\n.visible .global ") &&
	    !starts_with(line, "\n.visible .const "))
		return;
	if (sscanf(format("%.*s", (int)strcspn(line, "[=;"), line),
		   " .visible %*s .align %*u %*s %ms", &name) == 1)
		fprintf(out, ".weak %s\n.hidden %s\n", name, name);
}

char *exports_assembly(const struct request *request,
		       const struct language *language, const char *ptx)
{
	struct list made = { 0 };
	char *text, *name;
	size_t bytes;
	FILE *out = open_memstream(&text, &bytes);

	if (!out)
		die("out of memory");
	for (const char *at = ptx; *at; at = strchrnul(at + 1, '\n')) {
		if (language->exports_kernels &&
		    starts_with(at, "\n.visible .entry ") &&
		    sscanf(at, " .visible .entry %m[^(]", &name) == 1)
			export_kernel(out, &made, name);
		if (request->relocatable)
			export_variable(out, at);
	}
	fclose(out);
	return text;
}
