/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A program that has passed the verifier, in the private form that the engine
 * runs. Loading takes time in proportion to the size and uses no vector
 * registers.
 */
#ifndef HETACC_PROGRAM_H
#define HETACC_PROGRAM_H

#include "base.h"

#define HETACC_MAX_IMAGE_BYTES                             \
	(sizeof(struct hetacc_image) +                     \
	 HETACC_MAX_INSNS * sizeof(struct hetacc_insn) +   \
	 HETACC_MAX_INPUTS * sizeof(struct hetacc_input) + \
	 HETACC_MAX_FUNCTIONS * sizeof(u32))

struct hetacc_program;

/**
 * struct hetacc_rejection - why the verifier refused an image
 * @part: "image", "instruction", "input" or "function"
 * @index: which one
 * @reason: a message that does not change
 *
 * Hosts log it as "<part> <index>: <reason>".
 */
struct hetacc_rejection {
	const char *part;
	u32 index;
	const char *reason;
};

/*
 * Checks the @bytes at @image, which nobody else may write until the program is
 * loaded. Returns 0, or -ENOEXEC and fills in @why.
 */
int hetacc_verify(const struct hetacc_image *image, size_t bytes,
		  struct hetacc_rejection *why);

/* The memory that the private form of a verified image needs. */
size_t hetacc_program_bytes(const struct hetacc_image *image);

/* Builds it in @memory, which is zeroed. The image is not needed afterwards. */
struct hetacc_program *hetacc_program_load(void *memory,
					   const struct hetacc_image *image);

#endif /* HETACC_PROGRAM_H */
