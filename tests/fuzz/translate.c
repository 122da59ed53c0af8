// SPDX-License-Identifier: MIT
/*
 * The input is PTX; a form feed starts a second text. The translator must either
 * refuse it, other than for a fault of its own, or give what the verifier takes.
 */
#include <stdlib.h>

#include "kernels/program.h"
#include "libuser/translate/translate.h"

#define MAX_KERNELS 3
#define MAX_INITIALISED_BYTES 65536

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static void check_refusal(char *error)
{
	if (!error ||
	    !strncmp(error, "internal error", strlen("internal error"))) {
		fprintf(stderr, "%s\n", error ?: "refused with no message");
		abort();
	}
	free(error);
}

/* The modifier of a native instruction is the verifier's to judge. */
static void check_program(struct ptx_program *program, bool has_native)
{
	struct hetacc_rejection why;
	FILE *out;

	if (!hetacc_verify(program->image, program->image_bytes, &why)) {
		out = fopen("/dev/null", "w");
		hetacc_disassemble(out, program->image, program->lines);
		fclose(out);
	} else if (!has_native || strcmp(why.reason, "invalid modifier") != 0) {
		fprintf(stderr, "%s %u: %s\n", why.part, why.index, why.reason);
		abort();
	}
	ptx_program_destroy(program);
}

static void initialise_variables(const struct ptx_unit *unit)
{
	size_t count;
	const struct ptx_variable *variables = ptx_unit_variables(unit, &count);
	uint64_t *addresses = calloc(count + 1, sizeof(*addresses));

	for (size_t i = 0; i < count; i++) {
		void *data;

		if (variables[i].bytes > MAX_INITIALISED_BYTES)
			continue;
		data = malloc(variables[i].bytes);
		ptx_unit_initialise(unit, i, addresses, data);
		free(data);
	}
	free(addresses);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const char *text = (const char *)data, *feed = memchr(text, '\f', size);
	size_t first = feed ? (size_t)(feed - text) : size, kernels;
	struct ptx_source sources[] = { { "first", text, first },
					{ "second", text + first,
					  size - first } };
	struct ptx_unit *unit;
	char *error;

	unit = ptx_unit_create(sources, ARRAY_SIZE(sources), &error);
	if (!unit) {
		check_refusal(error);
		return 0;
	}
	initialise_variables(unit);
	ptx_unit_kernels(unit, &kernels);
	for (size_t i = 0; i < 2 * min_t(size_t, kernels, MAX_KERNELS); i++) {
		struct ptx_options options = { .plain = i % 2 };
		struct ptx_program *program =
			ptx_translate(unit, i / 2, NULL, &options, &error);

		if (program)
			check_program(program, memmem(text, size, "hetacc",
						      strlen("hetacc")));
		else
			check_refusal(error);
	}
	ptx_unit_destroy(unit);
	return 0;
}
