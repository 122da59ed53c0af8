// SPDX-License-Identifier: MIT
/* Runs the user's program, with files of this process for it to write to. */
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "command.h"

#define EXIT_NOT_STARTED 127

void child_setenv(const char *variable, const char *value)
{
	if (setenv(variable, value, 1))
		err(EXIT_FAILURE, "%s", variable);
}

/*
 * The program reaches this process's descriptors through /proc. That leaves no
 * file behind, and keeps a ':' in the tree's path out of LD_AUDIT, a list.
 */
void child_export(const char *variable, int fd, const char *rest)
{
	char *value = format_string("/proc/%d/fd/%d%s%s", getpid(), fd,
				    rest ? ":" : "", rest ?: "");

	child_setenv(variable, value);
	free(value);
}

static void carry_on(int signal)
{
	(void)signal;
}

int child_run(char **argv, int output)
{
	posix_spawn_file_actions_t actions;
	int status;
	pid_t child;

	/* Ctrl-C is for the program, which loses this handler as it starts. */
	signal(SIGINT, carry_on);
	posix_spawn_file_actions_init(&actions);
	if (output != STDOUT_FILENO)
		posix_spawn_file_actions_adddup2(&actions, output,
						 STDOUT_FILENO);
	errno = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
	if (errno)
		err(EXIT_NOT_STARTED, "%s", argv[0]);
	posix_spawn_file_actions_destroy(&actions);
	if (waitpid(child, &status, 0) < 0)
		err(EXIT_FAILURE, "waitpid");
	signal(SIGINT, SIG_DFL);
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) :
				     WEXITSTATUS(status);
}
