// SPDX-License-Identifier: MIT
/* The hetacc command: chooses a subcommand, and prints help. */
#include <err.h>
#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

static const struct command *const commands[] = {
	&run_command,	&vm_command,   &check_command,
	&trace_command, &info_command, &disasm_command,
	&env_command,	&lab_command,  NULL,
};

void usage_error(const char *format, ...)
{
	va_list values;

	if (format) {
		va_start(values, format);
		vwarnx(format, values);
		va_end(values);
	}
	fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
	exit(EXIT_USAGE);
}

char *format_string(const char *format, ...)
{
	va_list values;
	char *string;

	va_start(values, format);
	if (vasprintf(&string, format, values) < 0)
		errx(EXIT_FAILURE, "out of memory");
	va_end(values);
	return string;
}

char *tree_root(void)
{
	char *path = realpath("/proc/self/exe", NULL);

	if (!path)
		err(EXIT_FAILURE, "/proc/self/exe");
	return dirname(dirname(path));
}

char *tree_path(const char *relative)
{
	char *root = tree_root();
	char *path = format_string("%s/%s", root, relative);

	free(root);
	return path;
}

static bool asks_for_help(const char *word)
{
	return word && (!strcmp(word, "--help") || !strcmp(word, "-h"));
}

static int list_commands(void)
{
	puts("Usage: hetacc COMMAND [ARGUMENTS]\n"
	     "Runs CUDA, BANG C and Ascend C programs on a virtual accelerator.\n");
	for (const struct command *const *each = commands; *each; each++)
		printf("  %-8s%s\n", (*each)->name, (*each)->summary);
	puts("\n'hetacc COMMAND --help' says more; 'hetacc --version' gives the version.");
	return 0;
}

static int start(const struct command *command, int argc, char **argv)
{
	argv[0] = format_string("hetacc %s", command->name);
	program_invocation_short_name = argv[0];
	if (!asks_for_help(argv[1]))
		return command->run(argc, argv);
	printf("Usage: %s%s%s\n%s.\n\n%s", argv[0],
	       *command->arguments ? " " : "", command->arguments,
	       command->summary, command->details);
	return 0;
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2)
		usage_error("no command given");
	if (asks_for_help(argv[1]))
		return list_commands();
	if (!strcmp(argv[1], "--version")) {
		puts("hetacc " HETACC_VERSION);
		return 0;
	}
	for (const struct command *const *each = commands; *each; each++)
		if (!strcmp(argv[1], (*each)->name))
			return start(*each, argc - 1, argv + 1);
	usage_error("unknown command '%s'", argv[1]);
}

int main(int argc, char **argv)
{
	int status = dispatch(argc, argv);

	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "cannot write the output");
	return status;
}
