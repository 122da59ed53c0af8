/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The descriptors that the TENSOR instruction runs.
 *
 * A descriptor applies one operation to a row of consecutive elements, and may
 * repeat that inside nested loops, each of which moves every operand by its own
 * stride. So a cyclic operand has stride 0, and a transposition is a copy whose
 * row is one element.
 *
 * The set grows by appending rows and by giving meaning to bits that must be
 * zero today. Nothing here is ever renumbered.
 */
#ifndef _UAPI_HETACC_TENSOR_H
#define _UAPI_HETACC_TENSOR_H

#include "hetacc_isa.h"

#define HETACC_TENSOR_MAX_LOOPS 8
#define HETACC_TENSOR_MAX_SCALE 255 /* of a power of two given in @arg */

/**
 * DOC: Tags
 *
 * The device finishes a TENSOR before it starts the next instruction. The tag
 * tells a checker what a card would have done: which pipe the work goes down,
 * and whether the core runs on without waiting for it.
 */
enum hetacc_pipe {
	HETACC_PIPE_VECTOR,
	HETACC_PIPE_MATRIX,
	HETACC_PIPE_LOAD, /* from device memory to the chip */
	HETACC_PIPE_STORE, /* to device memory */
	HETACC_PIPE_MOVE, /* within the chip */
	HETACC_PIPE_SCALAR,
};

#define HETACC_TAG_PIPE(tag) ((tag) & 15)
#define HETACC_TAG_ASYNC 0x10

/* The tags of NOTE. */
enum hetacc_note {
	HETACC_NOTE_DRAIN =
		1, /* the core waits for each pipe whose bit is in a */
	HETACC_NOTE_SET_FLAG, /* pipe a will signal event c to pipe b */
	HETACC_NOTE_WAIT_FLAG, /* pipe b waits for event c from pipe a */
};

/**
 * DOC: Operands
 *
 * An operand's form is its element type, and at most one of the two bits below.
 * With neither, the operand is the address of a row, which need not be aligned.
 * All that an operand's loops span must lie in one window or mapping.
 *
 * Arithmetic is done in 32 bits, as float, signed or unsigned according to the
 * type of a. Operands may differ in width, but floats and integers mix only
 * where an operation says so. A float result is rounded to nearest even, a NaN
 * being as in hetacc_isa.h, and an integer result wraps.
 *
 * An output may be exactly an input. It may also overlap one from below, so
 * long as no element is written over input that comes after its own. Any other
 * overlap gives unspecified values. Rows are done in the order of the loops, and
 * a later one sees what an earlier one wrote.
 */
enum hetacc_tensor_type {
	HETACC_TENSOR_NONE, /* the operand is absent */
	HETACC_TENSOR_BIT, /* element 0 is bit 0 of the row's first byte */
	HETACC_TENSOR_S8,
	HETACC_TENSOR_U8,
	HETACC_TENSOR_S16,
	HETACC_TENSOR_U16,
	HETACC_TENSOR_S32,
	HETACC_TENSOR_U32,
	HETACC_TENSOR_F16,
	HETACC_TENSOR_BF16,
	HETACC_TENSOR_F32,
	HETACC_TENSOR_B64, /* 64 bits that are moved, never computed with */
	HETACC_TENSOR_TYPE_COUNT
};

#define HETACC_TENSOR_TYPE(form) ((form) & 0x3f)
#define HETACC_TENSOR_ONE \
	0x40 /* the address of one element for the whole row */
#define HETACC_TENSOR_VALUE 0x80 /* no address: the bits of such an element */

enum hetacc_tensor_operand {
	HETACC_TENSOR_DST,
	HETACC_TENSOR_A,
	HETACC_TENSOR_B,
	HETACC_TENSOR_C,
	HETACC_TENSOR_OPERANDS
};

/* The COMBINE modifier. A NaN loses in MIN and MAX, and -0 is below +0. */
enum hetacc_combine {
	HETACC_COMBINE_ADD,
	HETACC_COMBINE_MIN,
	HETACC_COMBINE_MAX,
	HETACC_COMBINE_MEAN, /* REDUCE and POOL only */
	HETACC_COMBINE_AND, /* this and the rest: ATOMIC only */
	HETACC_COMBINE_OR,
	HETACC_COMBINE_XOR,
	HETACC_COMBINE_EXCH,
};

/* The FIND modifier. Among equal extremes the first is found. */
enum hetacc_find {
	HETACC_FIND_MIN,
	HETACC_FIND_MAX,
	HETACC_FIND_FIRST, /* that is not zero; if none is, the index is all ones */
	HETACC_FIND_LAST,
};

/* CONVERT clamps an integer result; from a float, or scaled, it always does. */
#define HETACC_TENSOR_SATURATE 0x1

/*
 * X(NAME, mnemonic, family, dst, a, b, c, types, modifier, description)
 *
 * An operand is IN (an input of any form), ROW (an input row), OUT (an output
 * row), OUT1 (one output element, whose form has HETACC_TENSOR_ONE), TEST (an
 * input of any form and type, of which only being zero or not matters), ONE (an
 * input that is not a row) or NO. MASK, MAY_IN, MAY_OUT and MAY_OUT1 may be
 * absent. A MASK is a TEST: where it is zero, the element is left out and its
 * place in dst is not written.
 *
 * The types are those that a may have: FLOAT, INT, NUMBER (either), BYTES (U8
 * on both sides) or ANY. The modifiers not described above are ROUND and FCMP as
 * in hetacc_isa.h, SHIFT (0 to 3) and KEY (an element of the row). @arg is zero
 * unless it is mentioned.
 */
/* clang-format off */
#define HETACC_TENSOR_OPS(X) \
X(COPY,    "copy",    COPY,    OUT,  ROW, NO,       NO,       BYTES,  NO,      "a") \
X(FILL,    "fill",    FILL,    OUT,  ONE, NO,       NO,       ANY,    NO,      "a, which is as wide as an element of dst") \
X(GATHER,  "gather",  INDEXED, OUT,  ROW, ONE,      NO,       BYTES,  SHIFT,   "The row b << mod bytes past a, b being unsigned; it must end within arg bytes of a, unless arg is 0") \
X(SCATTER, "scatter", INDEXED, OUT,  ROW, ONE,      NO,       BYTES,  SHIFT,   "As gather, but b and arg apply to dst") \
X(COMPACT, "compact", COMPACT, OUT,  ROW, TEST,     MAY_OUT1, ANY,    NO,      "Each a whose b is not zero, packed across all loops, and their number in c; neither has strides") \
X(ATOMIC,  "atomic",  ATOMIC,  OUT,  IN,  MAY_OUT,  NO,       NUMBER, COMBINE, "Combine a into each aligned element of dst atomically; b gets the old values") \
X(REDUCE,  "reduce",  REDUCE,  OUT1, IN,  NO,       MASK,     NUMBER, COMBINE, "a combined over the row and the arg innermost loops") \
X(TALLY,   "tally",   REDUCE,  OUT1, IN,  NO,       MASK,     ANY,    NO,      "As reduce: how many a are not zero, as an integer") \
X(FIND,    "find",    FIND,    OUT1, IN,  MAY_OUT1, MASK,     NUMBER, FIND,    "As reduce: the index of an element, counting masked ones too; b gets the element") \
X(POOL,    "pool",    POOL,    OUT,  ROW, NO,       NO,       NUMBER, COMBINE, "Each element of the row combined over the arg innermost loops") \
X(MATMUL,  "matmul",  MATMUL,  OUT,  ROW, ROW,      MAY_IN,   NUMBER, NO,      "The sum of a * b, times 2 to the arg, plus c; see below") \
X(CONVERT, "convert", MAP,     OUT,  IN,  NO,       MASK,     NUMBER, ROUND,   "a times 2 to the arg, in any type; NaN gives the integer 0") \
X(COMPARE, "compare", MAP,     OUT,  IN,  IN,       MASK,     NUMBER, FCMP,    "1 or 0 in any type: whether a compares so with b") \
X(BOTH,    "both",    MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "1 or 0 in any type: whether neither a nor b is zero") \
X(EITHER,  "either",  MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "1 or 0 in any type: whether a or b is not zero") \
X(DIFFER,  "differ",  MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "1 or 0 in any type: whether just one of a and b is zero") \
X(SELECT,  "select",  MAP,     OUT,  IN,  IN,       TEST,     NUMBER, NO,      "c ? a : b") \
X(CHAIN,   "chain",   MAP,     OUT,  IN,  IN,       IN,       NUMBER, NO,      "(a op b) op c, for the two operations from add to leaky in HETACC_TENSOR_CHAIN_ARG()") \
X(RAMP,    "ramp",    MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "a + b times the element's index in the row") \
X(ADD,     "add",     MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "a + b") \
X(SUB,     "sub",     MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "a - b") \
X(MUL,     "mul",     MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "a * b") \
X(DIV,     "div",     MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "a / b; for integers as in hetacc_isa.h") \
X(MIN,     "min",     MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "The smaller; -0 is below +0, and a NaN loses") \
X(MAX,     "max",     MAP,     OUT,  IN,  IN,       MASK,     NUMBER, NO,      "The larger; -0 is below +0, and a NaN loses") \
X(LEAKY,   "leaky",   MAP,     OUT,  IN,  IN,       MASK,     FLOAT,  NO,      "a < 0 ? a * b : a") \
X(AND,     "and",     MAP,     OUT,  IN,  IN,       MASK,     INT,    NO,      "Bitwise and") \
X(OR,      "or",      MAP,     OUT,  IN,  IN,       MASK,     INT,    NO,      "Bitwise or") \
X(XOR,     "xor",     MAP,     OUT,  IN,  IN,       MASK,     INT,    NO,      "Bitwise exclusive or") \
X(SHL,     "shl",     MAP,     OUT,  IN,  IN,       MASK,     INT,    NO,      "a << b") \
X(SHR,     "shr",     MAP,     OUT,  IN,  IN,       MASK,     INT,    NO,      "a >> b, copying the sign of a signed type") \
X(ABS,     "abs",     MAP,     OUT,  IN,  NO,       MASK,     NUMBER, NO,      "The magnitude") \
X(SIGN,    "sign",    MAP,     OUT,  IN,  NO,       MASK,     NUMBER, NO,      "-1, 0 or 1") \
X(ROUND,   "round",   MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  ROUND,   "a rounded to a whole number") \
X(SQRT,    "sqrt",    MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "The square root") \
X(RSQRT,   "rsqrt",   MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "1 / sqrt(a)") \
X(EXP,     "exp",     MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "e to the a") \
X(EXP2,    "exp2",    MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "2 to the a") \
X(LOG,     "log",     MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "The natural logarithm") \
X(LOG2,    "log2",    MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "The binary logarithm") \
X(SIN,     "sin",     MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "The sine") \
X(COS,     "cos",     MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "The cosine") \
X(TANH,    "tanh",    MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "The hyperbolic tangent") \
X(SIGMOID, "sigmoid", MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "1 / (1 + exp(-a))") \
X(ERF,     "erf",     MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "The error function") \
X(GELU,    "gelu",    MAP,     OUT,  IN,  NO,       MASK,     FLOAT,  NO,      "a * (1 + erf(a / sqrt(2))) / 2") \
X(MERGE,   "merge",   MERGE,   OUT,  ROW, OUT,      NO,       FLOAT,  KEY,     "The record of a, among those next in the lists at b, whose key is highest; see below")
/* clang-format on */

enum hetacc_tensor_op {
#define HETACC_TENSOR_OP_ENUM(name, ...) HETACC_TENSOR_OP_##name,
	HETACC_TENSOR_OPS(HETACC_TENSOR_OP_ENUM)
#undef HETACC_TENSOR_OP_ENUM
	HETACC_TENSOR_OP_COUNT
};

#define HETACC_TENSOR_CHAIN_ARG(first, second) ((first) | (second) << 8)

/**
 * DOC: Matrix product
 *
 * MATMUL's row is one element, and its loops, in any order, make up the three
 * axes. Those that leave dst in place are summed over; of the others, each must
 * leave a or b in place. Several loops to an axis give convolutions and tiled
 * layouts. Floats are summed by fused multiply-adds in float, in loop order,
 * and integers exactly, in 64 bits. dst and c may be of any numeric type; an
 * integer dst is rounded to nearest even and clamped. c may be dst itself.
 */

/**
 * DOC: Merging
 *
 * MERGE's row is a record, and a is a table of @arg elements that holds sorted
 * lists of them. b is of type U32, and is HETACC_TENSOR_MERGE_LISTS of the
 * structure below. There is one loop, which moves only dst; each time round, a
 * record leaves its list. Keys are ordered by sign and magnitude, NaNs too, and
 * the earlier list wins a tie. The loop ends early when a list runs out, or if
 * all are empty.
 */
#define HETACC_TENSOR_MERGE_LISTS 4
#define HETACC_TENSOR_MAX_RECORD 16 /* elements */

/**
 * struct hetacc_tensor_list - what is left of a list, in elements from a
 * @next: its first record, if a whole one fits before @end
 * @end: at most @arg
 */
struct hetacc_tensor_list {
	__u32 next;
	__u32 end;
};

/**
 * struct hetacc_tensor_loop - one level of repetition
 * @count: how many times; with 0 the descriptor does nothing
 * @reserved: zero
 * @stride: the bytes by which each operand moves from one time to the next
 */
struct hetacc_tensor_loop {
	__u32 count;
	__u32 reserved;
	__s32 stride[HETACC_TENSOR_OPERANDS];
};

/**
 * struct hetacc_tensor_desc - one tensor operation
 * @op: an &enum hetacc_tensor_op
 * @mod: its modifier
 * @flags: HETACC_TENSOR_SATURATE
 * @loops: how many of @loop are in use
 * @form: the form of each operand
 * @count: the elements in a row; with 0 the descriptor does nothing
 * @arg: as the operation says
 * @operand: addresses or values
 * @loop: the loops, innermost first
 * @reserved: for operations and flags to come
 *
 * Scalar code builds a descriptor one store at a time, so it need not write
 * absent operands, unused loops or @reserved: the device does not look at them.
 */
struct hetacc_tensor_desc {
	__u8 op;
	__u8 mod;
	__u8 flags;
	__u8 loops;
	__u8 form[HETACC_TENSOR_OPERANDS];
	__u32 count;
	__s32 arg;
	__aligned_u64 operand[HETACC_TENSOR_OPERANDS];
	struct hetacc_tensor_loop loop[HETACC_TENSOR_MAX_LOOPS];
	__aligned_u64 reserved[2];
};

/*
 * X(NAME, description): the unit's codes for HETACC_FAULT_OPERAND. The fault's
 * address is the operation, or for INDEX the index.
 */
/* clang-format off */
#define HETACC_TENSOR_FAULTS(X) \
X(OP,       "an unknown tensor operation") \
X(MODIFIER, "a modifier, flag or argument that the tensor operation does not take") \
X(FORM,     "an operand of a form that the tensor operation does not take") \
X(TYPE,     "an element type that the tensor operation does not take") \
X(LOOPS,    "loops that the tensor operation does not take") \
X(SIZE,     "a tensor operation too large for any memory") \
X(INDEX,    "an index past the end of its table")
/* clang-format on */

enum hetacc_tensor_fault {
	HETACC_TENSOR_FAULT_BASE = 0x100, /* lower codes are the barriers' */
#define HETACC_TENSOR_FAULT_ENUM(name, ...) HETACC_TENSOR_FAULT_##name,
	HETACC_TENSOR_FAULTS(HETACC_TENSOR_FAULT_ENUM)
#undef HETACC_TENSOR_FAULT_ENUM
};

#endif /* _UAPI_HETACC_TENSOR_H */
