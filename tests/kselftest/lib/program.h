/* SPDX-License-Identifier: MIT */
/* An assembler for small programs, and those that several tests run. */
#ifndef KSELFTEST_PROGRAM_H
#define KSELFTEST_PROGRAM_H

#include "client.h"

#define R(n) HETACC_OPERAND(HETACC_CLASS_R, n)
#define D(n) HETACC_OPERAND(HETACC_CLASS_D, n)
#define P(n) HETACC_OPERAND(HETACC_CLASS_P, n)
#define IN(name) HETACC_OPERAND(HETACC_CLASS_INPUT, INPUT_##name)

#define INSN(name, ...) \
	((struct hetacc_insn){ .op = HETACC_OP_##name, __VA_ARGS__ })
#define JOIN() INSN(JOIN, .live = { ~0u, ~0u, ~0u })
#define WORDS HETACC_MEM(2, 0) /* an index counts 32-bit words */

/* Every program has these inputs. */
enum {
	INPUT_DST,
	INPUT_SRC,
	INPUT_VALUE,
	INPUT_THREAD,
	INPUT_THREADS,
	INPUT_BLOCK,
	INPUT_ZERO,
	INPUT_ONE,
	INPUT_FOUR,
	INPUT_LOCAL,
	INPUT_SHARED,
	INPUT_CLUSTER,
	INPUTS,
};

struct params {
	__aligned_u64 dst;
	__aligned_u64 src;
	__aligned_u64 value;
};

struct launch {
	struct hetacc_cmd_launch cmd;
	struct params params;
};

/* The rest of the arguments are the fields of a struct params. */
#define LAUNCH(id, blocks, threads, ...)                                \
	((struct launch){ .cmd = { .header = { HETACC_CMD_LAUNCH,       \
					       sizeof(struct launch) }, \
				   .program = (id),                     \
				   .grid = { (blocks), 1, 1 },          \
				   .block = { (threads), 1, 1 } },      \
			  .params = { __VA_ARGS__ } })

struct image {
	size_t bytes;
	struct hetacc_image *head;
	struct hetacc_insn *insns;
};

/*
 * The image has a few registers of each class, and no windows but parameters.
 */
struct image assemble(const struct hetacc_insn *insns, size_t count);

#define ASSEMBLE(...)                                         \
	assemble((const struct hetacc_insn[]){ __VA_ARGS__ }, \
		 COUNT(((const struct hetacc_insn[]){ __VA_ARGS__ })))

int try_load(const struct client *client, const struct image *image, __u32 *id);
__u32 load(const struct client *client, struct image image);

struct image add_image(void);
struct image count_image(void);
struct image endless_image(void);

struct queue start_endless(struct client *client, struct buffer *beats,
			   __u32 priority);
bool beating(const struct buffer *beats);
void check_add(struct client *client, __u32 seed);

#endif /* KSELFTEST_PROGRAM_H */
