/* SPDX-License-Identifier: MIT */
/* What uapi/hetacc_tensor.h says a descriptor does, one element at a time. */
#ifndef TENSOR_MODEL_H
#define TENSOR_MODEL_H

#include <math.h>

#include "kernels/softfloat.h"
#include "uapi/hetacc_tensor.h"

#define T(name) HETACC_TENSOR_##name
#define OP(name) HETACC_TENSOR_OP_##name

enum {
	DST,
	A,
	B,
	C
};

/* A descriptor over @memory, and where its loops have got to. */
struct model {
	const struct hetacc_tensor_desc *desc;
	u8 *memory;
	u32 index[HETACC_TENSOR_MAX_LOOPS];
};

static const u8 type_bytes[] = { 0, 0, 1, 1, 2, 2, 4, 4, 2, 2, 4, 8 };

static inline bool is_float(u32 type)
{
	return type >= T(F16) && type <= T(F32);
}

static inline bool is_signed(u32 type)
{
	return type == T(S8) || type == T(S16) || type == T(S32);
}

static inline u32 model_type(const struct model *m, int which)
{
	return HETACC_TENSOR_TYPE(m->desc->form[which]);
}

static inline bool next_row(struct model *m, u32 first, u32 end)
{
	for (u32 level = first; level < end; level++) {
		if (++m->index[level] < m->desc->loop[level].count)
			return true;
		m->index[level] = 0;
	}
	return false;
}

static inline u8 *element(const struct model *m, int which, u32 *i)
{
	const struct hetacc_tensor_desc *desc = m->desc;
	u32 type = model_type(m, which);
	u8 *at = m->memory + (u32)desc->operand[which];

	if (desc->form[which] & (T(ONE) | T(VALUE)))
		*i = 0;
	if (desc->form[which] & T(VALUE))
		return (u8 *)&desc->operand[which];
	for (u32 level = 0; level < desc->loops; level++)
		at += (s64)m->index[level] * desc->loop[level].stride[which];
	return at + (type == T(BIT) ? *i / 8 : (size_t)*i * type_bytes[type]);
}

static inline enum hetacc_type soft_type(u32 type)
{
	if (type == T(F32))
		return HETACC_TYPE_F32;
	return type == T(F16) ? HETACC_TYPE_F16 : HETACC_TYPE_BF16;
}

union wide {
	u64 bits;
	double value;
};

static inline double decode_element(u32 type, const u8 *at)
{
	int spare = 64 - 8 * type_bytes[type];
	union wide w = { 0 };

	memcpy(&w.bits, at, type_bytes[type]);
	if (is_signed(type))
		return (double)((s64)(w.bits << spare) >> spare);
	if (!is_float(type))
		return (double)w.bits;
	w.bits = hetacc_soft_convert(HETACC_TYPE_F64, soft_type(type), w.bits,
				     HETACC_ROUND_EVEN);
	return w.value;
}

static inline double get(const struct model *m, int which, u32 i)
{
	const u8 *at = element(m, which, &i);

	if (model_type(m, which) == T(BIT))
		return *at >> i % 8 & 1;
	return decode_element(model_type(m, which), at);
}

/* An integer wraps. */
static inline void put(const struct model *m, int which, u32 i, double value,
		       u32 round)
{
	u32 type = model_type(m, which);
	u8 *at = element(m, which, &i);
	union wide w = { .value = value };

	if (type == T(BIT)) {
		*at = (*at & ~(1 << i % 8)) | (value != 0) << i % 8;
		return;
	}
	w.bits = is_float(type) ?
			 hetacc_soft_convert(soft_type(type), HETACC_TYPE_F64,
					     w.bits, round) :
			 (u64)(s64)value;
	memcpy(at, &w.bits, type_bytes[type]);
}

static inline double whole(double x, u32 mode)
{
	double cut = trunc(x), away = x < 0 ? floor(x) : ceil(x);
	const double by_mode[] = {
		nearbyint(x),
		cut,
		floor(x),
		ceil(x),
		round(x),
		away,
		fmod(cut, 2) != 0 ? cut : away,
		x - floor(x) >= 0.5 ? ceil(x) : floor(x),
	};

	return by_mode[mode];
}

static inline double clamp(u32 type, double x)
{
	double range = ldexp(1, 8 * type_bytes[type]);
	double low = is_signed(type) ? -range / 2 : 0;

	return isnan(x) ? 0 : fmin(fmax(x, low), low + range - 1);
}

static inline double float_op(u32 op, u32 mod, double a, double b)
{
	bool zeros = a == 0 && b == 0;

	/* clang-format off */
	switch (op) {
	case OP(ADD): return a + b;
	case OP(SUB): return a - b;
	case OP(MUL): return a * b;
	case OP(DIV): return a / b;
	case OP(MIN): return zeros ? -(-a - b) : fmin(a, b);
	case OP(MAX): return zeros ? a + b : fmax(a, b);
	case OP(LEAKY): return a < 0 ? a * b : a;
	case OP(ABS): return fabs(a);
	case OP(SIGN): return isnan(a) ? a : (a > 0) - (a < 0);
	case OP(ROUND): return whole(a, mod);
	case OP(SQRT): return sqrt(a);
	case OP(RSQRT): return 1 / sqrt(a);
	case OP(EXP): return exp(a);
	case OP(EXP2): return exp2(a);
	case OP(LOG): return log(a);
	case OP(LOG2): return log2(a);
	case OP(SIN): return sin(a);
	case OP(COS): return cos(a);
	case OP(TANH): return tanh(a);
	case OP(SIGMOID): return 1 / (1 + exp(-a));
	case OP(ERF): return erf(a);
	default: return a * erfc(-a / sqrt(2)) / 2;
	}
	/* clang-format on */
}

static inline s64 integer_op(u32 op, s64 a, s64 b)
{
	/* clang-format off */
	switch (op) {
	case OP(ADD): return a + b;
	case OP(SUB): return a - b;
	case OP(MUL): return (s64)((u64)a * b);
	case OP(DIV): return b ? a / b : -1;
	case OP(MIN): return a < b ? a : b;
	case OP(MAX): return a > b ? a : b;
	case OP(AND): return a & b;
	case OP(OR): return a | b;
	case OP(XOR): return a ^ b;
	case OP(SHL): return (u32)b > 31 ? 0 : (s64)((u64)a << b);
	case OP(SHR): return a >> ((u32)b > 31 ? 63 : b);
	case OP(ABS): return a < 0 ? -a : a;
	default: return (a > 0) - (a < 0);
	}
	/* clang-format on */
}

/* An integer, as the 32 bits that a's type makes of it. */
static inline double as_lane(u32 type, double x)
{
	if (is_float(type))
		return x;
	return is_signed(type) ? (double)(s32)(s64)x : (double)(u32)(s64)x;
}

static inline double arithmetic(u32 type, u32 op, u32 mod, double a, double b)
{
	if (is_float(type))
		return (float)float_op(op, mod, a, b);
	return as_lane(type, (u32)integer_op(op, (s64)as_lane(type, a),
					     (s64)as_lane(type, b)));
}

static inline double combined(u32 type, u32 how, double a, double b)
{
	static const u8 ops[] = { OP(ADD), OP(MIN), OP(MAX), OP(ADD),
				  OP(AND), OP(OR),  OP(XOR) };

	return how == HETACC_COMBINE_EXCH ? b :
					    arithmetic(type, ops[how], 0, a, b);
}

static inline void model_element(const struct model *m, u32 i)
{
	const struct hetacc_tensor_desc *desc = m->desc;
	u32 type = model_type(m, A), to = model_type(m, DST), round = 0;
	double a = get(m, A, i), b = 0, c = 1, x;

	if (desc->form[B])
		b = as_lane(type, get(m, B, i));
	if (desc->form[C])
		c = get(m, C, i);
	if (c == 0 && desc->op != OP(SELECT) && desc->op != OP(CHAIN))
		return;

	switch (desc->op) {
	case OP(CONVERT):
		x = ldexp(a, desc->arg);
		round = desc->mod;
		if (!is_float(to) &&
		    (is_float(type) || desc->arg || desc->flags))
			x = clamp(to, whole(x, round));
		break;
	case OP(COMPARE):
		x = !!(desc->mod & ((a < b) | (a == b) << 1 | (a > b) << 2 |
				    isunordered(a, b) << 3));
		break;
	case OP(BOTH):
		x = a != 0 && b != 0;
		break;
	case OP(EITHER):
		x = a != 0 || b != 0;
		break;
	case OP(DIFFER):
		x = (a != 0) != (b != 0);
		break;
	case OP(SELECT):
		x = c != 0 ? a : b;
		break;
	case OP(CHAIN):
		x = arithmetic(type, desc->arg & 255, 0, a, b);
		x = arithmetic(type, desc->arg >> 8, 0, x, c);
		break;
	case OP(RAMP):
		x = arithmetic(type, OP(ADD), 0, a,
			       arithmetic(type, OP(MUL), 0, b, i));
		break;
	case OP(ATOMIC):
		if (desc->form[B])
			memcpy(element(m, B, &i), element(m, DST, &i),
			       type_bytes[type]);
		x = combined(type, desc->mod, get(m, DST, i), a);
		break;
	default:
		x = arithmetic(type, desc->op, desc->mod, a, b);
	}
	put(m, DST, i, x, round);
}

static inline void model_map(struct model *m)
{
	do {
		for (u32 i = 0; i < m->desc->count; i++)
			model_element(m, i);
	} while (next_row(m, 0, m->desc->loops));
}

static inline void model_move(struct model *m)
{
	const struct hetacc_tensor_desc *desc = m->desc;
	size_t size = type_bytes[model_type(m, DST)];
	u32 kept = 0;

	do {
		for (u32 i = 0; i < desc->count; i++) {
			u32 to = desc->op == OP(COMPACT) ? kept : i, from = i;

			if (desc->op == OP(COMPACT) && get(m, B, i) == 0)
				continue;
			if (desc->op == OP(GATHER))
				from += (u32)get(m, B, 0) << desc->mod;
			if (desc->op == OP(SCATTER))
				to += (u32)get(m, B, 0) << desc->mod;
			memcpy(element(m, DST, &to), element(m, A, &from),
			       size);
			kept++;
		}
	} while (next_row(m, 0, desc->loops));
	if (desc->form[C])
		put(m, C, 0, kept, 0);
}

static inline bool replaces(u32 sought, bool any, double best, double x)
{
	if (sought >= HETACC_FIND_FIRST)
		return x != 0 && (!any || sought == HETACC_FIND_LAST);
	return !any || (isnan(best) && !isnan(x)) ||
	       (sought == HETACC_FIND_MIN ? x < best : x > best);
}

/* One result: elements @first to @end - 1 of each row of the inner loops. */
static inline void model_fold(struct model *m, u32 first, u32 end)
{
	const struct hetacc_tensor_desc *desc = m->desc;
	u32 type = model_type(m, A), how = desc->mod, index = ~0u, seen = 0;
	double best = 0, taken = 0;

	if (desc->op != OP(FIND) && how == HETACC_COMBINE_MIN)
		best = is_float(type) ? NAN : (double)(~0u >> is_signed(type));
	if (desc->op != OP(FIND) && how == HETACC_COMBINE_MAX)
		best = is_float(type) ? NAN : -0x1p31 * is_signed(type);
	do {
		for (u32 i = first; i < end; i++, seen++) {
			double x = get(m, A, i);

			if (desc->form[C] && get(m, C, i) == 0)
				continue;
			taken++;
			if (desc->op == OP(TALLY)) {
				best += x != 0;
			} else if (desc->op != OP(FIND)) {
				best = combined(type, how, best, x);
			} else if (replaces(how, index != ~0u, best, x)) {
				best = x;
				index = seen;
			}
		}
	} while (next_row(m, 0, desc->arg));

	if (desc->op != OP(FIND) && how == HETACC_COMBINE_MEAN)
		best = arithmetic(type, OP(DIV), 0, best, taken);
	if (desc->form[B])
		put(m, B, 0, best, 0);
	put(m, DST, first, desc->op == OP(FIND) ? index : best, 0);
}

static inline void model_folds(struct model *m)
{
	const struct hetacc_tensor_desc *desc = m->desc;
	u32 step = desc->op == OP(POOL) ? 1 : desc->count;

	do {
		for (u32 i = 0; i < desc->count; i += step)
			model_fold(m, i, i + step);
	} while (next_row(m, desc->arg, desc->loops));
}

/* The loops that are summed over must come first. */
static inline void model_matmul(struct model *m)
{
	const struct hetacc_tensor_desc *desc = m->desc;
	u32 inner = 0, to = model_type(m, DST);
	bool floats = is_float(model_type(m, A));

	while (inner < desc->loops && !desc->loop[inner].stride[DST])
		inner++;
	do {
		double sum = 0, c;

		do {
			double a = get(m, A, 0), b = get(m, B, 0);

			sum = floats ? fmaf((float)a, (float)b, (float)sum) :
				       sum + a * b;
		} while (next_row(m, 0, inner));
		sum = ldexp(sum, desc->arg);
		c = desc->form[C] ? get(m, C, 0) : -0.0;
		if (floats && (!desc->form[C] || is_float(model_type(m, C))))
			sum = (float)sum + (float)c;
		else
			sum += c;
		put(m, DST, 0, is_float(to) ? sum : clamp(to, nearbyint(sum)),
		    0);
	} while (next_row(m, inner, desc->loops));
}

#endif /* TENSOR_MODEL_H */
