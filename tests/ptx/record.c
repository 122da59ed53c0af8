// SPDX-License-Identifier: MIT
/*
 * record [RESULTS] <instructions.txt: runs each row on an NVIDIA GPU, and prints
 * the table with the digests that it got. RESULTS gets every value. It needs
 * only the GPU's driver:
 *
 *   cc -O2 -D_GNU_SOURCE -I. tests/ptx/record.c -l:libcuda.so.1 -o record
 */
#include <err.h>

#include "forms.h"

int cuInit(unsigned int flags);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuCtxSetCurrent(void *context);
int cuMemAlloc_v2(u64 *address, size_t bytes);
int cuMemcpyHtoD_v2(u64 to, const void *from, size_t bytes);
int cuMemcpyDtoH_v2(void *to, u64 from, size_t bytes);
int cuModuleLoadData(void **module, const void *text);
int cuModuleUnload(void *module);
int cuModuleGetFunction(void **function, void *module, const char *name);
int cuLaunchKernel(void *function, u32 grid_x, u32 grid_y, u32 grid_z, u32 x,
		   u32 y, u32 z, u32 shared_bytes, void *stream, void **args,
		   void **extra);

static struct form_memory memory;

/* Returns false if the driver does not take the PTX. */
static bool run(const struct form *form, u64 address)
{
	void *module, *function, *args[] = { &address };
	char *text = form_kernel(form);
	int refused = cuModuleLoadData(&module, text);

	free(text);
	if (refused)
		return false;
	form_fill(form, &memory);
	if (cuMemcpyHtoD_v2(address, &memory, sizeof(memory)) ||
	    cuModuleGetFunction(&function, module, "form") ||
	    cuLaunchKernel(function, FORM_CASES / FORM_THREADS, 1, 1,
			   FORM_THREADS, 1, 1, 0, NULL, args, NULL) ||
	    cuMemcpyDtoH_v2(&memory, address, sizeof(memory)) ||
	    cuModuleUnload(module))
		errx(1, "the GPU failed to run: %s", form->text);
	return true;
}

int main(int argc, char **argv)
{
	FILE *results = fopen(argc > 1 ? argv[1] : "/dev/null", "w");
	struct form form;
	char *line = NULL;
	void *context;
	size_t room;
	u64 address;

	if (!results)
		err(1, "%s", argv[1]);
	if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
	    cuCtxSetCurrent(context) || cuMemAlloc_v2(&address, sizeof(memory)))
		errx(1, "found no GPU");
	while (getline(&line, &room, stdin) > 0) {
		if (!form_parse(line, &form)) {
			puts(line);
		} else if (!run(&form, address)) {
			printf("# refused: %s %s\n", form.kinds, form.text);
		} else {
			printf("%08x %s %s\n",
			       form_digest(&form, memory.results), form.kinds,
			       form.text);
			fwrite(memory.results, sizeof(memory.results), 1,
			       results);
		}
	}
	free(line);
	return fclose(results);
}
