// SPDX-License-Identifier: MIT
/*
 * Squares some numbers on /dev/hetacc with no library and no compiler: all that
 * a runtime does for a launch, in order. After `make`, try
 *
 *	build/bin/hetacc vm -- build/examples/square
 */
#include <err.h>
#include <fcntl.h>
#include <hetacc/hetacc_ioctl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define COUNT 8
#define ADDRESS 0x100000 /* a client chooses its own device addresses */

#define R0 HETACC_OPERAND(HETACC_CLASS_R, 0)
#define NUMBERS HETACC_OPERAND(HETACC_CLASS_INPUT, 0)
#define THREAD HETACC_OPERAND(HETACC_CLASS_INPUT, 1)
#define TIMES_4 HETACC_MEM(2, 0)

/* What one thread does: numbers[thread] *= numbers[thread]. */
static const struct {
	struct hetacc_image head;
	struct hetacc_insn insns[4];
	struct hetacc_input inputs[2];
} image = {
	.head = { .magic = HETACC_IMAGE_MAGIC,
		  .insns = 4,
		  .inputs = 2,
		  .regs = { [HETACC_CLASS_R] = 1 },
		  .param_bytes = sizeof(__u64) },
	.insns = {
		{ HETACC_OP_LD_32, TIMES_4, .dst = R0, .a = NUMBERS, .b = THREAD },
		{ HETACC_OP_MUL_32, .dst = R0, .a = R0, .b = R0 },
		{ HETACC_OP_ST_32, TIMES_4, .a = NUMBERS, .b = THREAD, .c = R0 },
		{ .op = HETACC_OP_EXIT },
	},
	.inputs = {
		{ .kind = HETACC_INPUT_PARAM_64, .value = 0 },
		{ .kind = HETACC_INPUT_THREAD, .value = 0 },
	},
};

#define CALL(fd, request, args)                  \
	do {                                     \
		(args).size = sizeof(args);      \
		if (ioctl(fd, request, &(args))) \
			err(1, "%s", #request);  \
	} while (0)

/* Memory that the device sees at ADDRESS, and we at the returned pointer. */
static __u32 *allocate(int fd, size_t bytes)
{
	struct hetacc_buffer_create create = { .bytes = bytes };
	struct hetacc_map map = { .address = ADDRESS, .bytes = bytes };
	void *memory;

	CALL(fd, HETACC_BUFFER_CREATE, create);
	map.buffer = create.buffer;
	CALL(fd, HETACC_MAP, map);
	memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		      (off_t)create.mmap_offset);
	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}

static __u32 load(int fd)
{
	struct hetacc_program_load args = { .image = (uintptr_t)&image,
					    .image_bytes = sizeof(image) };

	CALL(fd, HETACC_PROGRAM_LOAD, args);
	return args.program;
}

static void launch_and_wait(int fd, __u32 program)
{
	struct {
		struct hetacc_cmd_launch launch;
		__u64 numbers;
	} command = {
		.launch = { .header = { HETACC_CMD_LAUNCH, sizeof(command) },
			    .program = program,
			    .grid = { 1, 1, 1 },
			    .block = { COUNT, 1, 1 } },
		.numbers = ADDRESS,
	};
	struct hetacc_queue_create queue = { .priority = 0 };
	struct hetacc_queue_submit submit = { .commands = (uintptr_t)&command,
					      .bytes = sizeof(command) };
	struct hetacc_timeline_wait wait = { .deadline_ns =
						     HETACC_WAIT_FOREVER };

	CALL(fd, HETACC_QUEUE_CREATE, queue);
	submit.queue = queue.queue;
	CALL(fd, HETACC_QUEUE_SUBMIT, submit);

	/*
	 * A kernel thread is at work now. The queue's timeline says when it
	 * ends.
	 */
	wait.timeline = queue.timeline;
	wait.value = submit.point;
	CALL(fd, HETACC_TIMELINE_WAIT, wait);
}

int main(void)
{
	int fd = open("/dev/hetacc", O_RDWR | O_CLOEXEC);
	__u32 *numbers;

	if (fd < 0)
		err(1, "/dev/hetacc");

	numbers = allocate(fd, COUNT * sizeof(*numbers));
	for (int i = 0; i < COUNT; i++)
		numbers[i] = i + 1;
	launch_and_wait(fd, load(fd));
	for (int i = 0; i < COUNT; i++)
		printf("%u%c", numbers[i], i < COUNT - 1 ? ' ' : '\n');

	/* Closing the file, as exit does, frees all that it made. */
	return 0;
}
