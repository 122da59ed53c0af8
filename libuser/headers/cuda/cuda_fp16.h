/* SPDX-License-Identifier: MIT */
/* __half and __half2: IEEE binary16. C gets only the raw types. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_functions.h"

typedef struct __half_raw {
	unsigned short x;
} __half_raw;

typedef struct __align__(4) __half2_raw {
	unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#define HETACC_ONE __half
#define HETACC_TWO __half2
#define HETACC_STEM half
#define HETACC_FORMAT hetacc::binary16
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define HETACC_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define HETACC_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define HETACC_NO_PAIR_OPERATORS
#endif
#include "hetacc_cuda_narrow.h"

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif /* __cplusplus */
#endif /* __CUDA_FP16_H__ */
