/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Runs a chain of steps, which may be one step long, on a stretch of the wave at a
 * time. The stretch's running result stays in vector registers, so a link
 * costs no store, and a uniform source costs no load.
 */
#ifndef HETACC_SIMD_CHAIN_H
#define HETACC_SIMD_CHAIN_H

#include "arithmetic.h"

/* Half the registers that the CPU has. */
#define MOST_VECTORS (VEC_BYTES == 64 ? 16 : 8)

#define for_each_result(i) \
	_Pragma("GCC unroll 16") for (size_t i = 0; i < vectors; i++)

typedef vu32 link_fn(vu32 a, vu32 b, vu32 c, u32 mod);

/* A source other than the running result: @lanes if it varies, else @all. */
struct side {
	bool varies;
	const vu32 *lanes;
	vu32 all;
};

/* @origin is the wave's address plus the stretch's offset in a register. */
static __always_inline struct side side_of(const struct hetacc_value *value,
					   const u8 *origin, bool varies)
{
	if (varies)
		return (struct side){ true,
				      (const vu32 *)(origin + value->lanes),
				      { 0 } };
	return (struct side){ false, NULL, splat_bits(value->shape.base, 4) };
}

static __always_inline vu32 side_at(struct side side, size_t i)
{
	return side.varies ? side.lanes[i] : side.all;
}

static __always_inline void link_stretch(link_fn *link, u32 sources,
					 bool into_last, vu32 *result,
					 u32 vectors, struct side x,
					 struct side y, u32 mod)
{
	for_each_result(i) {
		if (!into_last)
			result[i] = link(result[i], side_at(x, i),
					 side_at(y, i), mod);
		else if (sources == 2)
			result[i] =
				link(side_at(x, i), result[i], result[i], mod);
		else
			result[i] = link(side_at(x, i), side_at(y, i),
					 result[i], mod);
	}
}

/* Each mix of uniform and varying sources gets its own straight code. */
static __always_inline void run_link(link_fn *link, u32 sources, bool into_last,
				     vu32 *result, u32 vectors,
				     const struct hetacc_step *s,
				     const struct hetacc_value *values,
				     const u8 *origin)
{
	const struct hetacc_value *x = &values[into_last ? s->a : s->b];
	const struct hetacc_value *y = &values[into_last ? s->b : s->c];
	bool y_varies = sources == 3 && y->form;

#define WITH(x_varies, y_varies)                                \
	link_stretch(link, sources, into_last, result, vectors, \
		     side_of(x, origin, x_varies),              \
		     side_of(y, origin, y_varies), s->mod)
	if (x->form && y_varies)
		WITH(true, true);
	else if (x->form)
		WITH(true, false);
	else if (y_varies)
		WITH(false, true);
	else
		WITH(false, false);
#undef WITH
}

#define LINK_CASE(name, sources, commutes, on_floats)                          \
	case HETACC_OP_##name:                                                 \
		if (into_last && (sources == 3 || !commutes))                  \
			run_link(link_##name, sources, true, result, vectors,  \
				 s, values, origin);                           \
		else                                                           \
			run_link(link_##name, sources, false, result, vectors, \
				 s, values, origin);                           \
		break;

static __always_inline void begin_stretch(vu32 *result, u32 vectors,
					  const struct hetacc_value *first,
					  const u8 *origin)
{
	if (first->form)
		for_each_result(i)
			result[i] = side_at(side_of(first, origin, true), i);
	else
		for_each_result(i)
			result[i] = splat_bits(first->shape.base, 4);
}

static __always_inline void tidy_stretch(vu32 *result, u32 vectors,
					 const struct hetacc_step *last)
{
	if (last->imm & HETACC_CHAIN_TIDY &&
	    unlikely(vany_nan(result, vectors)))
		for_each_result(i)
			result[i] = (vu32)vcanonical((vf32)result[i]);
}

static __always_inline void run_links(vu32 *result, u32 vectors,
				      const struct hetacc_step *s,
				      const struct hetacc_step *last,
				      const struct hetacc_value *values,
				      const u8 *origin, bool into_last)
{
	for (;; into_last = (++s)->imm & HETACC_CHAIN_INTO_LAST) {
		switch (s->op) {
			HETACC_LINKS(LINK_CASE)
		}
		if (s == last)
			break;
	}
	tidy_stretch(result, vectors, last);
}

/* A link by itself, in a whole wave, needs no second dispatch. */
static __always_inline void run_alone(link_fn *link, u32 sources,
				      const struct hetacc_engine *e,
				      const struct hetacc_step *s)
{
	struct hetacc_value *values = e->values, *dst = &values[s->dst];
	const u8 *origin = (const u8 *)e->wave;
	const u32 vectors = MOST_VECTORS;

	for (u32 lane = 0; lane < HETACC_LANES; lane += vectors * VEC_LANES) {
		const u8 *at = origin + lane * sizeof(u32);
		vu32 result[MOST_VECTORS], *to = (vu32 *)(at + dst->lanes);

		begin_stretch(result, vectors, &values[s->a], at);
		run_link(link, sources, false, result, vectors, s, values, at);
		tidy_stretch(result, vectors, s);
		for_each_result(i)
			to[i] = result[i];
	}
	dst->form = HETACC_VARYING;
}

static __always_inline void run_stretches(const struct hetacc_engine *e,
					  const struct hetacc_step *s,
					  const struct hetacc_step *last,
					  u32 vectors)
{
	const u32 lanes = vectors * VEC_LANES, span = lanes / HETACC_GROUP;
	const u8 *origin = (const u8 *)e->wave;
	const u16 *bits = e->mask.group;

	for (u32 groups = e->groups;; groups >>= span) {
		if (span == HETACC_GROUPS || groups & ((1u << span) - 1)) {
			vu32 result[MOST_VECTORS], *to;

			begin_stretch(result, vectors, &e->values[s->a],
				      origin);
			run_links(result, vectors, s, last, e->values, origin,
				  false);
			to = (vu32 *)(origin + e->values[last->dst].lanes);
			if (is_held(e, last))
				for_each_result(i)
					result[i] = vblend(
						bits[i * VEC_LANES /
						     HETACC_GROUP] >>
							i * VEC_LANES %
								HETACC_GROUP,
						result[i], to[i]);
			for_each_result(i)
				to[i] = result[i];
		}
		if (span == HETACC_GROUPS || !(groups >> span))
			break;
		origin += lanes * sizeof(u32);
		bits += span;
	}
	e->values[last->dst].form = HETACC_VARYING;
}

static noinline void run_long_stretches(const struct hetacc_engine *e,
					const struct hetacc_step *s,
					const struct hetacc_step *last)
{
	run_stretches(e, s, last, MOST_VECTORS);
}

static noinline void run_short_stretches(const struct hetacc_engine *e,
					 const struct hetacc_step *s,
					 const struct hetacc_step *last)
{
	run_stretches(e, s, last, 8);
}

static __always_inline bool has_affine(const struct hetacc_value *values,
				       const struct hetacc_step *s)
{
	return (values[s->a].form | values[s->b].form | values[s->c].form) &
	       HETACC_AFFINE;
}

/* Any first part of a chain is a chain. This one stops short of an affine source. */
static __always_inline const struct hetacc_step *
chain_end(const struct hetacc_engine *e, const struct hetacc_step *s)
{
	while (s->imm & HETACC_CHAIN_FOLLOWERS && !has_affine(e->values, s + 1))
		s++;
	return s;
}

/* For a step with no affine source. Returns the step after those run, or NULL. */
static noinline const struct hetacc_step *run_chain(struct hetacc_engine *e,
						    const struct hetacc_step *s)
{
	const struct hetacc_step *last = chain_end(e, s);

	if (is_held(e, last) && e->values[last->dst].form != HETACC_VARYING)
		return NULL;

	e->fuel -= 4 * (last - s);
	if (MOST_VECTORS == 8 || ((u8)e->groups && e->groups >> 8))
		run_long_stretches(e, s, last);
	else
		run_short_stretches(e, s, last);
	return last + 1;
}

#define DEFINE_ALONE(name, sources, ...)                                 \
	static noinline void alone_##name(const struct hetacc_engine *e, \
					  const struct hetacc_step *s)   \
	{                                                                \
		run_alone(link_##name, sources, e, s);                   \
	}

HETACC_LINKS(DEFINE_ALONE)

#define ALONE_CASE(name, ...)  \
	case HETACC_OP_##name: \
		return alone_##name;

typedef void handler_fn(const struct hetacc_engine *e,
			const struct hetacc_step *s);

static __always_inline handler_fn *alone_handler(u32 op)
{
	switch (op) {
		HETACC_LINKS(ALONE_CASE)
	}
	return NULL;
}

/*
 * Runs a step of the constant @op here if that pays, and returns the next; else
 * NULL. Portable vectors gain nothing from it, and sparse paths lose.
 */
static __always_inline const struct hetacc_step *
try_chain(struct hetacc_engine *e, const struct hetacc_step *s, u32 op,
	  u32 forms)
{
	if (VEC_BYTES == 16 || !alone_handler(op) || forms != HETACC_VARYING ||
	    !e->dense)
		return NULL;
	if (e->partial || s->imm & HETACC_CHAIN_FOLLOWERS)
		return run_chain(e, s);
	alone_handler(op)(e, s);
	return s + 1;
}

#endif /* HETACC_SIMD_CHAIN_H */
