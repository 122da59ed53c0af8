// SPDX-License-Identifier: MIT
/* Runs hetcc into a temporary file, which even an interrupt does not leave. */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"

/* Gives hetcc's exit status. It runs with the signal mask @mask. */
static int run_hetcc(int count, char *const *arguments, char *output,
		     const sigset_t *mask)
{
	char *argv[count + 4];
	posix_spawnattr_t attributes;
	int error, status = 0;
	pid_t pid;

	argv[0] = tree_path("bin/hetcc");
	argv[1] = "-o";
	argv[2] = output;
	memcpy(argv + 3, arguments, count * sizeof(*argv));
	argv[count + 3] = NULL;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attributes, mask);
	error = posix_spawn(&pid, argv[0], NULL, &attributes, argv, environ);
	posix_spawnattr_destroy(&attributes);
	if (error)
		warnx("%s: %s", argv[0], strerror(error));
	else
		waitpid(pid, &status, 0);
	free(argv[0]);
	return error || !WIFEXITED(status) ? EXIT_FAILURE : WEXITSTATUS(status);
}

int compile(int count, char *const *arguments)
{
	const char *temporary = getenv("TMPDIR") ?: "/tmp";
	char *folder, *output;
	sigset_t all, before;
	int fd, status;

	for (int i = 0; i < count; i++)
		if (!strncmp(arguments[i], "-o", 2))
			usage_error("this keeps no output; for -o, use hetcc");

	sigfillset(&all);
	sigdelset(&all, SIGTSTP);
	sigprocmask(SIG_BLOCK, &all, &before);
	folder = format_string("%s/hetacc.XXXXXX", temporary);
	if (!mkdtemp(folder))
		err(EXIT_FAILURE, "cannot make a folder in %s", temporary);
	output = format_string("%s/program", folder);
	status = run_hetcc(count, arguments, output, &before);
	fd = open(output, O_RDONLY | O_CLOEXEC);
	unlink(output);
	rmdir(folder);
	free(output);
	free(folder);
	sigprocmask(SIG_SETMASK, &before, NULL);

	if (status)
		exit(status);
	if (fd < 0)
		errx(EXIT_FAILURE, "hetcc made no output");
	return fd;
}
