// SPDX-License-Identifier: MIT
/* hetacc run: compiles a program and becomes it. */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"

static int run(int argc, char **argv)
{
	int end = 1;
	int program;

	while (end < argc && strcmp(argv[end], "--") != 0)
		end++;
	if (end == 1)
		usage_error("no source file given");
	program = compile(end - 1, argv + 1);

	/* The program is named after the last word that hetcc got. */
	if (end == argc)
		end--;
	else
		argv[end] = argv[end - 1];
	fexecve(program, argv + end, environ);
	err(EXIT_FAILURE, "cannot start the program");
}

const struct command run_command = {
	.name = "run",
	.arguments = "[HETCC OPTIONS] FILE... [-- ARGUMENTS]",
	.summary = "Compile a program and run it",
	.details =
		"What comes before -- goes to hetcc, and the rest to the program.\n"
		"The exit status is hetcc's if it fails, else the program's.\n",
	.run = run,
};
