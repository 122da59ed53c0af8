// SPDX-License-Identifier: MIT
/*
 * Turns a queue's fault record into a status and a message:
 *
 *	<what happened> in kernel <name> at <file>:<line>
 *	  <block and thread>: <why, and what to do>
 */
#include <stdlib.h>

#include "libuser/check/check.h"
#include "libuser/headers/hetacc/trap.h"
#include "memory.h"
#include "module.h"
#include "services.h"
#include "stream.h"
#include "uapi/hetacc_tensor.h"

/*
 * @kernel and @program are NULL unless a launch faulted. @config is zeros unless
 * the launch names its blocks or adds shared memory.
 */
struct scene {
	const struct device *device;
	struct hetacc_fault fault;
	struct hetacc_kernel *kernel;
	const struct ptx_program *program;
	struct hetacc_launch_config config;
};

/* A queue that waited for a failed one is given the same fault. */
static struct failure latest;

static const enum hetacc_status fault_statuses[] = {
	[HETACC_FAULT_ADDRESS] = HETACC_ERROR_ADDRESS,
	[HETACC_FAULT_READ_ONLY] = HETACC_ERROR_ADDRESS,
	[HETACC_FAULT_MISALIGNED] = HETACC_ERROR_MISALIGNED,
	[HETACC_FAULT_STACK] = HETACC_ERROR_STACK,
	[HETACC_FAULT_FUNCTION] = HETACC_ERROR_FUNCTION,
	[HETACC_FAULT_TRAP] = HETACC_ERROR_TRAP,
	[HETACC_FAULT_DEADLOCK] = HETACC_ERROR_DEADLOCK,
	[HETACC_FAULT_OPERAND] = HETACC_ERROR_OPERAND,
	[HETACC_FAULT_WATCHDOG] = HETACC_ERROR_WATCHDOG,
};

/* The traps that come with a report. */
static const struct {
	u32 code;
	enum hetacc_status status;
} reported_traps[] = {
	{ HETACC_TRAP_ASSERT, HETACC_ERROR_ASSERT },
	{ HETACC_TRAP_FAIL, HETACC_ERROR_FAILED },
	{ HETACC_TRAP_DEADLOCK, HETACC_ERROR_DEADLOCK },
	{ HETACC_TRAP_ADDRESS, HETACC_ERROR_ADDRESS },
};

static enum hetacc_status fault_status(const struct hetacc_fault *fault)
{
	for (size_t i = 0; i < ARRAY_SIZE(reported_traps); i++)
		if (fault->kind == HETACC_FAULT_TRAP &&
		    fault->code == reported_traps[i].code)
			return reported_traps[i].status;
	if (fault->kind < ARRAY_SIZE(fault_statuses) &&
	    fault_statuses[fault->kind])
		return fault_statuses[fault->kind];
	return HETACC_ERROR_CANCELLED;
}

static void print_what(FILE *out, const struct scene *scene)
{
	const struct hetacc_fault *fault = &scene->fault;
	const char *how = "out-of-bounds";

	if (fault->kind == HETACC_FAULT_READ_ONLY) {
		how = "forbidden";
	} else if (fault->kind == HETACC_FAULT_MISALIGNED) {
		how = "misaligned";
	} else if (fault->kind != HETACC_FAULT_ADDRESS) {
		fputs(hetacc_status_string(fault_status(fault)), out);
		return;
	}
	fprintf(out, "%s %s of %llu byte%s", how,
		fault->flags & HETACC_FAULT_WRITE ? "write" : "read",
		fault->size, fault->size == 1 ? "" : "s");
}

static const struct ptx_line *line_at(const struct scene *scene, u32 pc)
{
	const struct ptx_program *program = scene->program;

	if (!program->lines || pc >= program->image->insns ||
	    !program->lines[pc].file)
		return NULL;
	return &program->lines[pc];
}

static void print_lines(FILE *out, const struct scene *scene)
{
	const struct ptx_line *line = line_at(scene, scene->fault.pc);
	const struct ptx_line *caller = line_at(scene, scene->fault.caller);

	line = line ?: caller;
	if (line)
		fprintf(out, " at %s:%u", line->file, line->line);
	if (caller &&
	    (caller->line != line->line || strcmp(caller->file, line->file)))
		fprintf(out, ", called from %s:%u", caller->file, caller->line);
}

static void print_who(FILE *out, const struct scene *scene)
{
	const u32 *block = scene->fault.block, *thread = scene->fault.thread;

	if (scene->config.name_block)
		scene->config.name_block(out, &scene->config, block);
	else
		fprintf(out, "block (%u,%u,%u) thread (%u,%u,%u)", block[0],
			block[1], block[2], thread[0], thread[1], thread[2]);
}

/* Names the last variable of a window that starts at or before @address. */
static void print_on_chip(FILE *out, const struct scene *scene, u64 address,
			  u32 window, const char *memory)
{
	const struct ptx_program *program = scene->program;
	const struct ptx_placement *last = NULL;

	for (size_t i = 0; i < program->nr_placements; i++) {
		const struct ptx_placement *one = &program->placements[i];

		if (one->address >= window && one->address <= address &&
		    (!last || one->address > last->address))
			last = one;
	}
	if (!last) {
		fprintf(out, "byte %llu of %s memory", address - window,
			memory);
	} else if (!last->bytes && scene->config.shared_name) {
		whereabouts_print_offset(out, (s64)(address - last->address),
					 scene->fault.size,
					 scene->config.shared_bytes);
		fputs(scene->config.shared_name, out);
	} else if (!last->bytes) {
		whereabouts_print_offset(out, (s64)(address - last->address),
					 scene->fault.size,
					 scene->config.shared_bytes);
		fputs("shared memory that the launch asked for", out);
	} else {
		whereabouts_print_offset(out, (s64)(address - last->address),
					 scene->fault.size, last->bytes);
		fprintf(out, "%s variable ", memory);
		print_demangled(out, last->name);
	}
}

static void print_address(FILE *out, const struct scene *scene)
{
	u64 address = scene->fault.address;

	if (!scene->program || address < HETACC_WINDOWS_START ||
	    address >= HETACC_WINDOWS_END) {
		whereabouts_print(out, scene->device, address,
				  scene->fault.size);
	} else if (address >= HETACC_WINDOW_PEERS) {
		address -= HETACC_WINDOW_PEERS;
		fprintf(out, "byte %llu of the memory of cluster %llu",
			address % HETACC_WINDOW_PEER_STRIDE,
			address / HETACC_WINDOW_PEER_STRIDE);
	} else if (address >= HETACC_WINDOW_CLUSTER) {
		print_on_chip(out, scene, address, HETACC_WINDOW_CLUSTER,
			      "cluster");
	} else if (address >= HETACC_WINDOW_SHARED) {
		print_on_chip(out, scene, address, HETACC_WINDOW_SHARED,
			      "shared");
	} else if (address >= HETACC_WINDOW_LOCAL) {
		fprintf(out, "byte %llu of the thread's stack",
			address - HETACC_WINDOW_LOCAL);
	} else {
		whereabouts_print_offset(out,
					 (s64)(address - HETACC_WINDOW_PARAM),
					 scene->fault.size,
					 scene->kernel->info.param_bytes);
		fputs("parameters", out);
	}
}

static void print_stack(FILE *out, const struct scene *scene)
{
	const struct hetacc_image *image = scene->program->image;

	if (scene->fault.address)
		fprintf(out,
			"byte %llu of a %u-byte stack; check the indices of local arrays, or if calls recurse, raise the stack limit",
			scene->fault.address - HETACC_WINDOW_LOCAL,
			image->local_bytes);
	else
		fprintf(out, "calls nest more than %u deep", image->call_depth);
}

static void print_operand(FILE *out, const struct hetacc_fault *fault)
{
	static const char *const descriptions[] = {
#define DESCRIPTION(name, description) description,
		HETACC_TENSOR_FAULTS(DESCRIPTION)
#undef DESCRIPTION
	};
	u32 index = fault->code - HETACC_TENSOR_FAULT_BASE - 1;

	if (index < ARRAY_SIZE(descriptions))
		fprintf(out, "%s (%llu)", descriptions[index], fault->address);
	else
		fputs("a barrier number or count out of range, an atomic on a thread's stack, or a tensor instruction in a block of several threads",
		      out);
}

static void print_why(FILE *out, const struct scene *scene)
{
	const struct hetacc_fault *fault = &scene->fault;

	switch (fault->kind) {
	case HETACC_FAULT_ADDRESS:
	case HETACC_FAULT_MISALIGNED:
		print_address(out, scene);
		break;
	case HETACC_FAULT_READ_ONLY:
		print_address(out, scene);
		fputs(", which kernels may only read", out);
		break;
	case HETACC_FAULT_STACK:
		if (scene->program)
			print_stack(out, scene);
		break;
	case HETACC_FAULT_FUNCTION:
		fprintf(out, "%#llx is no device function of this module",
			fault->address);
		break;
	case HETACC_FAULT_TRAP:
		if (fault_status(fault) == HETACC_ERROR_TRAP)
			fputs("the kernel ran a trap instruction", out);
		else if (!print_report(out, scene->device, fault->address))
			fputs("its message was lost", out);
		break;
	case HETACC_FAULT_DEADLOCK:
		fputs("it waits here for others that will never come; all must reach the same barrier",
		      out);
		break;
	case HETACC_FAULT_OPERAND:
		print_operand(out, fault);
		break;
	case HETACC_FAULT_WATCHDOG:
		fprintf(out, "it ran for more than the watchdog's %u ms",
			scene->device->info.watchdog_ms);
		break;
	default:
		fputs("the queue was stopped, or the work that it waited for",
		      out);
	}
}

static void print_scene(FILE *out, const struct scene *scene)
{
	/* Nothing stops a watchdog's victim at any particular thread. */
	bool located = scene->kernel &&
		       scene->fault.kind < HETACC_FAULT_DEPENDENCY;

	print_what(out, scene);
	if (scene->kernel)
		fprintf(out, " in kernel %s", scene->kernel->info.pretty_name);
	else
		fputs(" in a queued command", out);
	if (located)
		print_lines(out, scene);
	fputs("\n  ", out);
	if (located) {
		print_who(out, scene);
		fputs(": ", out);
	}
	print_why(out, scene);
}

static char *text_of(void (*print)(FILE *out, const struct scene *scene),
		     const struct scene *scene, char *text, size_t bytes)
{
	FILE *out = fmemopen(memset(text, 0, bytes), bytes - 1, "w");

	if (out) {
		print(out, scene);
		fclose(out);
	}
	return text;
}

/* Returns whether `hetacc check` will report it. */
static bool tell_checker(const struct scene *scene)
{
	char what[128], who[128], why[2048];
	struct check_fault fault = {
		.status = fault_status(&scene->fault),
		.what = text_of(print_what, scene, what, sizeof(what)),
		.who = "",
		.why = text_of(print_why, scene, why, sizeof(why)),
	};

	if (scene->kernel)
		fault.kernel = scene->kernel->info.pretty_name;
	if (scene->kernel && scene->fault.kind < HETACC_FAULT_DEPENDENCY) {
		fault.line = line_at(scene, scene->fault.pc) ?:
				     line_at(scene, scene->fault.caller);
		fault.who = text_of(print_who, scene, who, sizeof(who));
	}
	return check_faulted(&fault);
}

static void fault_describe(struct queue *queue,
			   const struct hetacc_fault *fault)
{
	struct scene scene = { .device = queue->device, .fault = *fault };
	struct failure failure = { .status = fault_status(fault) };
	size_t length;
	FILE *out = open_memstream(&failure.message, &length);

	scene.kernel =
		kernel_with_id(queue->device, fault->program, &scene.program);
	if (queue->launches) {
		const struct launch_note *note =
			&queue->launches[fault->command %
					 queue->device->info.queue_depth];

		if (note->point == fault->command)
			scene.config = note->config;
	}
	if (out) {
		print_scene(out, &scene);
		fclose(out);
		if (!tell_checker(&scene))
			fprintf(stderr, "hetacc: %s\n", failure.message);
	}
	failure.where.kernel = scene.kernel;
	memcpy(failure.where.block, fault->block, sizeof(fault->block));
	memcpy(failure.where.thread, fault->thread, sizeof(fault->thread));
	queue->failure = failure;
	failure_copy(&latest, &failure);
}

static struct hetacc_fault fault_read(const struct queue *queue)
{
	struct hetacc_queue_fault args = { .queue = queue->id };

	if (client_ioctl(queue->device->client, HETACC_QUEUE_FAULT, &args))
		args.fault.kind = HETACC_FAULT_CANCELLED;
	return args.fault;
}

static void fault_record(struct queue *queue, const struct hetacc_fault *fault)
{
	print_flush(queue->device);
	if (fault->kind == HETACC_FAULT_DEPENDENCY && latest.status)
		failure_copy(&queue->failure, &latest);
	else
		fault_describe(queue, fault);
	if (!queue->device->failure.status)
		failure_copy(&queue->device->failure, &queue->failure);
}

/* A queue that only waited may be noticed before the one that is to blame. */
static void notice_causes(const struct device *device)
{
	struct queue *queue;

	LIST_FOREACH(queue, &device->queues, link) {
		struct hetacc_fault fault;

		if (queue->failure.status)
			continue;
		fault = fault_read(queue);
		if (fault.kind && fault.kind != HETACC_FAULT_DEPENDENCY)
			fault_record(queue, &fault);
	}
}

void fault_notice(struct queue *queue)
{
	struct hetacc_fault fault;

	if (queue->failure.status)
		return;
	fault = fault_read(queue);
	if (fault.kind == HETACC_FAULT_DEPENDENCY)
		notice_causes(queue->device);
	fault_record(queue, &fault);
}
