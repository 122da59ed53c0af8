/* SPDX-License-Identifier: MIT */
/*
 * The host side of a project's CPU-debugging branch. Its kernels run on the
 * device like any others, in memory that the host can reach too.
 */
#ifndef HETACC_TIKICPULIB_H
#define HETACC_TIKICPULIB_H

#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "securec.h"

enum class KernelMode {
	MIX_MODE,
	AIC_MODE,
	AIV_MODE
};

namespace AscendC::hetacc_ascend
{

/* None of these calls has a way to report an error. */
inline void succeed(aclError code)
{
	if (code == ACL_SUCCESS)
		return;
	std::fprintf(stderr, "hetacc: error %d in %s\n", code,
		     aclGetRecentErrMsg());
	std::exit(EXIT_FAILURE);
}

inline void use_some_device()
{
	aclrtContext context;

	if (aclrtGetCurrentContext(&context) != ACL_SUCCESS)
		succeed(aclrtSetDevice(0));
}

template <typename... T>
static void run_to_end(void (*stub)(T...), uint32_t block_dim,
		       same_t<T>... arguments)
{
	use_some_device();
	succeed(__hetacc_acl_configure(block_dim, nullptr, HETACC_ASCEND_CHIP));
	stub(arguments...);
	succeed(aclrtSynchronizeStream(nullptr));
}

} // namespace AscendC::hetacc_ascend

namespace AscendC
{

inline void *GmAlloc(size_t bytes)
{
	void *memory;

	hetacc_ascend::use_some_device();
	hetacc_ascend::succeed(aclrtMallocHost(&memory, bytes + !bytes));
	hetacc_ascend::succeed(aclrtMemset(memory, bytes, 0, bytes));
	return memory;
}

inline void GmFree(void *memory)
{
	hetacc_ascend::succeed(aclrtFreeHost(memory));
}

/* The kernel's own code decides which cores it runs on, as it does on a card. */
inline void SetKernelMode(KernelMode)
{
}

} // namespace AscendC

#define ICPU_RUN_KF(...) hetacc_ascend::run_to_end(__VA_ARGS__)

#endif /* HETACC_TIKICPULIB_H */
