/* SPDX-License-Identifier: MIT */
/*
 * What the library's core tells the checker. The caller holds the library's lock,
 * and each call does nothing unless the process is checked or traced.
 */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "kernels/base.h"
#include "libuser/headers/hetacc.h"
#include "libuser/translate/translate.h"

struct hetacc_program;

/* Starts if the environment asks. Only the embedded backend can be observed. */
void check_init(void);

/* The gap to leave after each on-chip variable; 0 unless checking. */
u32 check_guard_bytes(void);

/* A kernel is translated, then loaded as @program, then launched. */
void check_translated(const char *name, const struct ptx_program *translation);
void check_loaded(const struct hetacc_image *image,
		  const struct hetacc_program *program);
void check_launched(const struct hetacc_image *image,
		    const struct hetacc_launch_config *config);

/* @users is whether the user is to fill it and free it. */
void check_allocated(const struct hetacc_memory_info *info, u32 padding,
		     bool users);

/* Comes before the buffer is unmapped. */
void check_freed(const void *base);

/* Something other than a kernel writes, or may write, these rows. */
void check_written(const void *pointer, size_t width, size_t height,
		   size_t pitch);

/**
 * struct check_fault - a mistake that the core has noticed, in its words
 * @status: what the program is told
 * @kernel: NULL if no kernel is to blame
 * @line: NULL if unknown
 * @what: a few words
 * @who: the thread or core
 * @why: the particulars
 */
struct check_fault {
	enum hetacc_status status;
	const char *kernel;
	const struct ptx_line *line;
	const char *what, *who, *why;
};

/* Returns whether it will be reported. */
bool check_faulted(const struct check_fault *fault);

#endif /* CHECK_CHECK_H */
