// SPDX-License-Identifier: MIT
/*
 * launch PTX [LIBRARY]: runs each generated kernel, and prints a digest of what
 * it wrote. Those that LIBRARY has for the host must write the same there.
 */
#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"
#include "libuser/headers/hetacc.h"

#define MAX_BLOCKS 6

struct outputs {
	u32 tally[TALLIES];
	u32 out[MAX_BLOCKS * MAX_BLOCK * CELLS];
};

struct trial {
	struct hetacc_launch_config config;
	u32 n0, n1, big, anti;
	size_t bytes; /* of the outputs */
};

static struct {
	u32 in[2 * INPUTS];
	struct outputs outputs;
} *memory;

static void require(enum hetacc_status status)
{
	if (status)
		errx(1, "%s", hetacc_last_message());
}

static u32 mix(u32 x)
{
	x = (x ^ x >> 15) * 0x85ebca6b + 1;
	x = (x ^ x >> 13) * 0xc2b2ae35;
	return x ^ x >> 16;
}

static struct trial plan(u32 seed)
{
	static const u32 blocks[][3] = {
		{ 1, 1, 1 },	{ 7, 1, 1 },   { 32, 1, 1 },  { 33, 1, 1 },
		{ 64, 1, 1 },	{ 100, 1, 1 }, { 256, 1, 1 }, { 300, 1, 1 },
		{ 1024, 1, 1 }, { 16, 16, 1 }, { 32, 8, 1 },  { 8, 8, 1 },
		{ 5, 7, 1 },	{ 1, 40, 1 },  { 48, 7, 1 },  { 17, 19, 1 },
		{ 4, 4, 4 },	{ 3, 5, 7 },   { 16, 4, 6 },  { 2, 1, 33 },
	};
	static const u32 bigs[] = { 0, 0x7fffffe0, 0x7ffffffd, 0x80000000,
				    0xfffff800 };
	const u32 *block =
		blocks[mix(seed) % (sizeof(blocks) / sizeof(*blocks))];
	struct trial trial = {
		.config = { .grid = { 1 + mix(seed + 1) % 3,
				      1 + mix(seed + 2) % 2, 1 },
			    .block = { block[0], block[1], block[2] } },
		.n0 = mix(seed + 3) % 24,
		.n1 = seed % 4 ? block[0] : mix(seed + 4),
		.big = bigs[mix(seed + 5) % (sizeof(bigs) / sizeof(*bigs))],
	};
	u32 threads = trial.config.grid[0] * trial.config.grid[1] * block[0] *
		      block[1] * block[2];

	trial.anti = -trial.big;
	trial.bytes = (TALLIES + threads * CELLS) * sizeof(u32);
	return trial;
}

static void run_on_device(struct hetacc_kernel *kernel, struct trial *t)
{
	void *pointers[] = { memory->in, memory->outputs.tally,
			     memory->outputs.out };
	void *args[] = { &pointers[0], &pointers[1], &pointers[2], &t->n0,
			 &t->n1,       &t->big,	     &t->anti };
	struct hetacc_stream *stream;

	memset(&memory->outputs, 0, t->bytes);
	require(hetacc_stream_default(0, &stream));
	require(hetacc_launch(stream, kernel, &t->config, args));
	require(hetacc_stream_wait(stream, HETACC_FOREVER));
}

static struct place place_of(u32 rank, const u32 *size)
{
	return (struct place){ rank % size[0], rank / size[0] % size[1],
			       rank / size[0] / size[1] };
}

static bool agrees_with_host(void (*kernel)(PARAMS), struct thread *running,
			     const struct trial *t)
{
	const u32 *grid = t->config.grid, *block = t->config.block;
	u32 threads = block[0] * block[1] * block[2];
	static struct outputs host;

	memset(&host, 0, t->bytes);
	for (u32 i = 0; i < grid[0] * grid[1] * threads; i++) {
		*running = (struct thread){ place_of(i % threads, block),
					    { block[0], block[1], block[2] },
					    place_of(i / threads, grid),
					    { grid[0], grid[1], grid[2] } };
		kernel(memory->in, host.tally, host.out, t->n0, t->n1, t->big,
		       t->anti);
	}
	return !memcmp(&host, &memory->outputs, t->bytes);
}

static bool try_kernel(struct hetacc_kernel *kernel, void *library)
{
	const u32 *words = (const u32 *)&memory->outputs;
	struct hetacc_kernel_info info;
	void (*on_host)(PARAMS);
	struct trial trial;
	u32 digest = 0;

	require(hetacc_kernel_get_info(kernel, &info));
	trial = plan(strtoul(info.name + 1, NULL, 10));
	run_on_device(kernel, &trial);
	for (size_t i = 0; i < trial.bytes / sizeof(u32); i++)
		digest = mix(digest + words[i]);
	printf("%s %08x\n", info.name, digest);
	on_host = library ? dlsym(library, info.name) : NULL;
	if (!on_host ||
	    agrees_with_host(on_host, dlsym(library, "running"), &trial))
		return true;
	warnx("%s differs from the host", info.name);
	return false;
}

int main(int argc, char **argv)
{
	FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
	void *library = argc > 2 ? dlopen(argv[2], RTLD_NOW) : NULL;
	struct hetacc_module *module;
	struct hetacc_kernel *kernel;
	bool agree = true;
	char *ptx = NULL;
	size_t room;

	if (!file || getdelim(&ptx, &room, '\0', file) < 0 ||
	    (argc > 2 && !library))
		errx(2, "usage: launch PTX [LIBRARY]");
	require(hetacc_module_load(&(struct hetacc_source){ argv[1], ptx }, 1,
				   &module));
	require(hetacc_alloc(0, HETACC_MEMORY_MANAGED, sizeof(*memory),
			     "the test", (void **)&memory));
	for (u32 i = 0; i < 2 * INPUTS; i++)
		memory->in[i] = mix(i) >> (i % 3 * 14);
	for (size_t i = 0; !hetacc_kernel_at(module, i, &kernel); i++)
		agree &= try_kernel(kernel, library);
	free(ptx);
	fclose(file);
	return !agree;
}
