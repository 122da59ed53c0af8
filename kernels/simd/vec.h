/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Vectors of the width that this object is compiled for, and the few operations
 * that GCC's vector extensions lack. Each gives the same bits at every width,
 * but for which NaN it returns.
 */
#ifndef HETACC_SIMD_VEC_H
#define HETACC_SIMD_VEC_H

#include "../softfloat.h"

#if defined(__AVX512F__)
#define VEC_BYTES 64
#elif defined(__AVX2__)
#define VEC_BYTES 32
#else
#define VEC_BYTES 16
#endif

#define VEC_LANES (VEC_BYTES / 4) /* of 32 bits */
#define VEC_LANES_64 (VEC_BYTES / 8)
#define VEC_ALL ((1u << VEC_LANES) - 1)

/* These may lie at any address, and alias anything. */
#define VEC(bytes) __attribute__((vector_size(bytes), aligned(1), may_alias))

typedef u32 vu32 VEC(VEC_BYTES);
typedef s32 vs32 VEC(VEC_BYTES);
typedef float vf32 VEC(VEC_BYTES);
typedef u64 vu64 VEC(VEC_BYTES);
typedef s64 vs64 VEC(VEC_BYTES);
typedef double vf64 VEC(VEC_BYTES);

/* Narrow elements, as many as a vu32 has. */
typedef u16 vu16 VEC(VEC_BYTES / 2);
typedef s16 vs16 VEC(VEC_BYTES / 2);
typedef u8 vu8 VEC(VEC_BYTES / 4);
typedef s8 vs8 VEC(VEC_BYTES / 4);

/* Half vectors: 32-bit elements, as many as a vu64 has. */
typedef u32 hu32 VEC(VEC_BYTES / 2);
typedef s32 hs32 VEC(VEC_BYTES / 2);
typedef float hf32 VEC(VEC_BYTES / 2);

#define F32_SIGN 0x80000000u
#define F64_SIGN 0x8000000000000000ull
#define F32_INFINITY __builtin_inff()

#define vconvert(v, type) __builtin_convertvector(v, type)

/* x - 0 is x for every x, which x + 0 is not for -0.0. */
#define vsplat(type, x) ((x) - (type){ 0 })

/* Each lane of @a where @mask, the result of a comparison, is set, else of @b. */
#define vselect(mask, a, b)                                 \
	({                                                  \
		__auto_type mask_ = (mask);                 \
		(typeof(a))(((typeof(mask_))(a) & mask_) |  \
			    ((typeof(mask_))(b) & ~mask_)); \
	})

static __always_inline vu32 viota(void)
{
	static const u32 lanes[16] = { 0, 1, 2,	 3,  4,	 5,  6,	 7,
				       8, 9, 10, 11, 12, 13, 14, 15 };

	return *(const vu32 *)lanes;
}

/* One bit for each lane of a comparison's result. */
static __always_inline u32 vbits(vs32 mask)
{
#if VEC_BYTES == 64
	return __builtin_ia32_cvtd2mask512(mask);
#elif VEC_BYTES == 32
	return __builtin_ia32_movmskps256((vf32)mask);
#else
	return __builtin_ia32_movmskps((vf32)mask);
#endif
}

static __always_inline u32 vbits_64(vs64 mask)
{
#if VEC_BYTES == 64
	return __builtin_ia32_cvtq2mask512(mask);
#elif VEC_BYTES == 32
	return __builtin_ia32_movmskpd256((vf64)mask);
#else
	return __builtin_ia32_movmskpd((vf64)mask);
#endif
}

/* Each lane of @a whose bit is set in @bits, else of @b. */
static __always_inline vu32 vblend(u32 bits, vu32 a, vu32 b)
{
#if VEC_BYTES == 64
	__asm__("vmovdqa32 %1, %0%{%2%}" : "+v"(b) : "v"(a), "Yk"((u16)bits));
	return b;
#elif VEC_BYTES == 32
	return (vu32)__builtin_ia32_blendvps256((vf32)b, (vf32)a,
						(vf32)(bits << (31 - viota())));
#else
	const vu32 bit = vsplat(vu32, 1) << viota();

	return vselect((bits & bit) == bit, a, b);
#endif
}

static __always_inline vu64 vblend_64(u32 bits, vu64 a, vu64 b)
{
#if VEC_BYTES == 64
	__asm__("vmovdqa64 %1, %0%{%2%}" : "+v"(b) : "v"(a), "Yk"((u8)bits));
	return b;
#else
	static const u32 pairs[8] = { 1, 1, 2, 2, 4, 4, 8, 8 };
	const vu32 bit = *(const vu32 *)pairs;

	return (vu64)vselect((bits & bit) == bit, (vu32)a, (vu32)b);
#endif
}

/*
 * AVX2's masked moves may fault for the other lanes, on QEMU and by AMD's manual.
 * So those must share a live lane's page.
 */
static __always_inline bool in_one_page(const u32 *vector)
{
	return (unsigned long)vector % 4096 <= 4096 - VEC_BYTES;
}

/* Touches only the lanes in @bits; the others read as 0. */
static __always_inline vu32 vload_masked(const u32 *from, u32 bits)
{
	vu32 v = { 0 };

#if VEC_BYTES == 64
	__asm__("vmovdqu32 %1, %0%{%2%}%{z%}"
		: "=v"(v)
		: "m"(*(const vu32 *)from), "Yk"((u16)bits));
#else
#if VEC_BYTES == 32
	if (bits & VEC_ALL && in_one_page(from)) {
		__asm__("vpmaskmovd %1, %2, %0"
			: "=x"(v)
			: "m"(*(const vu32 *)from),
			  "x"(bits << (31 - viota())));
		return v;
	}
#endif
	for (bits &= VEC_ALL; bits; bits &= bits - 1)
		v[__builtin_ctz(bits)] = from[__builtin_ctz(bits)];
#endif
	return v;
}

static __always_inline void vstore_masked(u32 *to, u32 bits, vu32 v)
{
#if VEC_BYTES == 64
	__asm__("vmovdqu32 %1, %0%{%2%}"
		: "+m"(*(vu32 *)to)
		: "v"(v), "Yk"((u16)bits));
#else
	bits &= VEC_ALL;
	if (bits == VEC_ALL) {
		*(vu32 *)to = v;
		return;
	}
#if VEC_BYTES == 32
	if (bits && in_one_page(to)) {
		__asm__("vpmaskmovd %1, %2, %0"
			: "+m"(*(vu32 *)to)
			: "x"(v), "x"(bits << (31 - viota())));
		return;
	}
#endif
	for (; bits; bits &= bits - 1)
		to[__builtin_ctz(bits)] = v[__builtin_ctz(bits)];
#endif
}

/* GCC does not see these in a vselect(). */
#if VEC_BYTES > 16
#define DEFINE_VEXTREME(name, type, beats, instruction)                        \
	static __always_inline type name(type a, type b)                       \
	{                                                                      \
		__asm__(instruction " %2, %1, %0" : "=v"(a) : "v"(a), "v"(b)); \
		return a;                                                      \
	}
#else
#define DEFINE_VEXTREME(name, type, beats, instruction)  \
	static __always_inline type name(type a, type b) \
	{                                                \
		return vselect(a beats b, a, b);         \
	}
#endif

DEFINE_VEXTREME(vmin_s32, vs32, <, "vpminsd")
DEFINE_VEXTREME(vmin_u32, vu32, <, "vpminud")
DEFINE_VEXTREME(vmax_s32, vs32, >, "vpmaxsd")
DEFINE_VEXTREME(vmax_u32, vu32, >, "vpmaxud")

/* A count of 32 or more shifts all the bits out. */
#if VEC_BYTES > 16
#define DEFINE_VSHIFT(name, instruction, portable)           \
	static __always_inline vu32 name(vu32 a, vu32 count) \
	{                                                    \
		vu32 z;                                      \
                                                             \
		__asm__(instruction " %2, %1, %0"            \
			: "=v"(z)                            \
			: "v"(a), "v"(count));               \
		return z;                                    \
	}
#else
#define DEFINE_VSHIFT(name, instruction, portable)           \
	static __always_inline vu32 name(vu32 a, vu32 count) \
	{                                                    \
		return portable;                             \
	}
#endif

DEFINE_VSHIFT(vshift_left, "vpsllvd", a << (count & 31) & (vu32)(count < 32))
DEFINE_VSHIFT(vshift_right, "vpsrlvd", a >> (count & 31) & (vu32)(count < 32))
DEFINE_VSHIFT(vshift_right_signed, "vpsravd",
	      (vu32)((vs32)a >> (vs32)vmin_u32(count, vsplat(vu32, 31))))

/* The full products of the lanes' low 32 bits. */
static __always_inline vu64 vmul_low_halves(vu64 a, vu64 b)
{
#if VEC_BYTES > 16
	__asm__("vpmuludq %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
#else
	__asm__("pmuludq %1, %0" : "+x"(a) : "x"(b));
#endif
	return a;
}

static __always_inline vf32 vabs(vf32 x)
{
	return (vf32)((vu32)x & ~F32_SIGN);
}

static __always_inline vf64 vabs_64(vf64 x)
{
	return (vf64)((vu64)x & ~F64_SIGN);
}

/* Gives every NaN the one pattern that the instruction set promises. */
static __always_inline vf32 vcanonical(vf32 x)
{
	const vf32 nan = (vf32)vsplat(vu32, HETACC_NAN_F32);

#if VEC_BYTES == 64
	u16 unordered;

	__asm__("vcmpunordps %0, %0, %1\n\tvmovaps %2, %0%{%1%}"
		: "+v"(x), "=&Yk"(unordered)
		: "v"(nan));
	return x;
#else
	return vselect(x != x, nan, x);
#endif
}

#if VEC_BYTES == 64
/* @v[@index % 16] in each lane. */
static __always_inline vu32 vpermute(vu32 v, vu32 index)
{
	__asm__("vpermd %1, %2, %0" : "=v"(v) : "v"(v), "v"(index));
	return v;
}
#endif

/* @table[@index % 32] in each lane. */
static __always_inline vu32 vlook_up_32(const u32 *table, vu32 index)
{
	vu32 v = *(const vu32 *)table;

#if VEC_BYTES == 64
	__asm__("vpermt2d %2, %1, %0"
		: "+v"(v)
		: "v"(index), "m"(*(const vu32 *)&table[16]));
#else
	for (int i = 0; i < VEC_LANES; i++)
		v[i] = table[index[i] % 32];
#endif
	return v;
}

#if VEC_BYTES == 32
/* Words that are @gap bytes apart. Broadcasts and blends are cheaper than inserts. */
static __always_inline vu32 vload_spaced(const u8 *from, long gap)
{
#define WORD(i) vsplat(vs32, *(const s32 *)(from + (i) * gap))
#define PAIR(i) __builtin_ia32_pblendd256(WORD(i), WORD((i) + 1), 0xaa)
#define QUAD(i) __builtin_ia32_pblendd256(PAIR(i), PAIR((i) + 2), 0xcc)
	return (vu32)__builtin_ia32_pblendd256(QUAD(0), QUAD(4), 0xf0);
#undef QUAD
#undef PAIR
#undef WORD
}
#endif

/* Four 32-bit words from each of VEC_LANES / 4 places, which are @gap apart. */
static __always_inline vu32 vload_quads(const u8 *base, const u32 *offsets,
					u32 gap)
{
	typedef u32 quad VEC(16);
#define QUAD(i) (*(const quad *)(base + offsets[(size_t)(i) * gap]))
#if VEC_BYTES == 16
	return QUAD(0);
#else
	vu32 v;

	__asm__("vmovups %1, %x0" : "=v"(v) : "m"(QUAD(0)));
#if VEC_BYTES == 32
	__asm__("vinserti128 $1, %1, %0, %0" : "+x"(v) : "m"(QUAD(1)));
#else
	__asm__("vinserti32x4 $1, %1, %0, %0" : "+v"(v) : "m"(QUAD(1)));
	__asm__("vinserti32x4 $2, %1, %0, %0" : "+v"(v) : "m"(QUAD(2)));
	__asm__("vinserti32x4 $3, %1, %0, %0" : "+v"(v) : "m"(QUAD(3)));
#endif
	return v;
#endif
#undef QUAD
}

/* Transposes each 4 x 4 square that 16 bytes of the four vectors make. */
static __always_inline void vtranspose_quads(vu32 v[4])
{
#if VEC_BYTES == 16
#define ZIP(how, a, b)                                              \
	({                                                          \
		vu32 z = a;                                         \
		__asm__("punpck" how " %1, %0" : "+x"(z) : "x"(b)); \
		z;                                                  \
	})
#else
#define ZIP(how, a, b)                              \
	({                                          \
		vu32 z;                             \
		__asm__("vpunpck" how " %2, %1, %0" \
			: "=v"(z)                   \
			: "v"(a), "v"(b));          \
		z;                                  \
	})
#endif
	vu32 low_01 = ZIP("ldq", v[0], v[1]), high_01 = ZIP("hdq", v[0], v[1]);
	vu32 low_23 = ZIP("ldq", v[2], v[3]), high_23 = ZIP("hdq", v[2], v[3]);

	v[0] = ZIP("lqdq", low_01, low_23);
	v[1] = ZIP("hqdq", low_01, low_23);
	v[2] = ZIP("lqdq", high_01, high_23);
	v[3] = ZIP("hqdq", high_01, high_23);
#undef ZIP
}

/* Whether an even @count of float vectors hold a NaN. One comparison tests two. */
static __always_inline bool vany_nan(const vu32 *x, u32 count)
{
#if VEC_BYTES == 64
	u16 nans = 0;

#pragma GCC unroll 8
	for (u32 i = 0; i < count; i += 2)
		nans = __builtin_ia32_korhi(
			nans,
			__builtin_ia32_cmpps512_mask((vf32)x[i], (vf32)x[i + 1],
						     3, VEC_ALL, 4));
	return nans;
#else
	vs32 nans = { 0 };

#pragma GCC unroll 8
	for (u32 i = 0; i < count; i += 2)
#if VEC_BYTES == 32
		nans |= (vs32)__builtin_ia32_cmpps256((vf32)x[i],
						      (vf32)x[i + 1], 3);
#else
		nans |= (vs32)__builtin_ia32_cmpunordps((vf32)x[i],
							(vf32)x[i + 1]);
#endif
	return vbits(nans);
#endif
}

static __always_inline vf64 vcanonical_64(vf64 x)
{
	return vselect(x != x, (vf64)vsplat(vu64, HETACC_NAN_F64), x);
}

#if VEC_BYTES > 16

static __always_inline vf32 vfma(vf32 a, vf32 b, vf32 c)
{
#if VEC_BYTES == 64
	return __builtin_ia32_vfmaddps512_mask(a, b, c, VEC_ALL, 4);
#else
	return __builtin_ia32_vfmaddps256(a, b, c);
#endif
}

static __always_inline vf64 vfma_64(vf64 a, vf64 b, vf64 c)
{
	__asm__("vfmadd231pd %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
	return c;
}

static __always_inline vf32 vsqrt(vf32 x)
{
	__asm__("vsqrtps %1, %0" : "=v"(x) : "v"(x));
	return x;
}

static __always_inline vf64 vsqrt_64(vf64 x)
{
	__asm__("vsqrtpd %1, %0" : "=v"(x) : "v"(x));
	return x;
}

static __always_inline vf32 vfrom_f16(vu16 half)
{
	vf32 x;

	__asm__("vcvtph2ps %1, %0" : "=v"(x) : "v"(half));
	return x;
}

/* Rounds to nearest even. A canonical NaN stays canonical. */
static __always_inline vu16 vto_f16(vf32 x)
{
	vu16 half;

	__asm__("vcvtps2ph $0, %1, %0" : "=v"(half) : "v"(x));
	return half;
}

#else /* no FMA and no half conversions in hardware */

/*
 * The product of two floats is exact as a double. Rounding the sum to odd keeps
 * enough of it for the second rounding, to float, to be the right one.
 */
static __always_inline hf32 half_fma(hf32 a, hf32 b, hf32 c)
{
	vf64 product = vconvert(a, vf64) * vconvert(b, vf64);
	vf64 addend = vconvert(c, vf64);
	vf64 sum = product + addend;
	vf64 part = sum - product;
	vf64 error = (product - (sum - part)) + (addend - part);
	vu64 inexact = (vu64)((error < 0) | (error > 0)) & 1;
	vu64 overshot = ((vu64)sum ^ (vu64)error) >> 63 & inexact;

	return vconvert((vf64)(((vu64)sum - overshot) | inexact), hf32);
}

static inline vf32 vfma(vf32 a, vf32 b, vf32 c)
{
	hf32 low = half_fma((hf32){ a[0], a[1] }, (hf32){ b[0], b[1] },
			    (hf32){ c[0], c[1] });
	hf32 high = half_fma((hf32){ a[2], a[3] }, (hf32){ b[2], b[3] },
			     (hf32){ c[2], c[3] });

	return (vf32){ low[0], low[1], high[0], high[1] };
}

static inline vf64 vfma_64(vf64 a, vf64 b, vf64 c)
{
	vu64 bits = { 0 };

	for (int i = 0; i < VEC_LANES_64; i++)
		bits[i] = hetacc_soft_fma(HETACC_TYPE_F64, ((vu64)a)[i],
					  ((vu64)b)[i], ((vu64)c)[i],
					  HETACC_ROUND_EVEN);
	return (vf64)bits;
}

static __always_inline vf32 vsqrt(vf32 x)
{
	return __builtin_ia32_sqrtps(x);
}

static __always_inline vf64 vsqrt_64(vf64 x)
{
	return __builtin_ia32_sqrtpd(x);
}

static inline vf32 vfrom_f16(vu16 half)
{
	vu32 bits = { 0 };

	for (int i = 0; i < VEC_LANES; i++)
		bits[i] = hetacc_soft_convert(HETACC_TYPE_F32, HETACC_TYPE_F16,
					      half[i], HETACC_ROUND_EVEN);
	return (vf32)bits;
}

static inline vu16 vto_f16(vf32 x)
{
	vu16 half = { 0 };

	for (int i = 0; i < VEC_LANES; i++)
		half[i] = hetacc_soft_convert(HETACC_TYPE_F16, HETACC_TYPE_F32,
					      ((vu32)x)[i], HETACC_ROUND_EVEN);
	return half;
}

#endif

/* Rounds to nearest even, and leaves the result in each lane's low half. */
static __always_inline vu32 vto_bf16(vf32 x)
{
	vu32 bits = (vu32)x;

	bits = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
	return vselect(x != x, vsplat(vu32, HETACC_NAN_F16), bits);
}

#endif /* HETACC_SIMD_VEC_H */
