/* SPDX-License-Identifier: MIT */
/* __nv_bfloat16 and __nv_bfloat162. C gets only the raw types. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __nv_bfloat16_raw {
	unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) __nv_bfloat162_raw {
	unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#define HETACC_ONE __nv_bfloat16
#define HETACC_TWO __nv_bfloat162
#define HETACC_STEM bfloat16
#define HETACC_FORMAT hetacc::brain16
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define HETACC_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define HETACC_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define HETACC_NO_PAIR_OPERATORS
#endif
#include "hetacc_cuda_narrow.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif /* __cplusplus */
#endif /* __CUDA_BF16_H__ */
