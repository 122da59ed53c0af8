// SPDX-License-Identifier: MIT
/* ascendc_library compiles this as Ascend C, and makes aclrtlaunch_greet.h. */
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void greet()
{
	AscendC::printf("Hello from core %d of %d\n", AscendC::GetBlockIdx(),
			AscendC::GetBlockNum());
}
