/* SPDX-License-Identifier: MIT */
/* The subcommands of hetacc, and what they share. */
#ifndef HETACC_COMMAND_H
#define HETACC_COMMAND_H

#define EXIT_USAGE 2

/**
 * struct command - a subcommand; each has a file, and a row in main.c
 * @name: the word that chooses it
 * @arguments: what follows that word, for the usage line
 * @summary: what it does, in a line
 * @details: the rest of its help
 * @run: as main(), with argv[0] naming the subcommand
 */
struct command {
	const char *name;
	const char *arguments;
	const char *summary;
	const char *details;
	int (*run)(int argc, char **argv);
};

extern const struct command check_command;
extern const struct command disasm_command;
extern const struct command env_command;
extern const struct command info_command;
extern const struct command lab_command;
extern const struct command run_command;
extern const struct command trace_command;
extern const struct command vm_command;

/* Says what is wrong, unless @format is NULL, and where to find help. */
_Noreturn void usage_error(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

/* These exit if they fail, and the caller frees the result. */
char *format_string(const char *format, ...)
	__attribute__((format(printf, 1, 2)));
char *tree_root(void); /* the folder that holds bin/, lib/ and share/ */
char *tree_path(const char *relative);

/*
 * Runs hetcc with @count @arguments, and gives a descriptor of its output,
 * which has no name left. If hetcc fails, exits as it did.
 */
int compile(int count, char *const *arguments);

#endif /* HETACC_COMMAND_H */
