/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * CONVERT. Its result is a lane that narrowing will not change: a float that the
 * target can hold exactly, or an integer in the target's range.
 */
#ifndef HETACC_TENSOR_CONVERT_H
#define HETACC_TENSOR_CONVERT_H

#include "arithmetic.h"

#define SOFT_FUEL 20 /* for one element that goes through softfloat */

/* 2 to the @power, which must be within a double's range. */
static __always_inline double power_of_two(s32 power)
{
	union {
		u64 bits;
		double value;
	} number = { .bits = (u64)(power + 1023) << 52 };

	return number.value;
}

/* @x times 2 to the @power, in steps that each fit a float. */
static __always_inline vf32 vscale(vf32 x, vs32 power)
{
	vs32 part = power >> 2, rest = power - 3 * part;
	vf32 step = (vf32)((part + 127) << 23);

	return x * step * step * step * (vf32)((rest + 127) << 23);
}

/* Rounds to the floats with @digits bits after the point, down to 2^@least. */
static __always_inline vf32 round_to_format(vf32 x, u32 mode, s32 digits,
					    s32 least, float largest)
{
	vs32 power = (vs32)((vu32)vabs(x) >> 23) - 127;
	vs32 unit = vselect(power < least, vsplat(vs32, least), power) - digits;
	vf32 rounded = vscale(vround(vscale(x, -unit), mode), unit);
	/* A mode that takes 1.75 units toward zero stops short of infinity. */
	vf32 probe = vround(with_sign_of(vf(1.75f), x), mode);
	vs32 stops = (vabs(probe) == 1) & (vabs(x) < F32_INFINITY);

	return vselect(stops & (vabs(rounded) > largest),
		       with_sign_of(vf(largest), x), rounded);
}

/* Clamps lanes of @kind to the range of the integer @type. */
static __always_inline vu32 clamp_to(u32 type, enum kind kind, vu32 v)
{
	bool is_signed = type_in(type, TYPES_SIGNED);
	u32 highest = ~0u >> (32 - 8 * size_of(type) + is_signed);

	if (kind == KIND_SIGNED) {
		v = integer_result(OP(MAX), kind, v,
				   vsplat(vu32, is_signed ? ~highest : 0));
		highest &= ~F32_SIGN;
	}
	return integer_result(OP(MIN), kind, v, vsplat(vu32, highest));
}

static __always_inline vu32 from_float(u32 type, u32 mode, vf32 x)
{
	if (type == HETACC_TENSOR_U32)
		return vto_u32(vround(x, mode));
	if (type_in(type, TYPES_INT))
		return clamp_to(type, KIND_SIGNED,
				(vu32)vto_s32(vround(x, mode)));
	if (mode != HETACC_ROUND_EVEN && type == HETACC_TENSOR_F16)
		x = round_to_format(x, mode, 10, -14, 65504);
	else if (mode != HETACC_ROUND_EVEN && type == HETACC_TENSOR_BF16)
		x = round_to_format(x, mode, 7, -126, 0x1.fep127f);
	return (vu32)vcanonical(x);
}

static __always_inline double lane_to_double(enum kind kind, u32 lane)
{
	if (kind == KIND_FLOAT)
		return ((vf32)vsplat(vu32, lane))[0];
	return kind == KIND_SIGNED ? (double)(s32)lane : (double)lane;
}

static noinline u32 from_double(u32 type, u32 mode, double value)
{
	u64 bits = ((vu64)vsplat(vf64, value))[0];
	enum hetacc_type to = HETACC_TYPE_S32;
	u64 lane;

	if (type_in(type, TYPES_INT) && value != value)
		return 0;
	if (type == HETACC_TENSOR_F32)
		to = HETACC_TYPE_F32;
	else if (type == HETACC_TENSOR_F16)
		to = HETACC_TYPE_F16;
	else if (type == HETACC_TENSOR_BF16)
		to = HETACC_TYPE_BF16;
	else if (type == HETACC_TENSOR_U32)
		to = HETACC_TYPE_U32;

	lane = hetacc_soft_convert(to, HETACC_TYPE_F64, bits, mode);
	if (to == HETACC_TYPE_S32)
		return clamp_to(type, KIND_SIGNED, vsplat(vu32, (u32)lane))[0];
	if (value != value)
		return HETACC_NAN_F32;
	return read_element(type, (u8 *)&lane);
}

static noinline void convert(struct run *run, u32 *out, struct input in,
			     u32 count)
{
	const struct hetacc_tensor_desc *desc = &run->work->desc;
	enum kind kind = kind_of(type_of(run->work, SRC_A));
	u32 type = type_of(run->work, DST), mode = desc->mod, i, lane;
	bool saturates = desc->flags & HETACC_TENSOR_SATURATE;
	s32 power = desc->arg;

	if (kind != KIND_FLOAT && type_in(type, TYPES_INT) && !power) {
		for_each_vector(i, count) {
			vu32 v = vector_at(in, i);

			VECTOR(out, i) = saturates ? clamp_to(type, kind, v) :
						     v;
		}
		return;
	}

	/* Rounding must happen once, so the steps before it have to be exact. */
	for_each_vector(i, count) {
		vu32 v = vector_at(in, i), sign = negative(kind, v), result;
		vs32 inexact = { 0 };
		vf32 x = (vf32)v;

		if (kind != KIND_FLOAT) {
			x = vconvert((vs32)v, vf32);
			inexact = (v ^ sign) >> 24 != 0;
		}
		if (power) {
			vf32 scaled = vscale(x, vsplat(vs32, power));

			inexact |= vscale(scaled, vsplat(vs32, -power)) != x;
			x = scaled;
		}
		result = from_float(type, mode, x);
		if (unlikely(vbits(inexact))) {
			for (lane = 0; lane < VEC_LANES; lane++)
				result[lane] = from_double(
					type, mode,
					lane_to_double(kind, v[lane]) *
						power_of_two(power));
			run->fuel -= VEC_LANES * SOFT_FUEL;
		}
		VECTOR(out, i) = result;
	}
	run->fuel -= lane_fuel(count, 4);
}

#endif /* HETACC_TENSOR_CONVERT_H */
