// SPDX-License-Identifier: MIT
/* A kernel with a parameter of each kind that a launcher has to pass on. */
#include "kernel_operator.h"
#include "plan.h"

#ifdef ASCENDC_CPU_DEBUG
#undef __aicore__
#define __aicore__
#else
#define __aicore__ [aicore]
#endif

using namespace AscendC;
using Factor = float;
enum Polarity : int8_t {
	MINUS = -1
};

__aicore__ inline bool is_first()
{
	return GetBlockIdx() == 0;
}

extern "C" __global__ __aicore__ void scale(__gm__ float *data, Factor factor,
					    Polarity sign, GM_ADDR workspace,
					    Plan plan)
{
	const LocalTensor<float> ub(TPosition::VECCALC, 0, plan.each);
	GlobalTensor<float> mine;

	ASSERT(GetSysWorkSpacePtr() == workspace);
	mine.SetGlobalBuffer(data + GetBlockIdx() * plan.each);
	DataCopy(ub, mine, plan.each);
	Muls(ub, ub, factor * sign, plan.each);
	Adds(ub, ub, plan.offset + SHIFT, plan.each);
	DataCopy(mine, ub, plan.each);
	if (is_first())
		printf("%s, UB %u\n", WORDS, TOTAL_UB_SIZE);
}
