/* SPDX-License-Identifier: MIT */
/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#ifdef __CUDA__

/* Each member is a property that reads a register; the objects are empty. */
#define HETACC_AXIS(reg, axis)                                  \
	__declspec(property(get = __##axis)) unsigned int axis; \
	static HETACC_DEVICE unsigned int __##axis()            \
	{                                                       \
		return __nvvm_read_ptx_sreg_##reg##_##axis();   \
	}
#define HETACC_BUILTIN(name, reg)                            \
	struct __hetacc_##name {                             \
		HETACC_AXIS(reg, x)                          \
		HETACC_AXIS(reg, y)                          \
		HETACC_AXIS(reg, z)                          \
		HETACC_DEVICE operator uint3() const         \
		{                                            \
			return uint3{ __x(), __y(), __z() }; \
		}                                            \
		HETACC_DEVICE operator dim3() const          \
		{                                            \
			return dim3(__x(), __y(), __z());    \
		}                                            \
	};                                                   \
	constexpr __hetacc_##name name = {};

HETACC_BUILTIN(threadIdx, tid)
HETACC_BUILTIN(blockIdx, ctaid)
HETACC_BUILTIN(blockDim, ntid)
HETACC_BUILTIN(gridDim, nctaid)
#undef HETACC_BUILTIN
#undef HETACC_AXIS

constexpr int warpSize = 32;

#endif /* __CUDA__ */
#endif /* __DEVICE_LAUNCH_PARAMETERS_H__ */
