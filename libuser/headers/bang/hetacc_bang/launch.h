/* SPDX-License-Identifier: MIT */
/*
 * The host's side of a .mlu file. clang makes kernel<<<dim, type, queue>>>() of
 * three calls with CUDA's names, which here are private to the file and lead to
 * CNRT.
 */
#ifndef HETACC_BANG_LAUNCH_H
#define HETACC_BANG_LAUNCH_H

#include <vector_types.h>

#include "../cnrt.h"
#include "language.h"

#define HETACC_BANG_HOOK static __attribute__((used))

static inline int __cudaPushCallConfiguration(
	cnrtDim3_t dim, int type, cnrtQueue_t queue = nullptr,
	const char *file = __builtin_FILE(), int line = __builtin_LINE())
{
	return __hetacc_cnrt_configure(dim, type, queue, file, line);
}

HETACC_BANG_HOOK int
__cudaPopCallConfiguration(void *, void *, void *,
			   void *) __asm__("__cudaPopCallConfiguration");
HETACC_BANG_HOOK int cudaLaunchKernel(const void *, dim3, dim3, void **, size_t,
				      void *) __asm__("cudaLaunchKernel");

/* CNRT takes the configuration off the stack itself. */
int __cudaPopCallConfiguration(void *, void *, void *, void *)
{
	return 0;
}

int cudaLaunchKernel(const void *kernel, dim3, dim3, void **args, size_t,
		     void *)
{
	__hetacc_cnrt_launch(kernel, args);
	return 0;
}

/* Before other constructors, which may ask what the card is. */
static __attribute__((constructor(101))) void __hetacc_name_card()
{
	__hetacc_cnrt_built_for(HETACC_BANG_ARCH, HETACC_BANG_WRAM_LANES);
}

#undef HETACC_BANG_HOOK

#endif /* HETACC_BANG_LAUNCH_H */
