/* SPDX-License-Identifier: MIT */
/* A module of small kernels, for the tests of launches and of settings. */
#ifndef TESTS_CORE_KERNELS_H
#define TESTS_CORE_KERNELS_H

#include "core.h"

/*
 * store(value, cell) stores its value, plus the variable bias, at line 7.
 * spin(cell) runs until the cell is not 0.
 * invert(cell) stores 1 / the float there.
 */
static const char kernels_ptx[] = PTX_HEADER
	".file 1 \"store.cu\"\n"
	".visible .global .align 4 .u32 bias = 100;\n"
	".visible .const .align 4 .u32 table[2] = {1, 2};\n"
	".visible .entry _Z5storehPi(.param .u8 value, .param .u64 cell)\n"
	".maxntid 64, 1, 1 {\n"
	"	.reg .u32 %r<2>; .reg .u64 %d;\n"
	"	ld.param.u8 %r0, [value];\n"
	"	ld.param.u64 %d, [cell];\n"
	"	ld.global.u32 %r1, [bias];\n"
	"	add.u32 %r0, %r0, %r1;\n"
	"	.loc 1 7 0\n"
	"	st.u32 [%d], %r0;\n"
	"	ret;\n"
	"}\n"
	".visible .entry spin(.param .u64 cell) {\n"
	"	.reg .u32 %r; .reg .u64 %d; .reg .pred %p;\n"
	"	ld.param.u64 %d, [cell];\n"
	"again:	ld.volatile.u32 %r, [%d];\n"
	"	setp.eq.u32 %p, %r, 0;\n"
	"	@%p bra again;\n"
	"	ret;\n"
	"}\n"
	".visible .entry invert(.param .u64 cell) {\n"
	"	.reg .f32 %f; .reg .u64 %d;\n"
	"	ld.param.u64 %d, [cell];\n"
	"	ld.f32 %f, [%d];\n"
	"	div.rn.f32 %f, 0f3F800000, %f;\n"
	"	st.f32 [%d], %f;\n"
	"	ret;\n"
	"}\n";

static const struct hetacc_launch_config one_thread = {
	.grid = { 1, 1, 1 },
	.block = { 1, 1, 1 },
};

static inline struct hetacc_module *load_kernels(void)
{
	struct hetacc_source source = { "kernels", kernels_ptx };
	struct hetacc_module *module;

	OK(hetacc_module_load(&source, 1, &module));
	return module;
}

static inline struct hetacc_kernel *kernel_named(struct hetacc_module *module,
						 const char *name)
{
	struct hetacc_kernel *kernel;

	OK(hetacc_kernel_by_name(module, name, &kernel));
	return kernel;
}

/* Starts a kernel that never returns. */
static inline struct hetacc_stream *spin_for_ever(void)
{
	int *cell = allocate(0, HETACC_MEMORY_PINNED, sizeof(*cell));
	struct hetacc_stream *stream = new_stream(0, 0);

	*cell = 0;
	OK(hetacc_launch(stream, kernel_named(load_kernels(), "spin"),
			 &one_thread, (void *[]){ &cell }));
	return stream;
}

#endif /* TESTS_CORE_KERNELS_H */
