/* SPDX-License-Identifier: GPL-2.0 */
/* A loaded program. */
#ifndef HDRV_PROGRAM_H
#define HDRV_PROGRAM_H

#include "kernels/program.h"
#include "memory.h"
#include "object.h"

/**
 * struct hdrv_program - a program that has passed the verifier
 * @object: its id
 * @memory: holds @hw, and is never shown to a client
 * @hw: the form that the engine runs
 */
struct hdrv_program {
	struct hdrv_object object;
	struct hdrv_memory *memory;
	const struct hetacc_program *hw;
};

extern const struct hdrv_object_type hdrv_program_type;

int hdrv_program_load_ioctl(struct hdrv_call *call);

#endif /* HDRV_PROGRAM_H */
