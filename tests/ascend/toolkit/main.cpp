// SPDX-License-Identifier: MIT
/* Runs the kernel by its launcher, or as CPU debugging does. */
#include <cstdio>

#include "plan.h"
#include "tiling/tiling_api.h"

#ifdef __CCE_KT_TEST__
#include "tikicpulib.h"
extern "C" void scale(float *, float, int8_t, uint8_t *, Plan);
#else
#include "acl/acl.h"
#include "aclrtlaunch_triple_chevrons_func.h"
#endif

int main()
{
	const Plan plan = { 8, 0.5f };
	float *data;

#ifdef __CCE_KT_TEST__
	data = static_cast<float *>(AscendC::GmAlloc(64));
	data[15] = 3;
	ICPU_RUN_KF(scale, 2, data, 2, -1, reinterpret_cast<uint8_t *>(data),
		    plan);
#else
	if (aclrtSetDevice(0) ||
	    aclrtMallocHost(reinterpret_cast<void **>(&data), 64))
		return 1;
	data[15] = 3;
	if (scale(2, nullptr, nullptr, data, 2, -1, data, &plan) ||
	    aclrtSynchronizeDevice())
		return 1;
	if (ACLRT_LAUNCH_KERNEL(scale)(0, nullptr, data, 2, -1, data, &plan) !=
	    ACL_ERROR_RT_PARAM_INVALID)
		return 1;
#endif
	std::printf("%g on %u cores\n", data[15],
		    platform_ascendc::PlatformAscendCManager::GetInstance()
			    ->GetCoreNumAiv());
	return 0;
}
