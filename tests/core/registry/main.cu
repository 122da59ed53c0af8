// SPDX-License-Identifier: MIT
/* Device code across files, in a shared object, and outside main(). */
#include <dlfcn.h>
#include <stdio.h>

extern __device__ int total;
__device__ int twice(int value);
int read_total();

__device__ int target = 3;
__managed__ int early = 7;
__managed__ int *pointer = &target;

__global__ void add()
{
	total += twice(early) + *pointer;
}

static struct Around {
	Around()
	{
		/* A managed variable has its value before any call. */
		int first = early;

		printf("constructor %d", first);
		printf(" %d\n", read_total());
	}

	~Around()
	{
		add<<<1, 1>>>();
		printf("destructor %d\n", read_total());
	}
} around;

int main(int, char **argv)
{
	printf("managed %d\n", early++);
	add<<<1, 1>>>();
	printf("linked %d\n", read_total());
	for (int round = 1; round <= 2; round++) {
		void *plugin = dlopen(argv[1], RTLD_NOW);

		if (!plugin)
			return puts(dlerror());

		auto plugin_add = (int (*)(int))dlsym(plugin, "plugin_add");

		printf("plugin %d\n", plugin_add(round));
		dlclose(plugin);
	}
	return cudaGetLastError();
}
