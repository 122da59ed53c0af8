/* SPDX-License-Identifier: MIT */
/* Runs the user's program, with files of this process for it to write to. */
#ifndef HETACC_CHILD_H
#define HETACC_CHILD_H

/* Sets a variable, or exits. */
void child_setenv(const char *variable, const char *value);

/* Names @fd in @variable, followed by the list @rest if that is not NULL. */
void child_export(const char *variable, int fd, const char *rest);

/* Gives the program @output as its standard output; returns a shell's status. */
int child_run(char **argv, int output);

#endif /* HETACC_CHILD_H */
