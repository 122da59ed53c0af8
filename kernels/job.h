/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A job is one checked command, with what it refers to and how far it has got.
 *
 * To make one, the host copies the submitted bytes, calls hetacc_job_parse(),
 * looks up the ids, and for a launch calls hetacc_job_plan(). It keeps all that
 * the job points to alive until the job is retired.
 */
#ifndef HETACC_JOB_H
#define HETACC_JOB_H

#include "program.h"

#define HETACC_COMMANDS_KNOWN ((2u << HETACC_CMD_STAMP) - 2)

struct hetacc_timeline;

union hetacc_command {
	struct hetacc_cmd_header header;
	struct hetacc_cmd_copy copy;
	struct hetacc_cmd_fill fill;
	struct hetacc_cmd_launch launch;
	struct hetacc_cmd_sync sync;
	struct hetacc_cmd_stamp stamp;
};

/**
 * struct hetacc_job - a command in a queue
 * @cmd: the command
 * @params: a launch's parameters. Parsing points it into the submitted bytes;
 *	the host may move them to any place aligned to 8
 * @param_bytes: their size
 * @program: set by the host for a launch
 * @timeline: set by the host for a signal or a wait
 * @arena: set by the host for a launch: @arena_bytes or more, aligned to 64. It
 *	was zeroed when new, and no other queue has used it since
 * @arena_bytes: set by hetacc_job_plan()
 * @slots: how many blocks the arena keeps resident
 * @started_ns: when the first slice began, or 0
 * @issued: how many pieces of a copy or fill were handed out
 */
struct hetacc_job {
	union hetacc_command cmd;
	const u8 *params;
	u32 param_bytes;
	const struct hetacc_program *program;
	struct hetacc_timeline *timeline;
	void *arena;
	size_t arena_bytes;

	u32 slots;
	u64 started_ns;
	u64 issued;
};

/*
 * Initialises @job from the first command in the @bytes at @stream, which is
 * aligned to 8. Returns the command's size, or a negative errno.
 */
int hetacc_job_parse(struct hetacc_job *job, const void *stream, size_t bytes);

/*
 * Checks a launch against its program and sizes its arena for a device with
 * @workers. Returns 0, -EINVAL, or -ENOSPC past HETACC_MAX_ARENA_BYTES.
 */
int hetacc_job_plan(struct hetacc_job *job, u32 workers);

#endif /* HETACC_JOB_H */
