/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Reads a descriptor once, checks it against its row of HETACC_TENSOR_OPS, and
 * works out what memory it spans.
 */
#ifndef HETACC_TENSOR_DECODE_H
#define HETACC_TENSOR_DECODE_H

#include "work.h"

/* No loop may span more; eight such spans and a row cannot overflow. */
#define MAX_LOOP_SPAN (1ull << 48)

enum family {
	FAMILY_COPY,
	FAMILY_FILL,
	FAMILY_INDEXED,
	FAMILY_COMPACT,
	FAMILY_ATOMIC,
	FAMILY_REDUCE,
	FAMILY_FIND,
	FAMILY_POOL,
	FAMILY_MATMUL,
	FAMILY_MAP,
	FAMILY_MERGE,
};

/* What an operand may be: the low four bits go by the top two of its form. */
enum role {
	MAY_BE_ROW = 0x01,
	MAY_BE_ONE = 0x02,
	MAY_BE_VALUE = 0x04,
	MAY_BE_ABSENT = 0x10,
	IS_WRITTEN = 0x20,
	IS_TESTED = 0x40,

	ROLE_NO = MAY_BE_ABSENT,
	ROLE_ROW = MAY_BE_ROW,
	ROLE_ONE = MAY_BE_ONE | MAY_BE_VALUE,
	ROLE_IN = ROLE_ROW | ROLE_ONE,
	ROLE_TEST = ROLE_IN | IS_TESTED,
	ROLE_MASK = ROLE_TEST | MAY_BE_ABSENT,
	ROLE_OUT = MAY_BE_ROW | IS_WRITTEN,
	ROLE_OUT1 = MAY_BE_ONE | IS_WRITTEN,
	ROLE_MAY_IN = ROLE_IN | MAY_BE_ABSENT,
	ROLE_MAY_OUT = ROLE_OUT | MAY_BE_ABSENT,
	ROLE_MAY_OUT1 = ROLE_OUT1 | MAY_BE_ABSENT,
};

/* The highest value of each kind of modifier. */
enum {
	LAST_NO = 0,
	LAST_SHIFT = 3,
	LAST_KEY = HETACC_TENSOR_MAX_RECORD - 1,
	LAST_ROUND = HETACC_ROUND_MASK,
	LAST_FCMP = 2 * HETACC_CMP_NAN - 1,
	LAST_COMBINE = HETACC_COMBINE_EXCH,
	LAST_FIND = HETACC_FIND_LAST,
};

struct rule {
	u8 family;
	u8 last_mod;
	u8 role[OPERANDS];
	u16 types;
};

static const struct rule rules[HETACC_TENSOR_OP_COUNT] = {
#define RULE(name, mnemonic, family, dst, a, b, c, types, mod, description) \
	{ FAMILY_##family,                                                  \
	  LAST_##mod,                                                       \
	  { ROLE_##dst, ROLE_##a, ROLE_##b, ROLE_##c },                     \
	  TYPES_##types },
	HETACC_TENSOR_OPS(RULE)
#undef RULE
};

static __always_inline const struct rule *rule_of(u32 op)
{
	return &rules[hetacc_nospec(op, HETACC_TENSOR_OP_COUNT)];
}

static bool forms_fit(const struct work *work, const struct rule *rule)
{
	u32 which;

	for (which = 0; which < OPERANDS; which++) {
		u32 form = work->desc.form[which], type = type_of(work, which);
		u32 needs = form ? 1 << form / HETACC_TENSOR_ONE :
				   MAY_BE_ABSENT;

		if (!(rule->role[which] & needs))
			return false;
		if (form && (!type || type >= HETACC_TENSOR_TYPE_COUNT))
			return false;
	}
	return true;
}

static bool absent_or_in(const struct work *work, u32 which, u32 types)
{
	return type_in(type_of(work, which), types | TYPE_BIT(NONE));
}

static bool types_fit(const struct work *work, const struct rule *rule)
{
	u32 a = type_of(work, SRC_A), to = type_of(work, DST);
	u32 like_a = type_in(a, TYPES_FLOAT) ? TYPES_FLOAT : TYPES_INT;
	u32 dst = like_a, b = like_a, c = like_a;

	switch (work->desc.op) {
	case HETACC_TENSOR_OP_COPY:
	case HETACC_TENSOR_OP_GATHER:
	case HETACC_TENSOR_OP_SCATTER:
		dst = TYPES_BYTES;
		break;
	case HETACC_TENSOR_OP_FILL:
	case HETACC_TENSOR_OP_COMPACT:
		dst = size_of(a) && size_of(a) == size_of(to) ? TYPES_ANY : 0;
		c = TYPES_INT;
		break;
	case HETACC_TENSOR_OP_ATOMIC:
		dst = 1 << a;
		b = dst;
		break;
	case HETACC_TENSOR_OP_MERGE:
		dst = 1 << a;
		b = TYPE_BIT(U32);
		break;
	case HETACC_TENSOR_OP_TALLY:
	case HETACC_TENSOR_OP_FIND:
		dst = TYPES_INT;
		break;
	case HETACC_TENSOR_OP_MATMUL:
	case HETACC_TENSOR_OP_CONVERT:
		dst = TYPES_NUMBER;
		c = TYPES_NUMBER;
		break;
	case HETACC_TENSOR_OP_COMPARE:
	case HETACC_TENSOR_OP_BOTH:
	case HETACC_TENSOR_OP_EITHER:
	case HETACC_TENSOR_OP_DIFFER:
		dst = TYPES_NUMBER | TYPE_BIT(BIT);
		break;
	}
	return type_in(a, rule->types) && type_in(to, dst) &&
	       (rule->role[SRC_B] & IS_TESTED ||
		absent_or_in(work, SRC_B, b)) &&
	       (rule->role[SRC_C] & IS_TESTED || absent_or_in(work, SRC_C, c));
}

static bool can_chain(u32 op, u32 type)
{
	return op >= HETACC_TENSOR_OP_ADD && op <= HETACC_TENSOR_OP_LEAKY &&
	       type_in(type, rule_of(op)->types);
}

static bool modifiers_fit(const struct work *work, const struct rule *rule)
{
	const struct hetacc_tensor_desc *desc = &work->desc;
	u32 type = type_of(work, SRC_A), arg = desc->arg;
	bool converts = desc->op == HETACC_TENSOR_OP_CONVERT;

	if (desc->mod > rule->last_mod ||
	    desc->flags & ~(converts ? HETACC_TENSOR_SATURATE : 0))
		return false;

	switch (desc->op) {
	case HETACC_TENSOR_OP_GATHER:
	case HETACC_TENSOR_OP_SCATTER:
		return !arg || arg >= desc->count;
	case HETACC_TENSOR_OP_MERGE:
		return desc->mod < desc->count && arg >= desc->count &&
		       desc->count <= HETACC_TENSOR_MAX_RECORD;
	case HETACC_TENSOR_OP_ATOMIC:
		if (desc->mod >= HETACC_COMBINE_AND &&
		    desc->mod <= HETACC_COMBINE_XOR &&
		    type_in(type, TYPES_FLOAT))
			return false;
		return !arg && desc->mod != HETACC_COMBINE_MEAN;
	case HETACC_TENSOR_OP_REDUCE:
	case HETACC_TENSOR_OP_POOL:
		return arg <= desc->loops && desc->mod <= HETACC_COMBINE_MEAN;
	case HETACC_TENSOR_OP_TALLY:
	case HETACC_TENSOR_OP_FIND:
		return arg <= desc->loops;
	case HETACC_TENSOR_OP_MATMUL:
	case HETACC_TENSOR_OP_CONVERT:
		return desc->arg >= -HETACC_TENSOR_MAX_SCALE &&
		       desc->arg <= HETACC_TENSOR_MAX_SCALE;
	case HETACC_TENSOR_OP_CHAIN:
		return can_chain(arg & 0xff, type) && can_chain(arg >> 8, type);
	default:
		return !arg;
	}
}

/*
 * Checks the loops, and clears the strides of operands that have no address, so
 * that no later step has to ask.
 */
static bool loops_fit(struct work *work, const struct rule *rule)
{
	struct hetacc_tensor_desc *desc = &work->desc;
	bool folds = rule->family == FAMILY_REDUCE ||
		     rule->family == FAMILY_FIND || rule->family == FAMILY_POOL;
	u32 level, which;

	for (level = 0; level < desc->loops; level++) {
		struct hetacc_tensor_loop *loop = &desc->loop[level];
		bool outputs_stay = rule->family == FAMILY_COMPACT ||
				    (folds && level < (u32)desc->arg);

		if (loop->reserved)
			return false;
		for (which = 0; which < OPERANDS; which++) {
			if (!is_present(work, which) ||
			    desc->form[which] & HETACC_TENSOR_VALUE)
				loop->stride[which] = 0;
			if (outputs_stay && rule->role[which] & IS_WRITTEN &&
			    loop->stride[which])
				return false;
		}
		if (rule->family == FAMILY_MATMUL && loop->count > 1 &&
		    loop->stride[DST] && loop->stride[SRC_A] &&
		    loop->stride[SRC_B])
			return false;
	}
	if (rule->family == FAMILY_MERGE)
		return desc->loops == 1 && !desc->loop[0].stride[SRC_A] &&
		       !desc->loop[0].stride[SRC_B];
	return rule->family != FAMILY_MATMUL || desc->count <= 1;
}

/* Returns an &enum hetacc_tensor_fault, or 0. */
static u32 check(struct work *work)
{
	const struct rule *rule = rule_of(work->desc.op);

	if (work->desc.op >= HETACC_TENSOR_OP_COUNT)
		return HETACC_TENSOR_FAULT_OP;
	if (!forms_fit(work, rule))
		return HETACC_TENSOR_FAULT_FORM;
	if (!types_fit(work, rule))
		return HETACC_TENSOR_FAULT_TYPE;
	if (!modifiers_fit(work, rule))
		return HETACC_TENSOR_FAULT_MODIFIER;
	if (!loops_fit(work, rule))
		return HETACC_TENSOR_FAULT_LOOPS;
	return 0;
}

static bool is_empty(const struct work *work)
{
	u32 level;

	for (level = 0; level < work->desc.loops; level++)
		if (!work->desc.loop[level].count)
			return true;
	return !work->desc.count;
}

/* Whether the innermost loop does no more than make the row longer. */
static bool extends_row(const struct work *work)
{
	const struct hetacc_tensor_loop *loop = &work->desc.loop[0];
	u32 count = work->desc.count, which;

	if (loop->count == 1)
		return true;
	if ((u64)count * loop->count > 0xffffffffu)
		return false;
	for (which = 0; which < OPERANDS; which++) {
		u32 type = type_of(work, which);
		s64 dense = is_single(work, which) ? 0 : bytes_of(type, count);

		if (loop->stride[which] != dense ||
		    (type == HETACC_TENSOR_BIT && count % 8))
			return false;
	}
	return true;
}

/* Vendor code spells even a flat operation as blocks and repeats. */
static void flatten(struct work *work, const struct rule *rule)
{
	struct hetacc_tensor_desc *desc = &work->desc;

	if (desc->op == HETACC_TENSOR_OP_RAMP ||
	    (rule->family != FAMILY_MAP && rule->family != FAMILY_COPY &&
	     rule->family != FAMILY_FILL))
		return;
	while (desc->loops && extends_row(work)) {
		desc->count *= desc->loop[0].count;
		desc->loops--;
		memmove(desc->loop, desc->loop + 1,
			desc->loops * sizeof(*desc->loop));
	}
}

/* The operand of GATHER or SCATTER that the index applies to. */
static __always_inline u32 indexed_operand(const struct work *work)
{
	return work->desc.op == HETACC_TENSOR_OP_GATHER ? SRC_A : DST;
}

static bool measure_operand(struct work *work, u32 which, u64 row_bytes)
{
	u32 level;

	work->span[which] = row_bytes;
	for (level = 0; level < work->desc.loops; level++) {
		const struct hetacc_tensor_loop *loop = &work->desc.loop[level];
		s64 stride = loop->stride[which];
		u64 bytes = (u64)(stride < 0 ? -stride : stride) *
			    (loop->count - 1);

		if (bytes > MAX_LOOP_SPAN)
			return false;
		work->span[which] += bytes;
		if (stride < 0)
			work->before[which] += bytes;
	}
	return true;
}

static bool measure(struct work *work, const struct rule *rule)
{
	u32 which;

	for (which = 0; which < OPERANDS; which++) {
		u32 count = is_single(work, which) ? 1 : work->desc.count;
		bool indexed = rule->family == FAMILY_INDEXED &&
			       which == indexed_operand(work);

		if (rule->role[which] & IS_WRITTEN)
			work->writes |= 1 << which;
		if (!is_present(work, which) ||
		    work->desc.form[which] & HETACC_TENSOR_VALUE)
			continue;
		if (indexed && work->desc.arg)
			count = work->desc.arg;
		if (rule->family == FAMILY_MERGE && which != DST)
			count = which == SRC_A ? work->desc.arg :
						 2 * HETACC_TENSOR_MERGE_LISTS;
		if (!measure_operand(work, which,
				     bytes_of(type_of(work, which), count)))
			return false;
		/* The data says how far these go: they are reached as they run. */
		if ((indexed && !work->desc.arg) ||
		    (rule->family == FAMILY_COMPACT && which == DST))
			work->span[which] = 0;
	}
	return true;
}

static enum hetacc_tensor_result refuse(struct run *run, u32 code)
{
	hetacc_engine_fault(run->engine, HETACC_FAULT_OPERAND, code,
			    run->work->desc.op);
	return HETACC_TENSOR_FAULT;
}

/* Returns HETACC_TENSOR_MORE if the descriptor at @address has work to do. */
static enum hetacc_tensor_result decode(struct run *run, u64 address)
{
	const u8 *theirs; /* at any alignment */
	struct work *work = run->work;
	struct hetacc_tensor_desc *desc = &work->desc;
	u32 level, code;

	theirs =
		hetacc_engine_reach(run->engine, address, sizeof(*desc), false);
	if (!theirs)
		return HETACC_TENSOR_FAULT;

	/* The barriers keep the compiler from going back to their copy. */
	memcpy(desc, theirs, offsetof(struct hetacc_tensor_desc, loop));
	__asm__ volatile("" ::: "memory");
	if (desc->loops > HETACC_TENSOR_MAX_LOOPS)
		return refuse(run, HETACC_TENSOR_FAULT_LOOPS);
	desc->loops = hetacc_nospec(desc->loops, HETACC_TENSOR_MAX_LOOPS + 1);
	for (level = 0; level < desc->loops; level++)
		memcpy(&desc->loop[level],
		       theirs + offsetof(struct hetacc_tensor_desc, loop) +
			       level * sizeof(*desc->loop),
		       sizeof(*desc->loop));
	__asm__ volatile("" ::: "memory");

	code = check(work);
	if (code)
		return refuse(run, code);
	if (is_empty(work))
		return HETACC_TENSOR_DONE;

	memset((u8 *)work + sizeof(*desc), 0,
	       offsetof(struct work, partial) - sizeof(*desc));
	flatten(work, rule_of(desc->op));
	if (!measure(work, rule_of(desc->op)))
		return refuse(run, HETACC_TENSOR_FAULT_SIZE);
	return HETACC_TENSOR_MORE;
}

/* Fills in @run->base. False means a fault. */
static bool reach_operands(struct run *run)
{
	struct work *work = run->work;
	u32 which;

	for (which = 0; which < OPERANDS; which++) {
		__u64 *operand = &work->desc.operand[which];
		u8 *lowest;

		if (!work->span[which]) {
			run->base[which] = (u8 *)operand;
			continue;
		}
		lowest = hetacc_engine_reach(run->engine,
					     *operand - work->before[which],
					     work->span[which],
					     work->writes >> which & 1);
		if (!lowest)
			return false;
		run->base[which] = lowest + work->before[which];
	}
	return true;
}

#endif /* HETACC_TENSOR_DECODE_H */
