// SPDX-License-Identifier: MIT
/* hetacc env: the shell settings that put the vendor look-alikes in effect. */
#include <dirent.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "command.h"

static void print_quoted(const char *text)
{
	putchar('\'');
	for (; *text; text++)
		if (*text == '\'')
			fputs("'\\''", stdout);
		else
			putchar(*text);
	putchar('\'');
}

/* Copies out the env.sh of a toolkit's folder, if it has one. */
static void print_settings(const char *share, const char *toolkit)
{
	char *path = format_string("%s/%s/env.sh", share, toolkit);
	FILE *file = fopen(path, "r");
	char *line = NULL;
	size_t room;

	free(path);
	if (!file)
		return;
	while (getline(&line, &room, file) > 0)
		if (*line != '#' && *line != '\n')
			fputs(line, stdout);
	free(line);
	fclose(file);
}

static int env(int argc, char **argv)
{
	struct dirent **toolkits;
	char *root, *share;
	int count;

	if (argc > 1)
		usage_error("unexpected argument '%s'", argv[1]);
	root = tree_root();
	share = tree_path("share/hetacc");
	count = scandir(share, &toolkits, NULL, alphasort);
	if (count < 0)
		err(EXIT_FAILURE, "%s", share);

	fputs("export HETACC_ROOT=", stdout);
	print_quoted(root);
	puts("\nexport PATH=\"$HETACC_ROOT/bin:$PATH\"");
	for (int i = 0; i < count; i++) {
		print_settings(share, toolkits[i]->d_name);
		free(toolkits[i]);
	}
	free(toolkits);
	free(share);
	free(root);
	return 0;
}

const struct command env_command = {
	.name = "env",
	.arguments = "",
	.summary = "Print shell exports that let existing builds use hetacc",
	.details =
		"After eval \"$(hetacc env)\", the vendors' compiler names and toolkit\n"
		"variables lead to hetcc and libhetacc.\n",
	.run = env,
};
