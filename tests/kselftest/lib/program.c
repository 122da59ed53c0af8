// SPDX-License-Identifier: MIT
/* Programs written straight from the opcode table, with no compiler between. */
#include "program.h"

#include <stddef.h>

#define INPUT(name, how, what) \
	[INPUT_##name] = { .kind = HETACC_INPUT_##how, .value = (what) }

static const struct hetacc_input inputs[INPUTS] = {
	INPUT(DST, PARAM_64, offsetof(struct params, dst)),
	INPUT(SRC, PARAM_64, offsetof(struct params, src)),
	INPUT(VALUE, PARAM_64, offsetof(struct params, value)),
	INPUT(THREAD, THREAD, 0),
	INPUT(THREADS, BLOCK_DIM, 0),
	INPUT(BLOCK, BLOCK, 0),
	INPUT(ZERO, CONSTANT, 0),
	INPUT(ONE, CONSTANT, 1),
	INPUT(FOUR, CONSTANT, 4),
	INPUT(LOCAL, CONSTANT, HETACC_WINDOW_LOCAL),
	INPUT(SHARED, CONSTANT, HETACC_WINDOW_SHARED),
	INPUT(CLUSTER, CONSTANT, HETACC_WINDOW_CLUSTER),
};

struct image assemble(const struct hetacc_insn *insns, size_t count)
{
	size_t code_bytes = count * sizeof(*insns);
	struct image image = { .bytes = sizeof(*image.head) + code_bytes +
					sizeof(inputs) };

	image.head = malloc(image.bytes);
	MUST(image.head);
	*image.head = (struct hetacc_image){
		.magic = HETACC_IMAGE_MAGIC,
		.insns = count,
		.inputs = INPUTS,
		.regs = { 8, 8, 2 },
		.param_bytes = sizeof(struct params),
	};
	image.insns = memcpy(image.head + 1, insns, code_bytes);
	memcpy(image.insns + count, inputs, sizeof(inputs));
	return image;
}

int try_load(const struct client *client, const struct image *image, __u32 *id)
{
	char log[128] = "";
	struct hetacc_program_load args =
		ARGS(program_load, .image = (uintptr_t)image->head,
		     .image_bytes = image->bytes, .log = (uintptr_t)log,
		     .log_bytes = sizeof(log));
	int error = call(client, HETACC_PROGRAM_LOAD, &args);

	if (*log)
		printf("# the verifier says: %s\n", log);
	*id = args.program;
	return error;
}

/* Frees @image. */
__u32 load(const struct client *client, struct image image)
{
	__u32 id;

	MUST(!try_load(client, &image, &id));
	free(image.head);
	return id;
}

/* dst[i] = src[i] + value, with a thread for each i. */
struct image add_image(void)
{
	return ASSEMBLE(
		INSN(MAD_32, .dst = R(0), .a = IN(BLOCK), .b = IN(THREADS),
		     .c = IN(THREAD)),
		INSN(LD_32, .mod = WORDS, .dst = R(1), .a = IN(SRC), .b = R(0)),
		INSN(ADD_32, .dst = R(1), .a = R(1), .b = IN(VALUE)),
		INSN(ST_32, .mod = WORDS, .a = IN(DST), .b = R(0), .c = R(1)),
		INSN(EXIT));
}

/* dst[i] = i * value, by that many additions. */
struct image count_image(void)
{
	return ASSEMBLE(INSN(MAD_32, .dst = R(0), .a = IN(BLOCK),
			     .b = IN(THREADS), .c = IN(THREAD)),
			INSN(MOV_32, .dst = R(1), .a = IN(ZERO)),
			INSN(MOV_32, .dst = R(2), .a = IN(ZERO)), JOIN(),
			INSN(ADD_32, .dst = R(1), .a = R(1), .b = R(0)),
			INSN(ADD_32, .dst = R(2), .a = R(2), .b = IN(ONE)),
			INSN(CMP_32, .mod = HETACC_CMP_LT, .dst = P(0),
			     .a = R(2), .b = IN(VALUE)),
			INSN(BRA_IF, .a = P(0), .imm = 3),
			INSN(ST_32, .mod = WORDS, .a = IN(DST), .b = R(0),
			     .c = R(1)),
			INSN(EXIT));
}

/* Adds 1 to dst[0] for ever. */
struct image endless_image(void)
{
	return ASSEMBLE(JOIN(),
			INSN(RED_32, .a = IN(DST), .b = IN(ZERO), .c = IN(ONE)),
			INSN(BRA, .imm = 0));
}

bool beating(const struct buffer *beats)
{
	const volatile __u32 *count = beats->words;
	__u32 before = *count;

	return EVENTUALLY(*count != before);
}

/* Returns once a launch with a block for every worker is counting in @beats. */
struct queue start_endless(struct client *client, struct buffer *beats,
			   __u32 priority)
{
	struct queue queue = queue_create(client, priority);
	__u32 program = load(client, endless_image());

	*beats = buffer_create(client, PAGE);
	MUST(!submit(&queue, &LAUNCH(program, 2 * client->info.workers, 1,
				     .dst = beats->address)));
	MUST(!destroy(client, program));
	MUST(beating(beats));
	return queue;
}

/* Copies, launches, checks each result, and leaves nothing behind. */
void check_add(struct client *client, __u32 seed)
{
	const __u32 blocks = 8, threads = 96, count = blocks * threads;
	struct buffer in = buffer_create(client, count * sizeof(__u32));
	struct buffer out = buffer_create(client, in.bytes);
	struct queue queue = queue_create(client, 0);
	__u32 program = load(client, add_image());

	for (__u32 i = 0; i < count; i++)
		in.words[i] = i * seed;
	MUST(!submit(&queue, &COPY(out.address, in.address, in.bytes)));
	MUST(!run(&queue, &LAUNCH(program, blocks, threads, out.address,
				  out.address, seed)));
	for (__u32 i = 0; i < count; i++)
		MUST(out.words[i] == i * seed + seed);

	MUST(!destroy(client, program));
	queue_free(&queue);
	buffer_free(client, &in);
	buffer_free(client, &out);
}
