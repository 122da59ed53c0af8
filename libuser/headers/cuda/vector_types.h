/* SPDX-License-Identifier: MIT */
/* The vector types, char1 to double4, and dim3. Valid in C and C++. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* X(the stem of the names, the type of an element) */
#define HETACC_VECTOR_TYPES(X)           \
	X(char, signed char)             \
	X(uchar, unsigned char)          \
	X(short, short)                  \
	X(ushort, unsigned short)        \
	X(int, int)                      \
	X(uint, unsigned int)            \
	X(long, long)                    \
	X(ulong, unsigned long)          \
	X(longlong, long long)           \
	X(ulonglong, unsigned long long) \
	X(float, float)                  \
	X(double, double)

/* Two and four elements are aligned to their size, up to 16 bytes. */
/* clang-format off */
#define HETACC_VECTOR_STRUCTS(stem, T) \
	typedef struct stem##1 { T x; } stem##1; \
	typedef struct __align__(2 * sizeof(T)) stem##2 { T x, y; } stem##2; \
	typedef struct stem##3 { T x, y, z; } stem##3; \
	typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) stem##4 { \
		T x, y, z, w; \
	} stem##4;
/* clang-format on */
HETACC_VECTOR_TYPES(HETACC_VECTOR_STRUCTS)
#undef HETACC_VECTOR_STRUCTS

typedef struct dim3 {
	unsigned int x, y, z;
#if defined(__cplusplus) && __cplusplus >= 201103L
	HETACC_HOST_DEVICE constexpr dim3(unsigned int vx = 1,
					  unsigned int vy = 1,
					  unsigned int vz = 1)
		: x(vx), y(vy), z(vz)
	{
	}
	HETACC_HOST_DEVICE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
	{
	}
	HETACC_HOST_DEVICE constexpr operator uint3() const
	{
		return uint3{ x, y, z };
	}
#endif
} dim3;

#endif /* __VECTOR_TYPES_H__ */
