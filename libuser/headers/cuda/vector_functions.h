/* SPDX-License-Identifier: MIT */
/* make_char1() to make_double4(). Valid in C and C++. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define HETACC_VECTOR_MAKER(type, params, ...)     \
	HETACC_HOST_DEVICE type make_##type params \
	{                                          \
		type made = { __VA_ARGS__ };       \
		return made;                       \
	}
#define HETACC_VECTOR_MAKERS(stem, T)                          \
	HETACC_VECTOR_MAKER(stem##1, (T x), x)                 \
	HETACC_VECTOR_MAKER(stem##2, (T x, T y), x, y)         \
	HETACC_VECTOR_MAKER(stem##3, (T x, T y, T z), x, y, z) \
	HETACC_VECTOR_MAKER(stem##4, (T x, T y, T z, T w), x, y, z, w)
HETACC_VECTOR_TYPES(HETACC_VECTOR_MAKERS)
#undef HETACC_VECTOR_MAKERS
#undef HETACC_VECTOR_MAKER

#endif /* __VECTOR_FUNCTIONS_H__ */
