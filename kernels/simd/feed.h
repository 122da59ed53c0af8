/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A load that only a chain reads goes straight into the chain's vector registers.
 * Vector stores are what the engine has fewest of, and this saves a wave of them.
 */
#ifndef HETACC_SIMD_FEED_H
#define HETACC_SIMD_FEED_H

#include "chain.h"
#include "route.h"

/* @starts has where each group of the stretch begins, from @host. */
static __always_inline void load_stretch(vu32 *result, u32 vectors,
					 const u8 *host, const u32 *starts,
					 bool rows)
{
	const u32 per_group = HETACC_GROUP / VEC_LANES;

	if (rows)
		for_each_result(i)
			result[i] = ((
				const vu32 *)(host +
					      starts[i / per_group]))[i %
								      per_group];
	else
		for_each_result(i)
			result[i] = vsplat(
				vu32,
				*(const u32 *)(host + starts[i / per_group]));
}

static noinline const struct hetacc_step *
feed_chain(struct hetacc_engine *e, const struct hetacc_step *s)
{
	const u32 vectors = MOST_VECTORS;
	const struct hetacc_step *last = s;
	const struct hetacc_route *route;
	u8 *host;

	route = follow_route(e, s, &host);
	if (!route)
		return NULL;
	/* Rows and spots are never stashed. */
	if (s->c & HETACC_STASH_FILL)
		e->stashed &= ~(1u << HETACC_STASH_INDEX(s->c));
	e->values[s->dst].form = HETACC_VARYING;
	if (!has_affine(e->values, s + 1))
		last = chain_end(e, s + 1);
	e->fuel -= 4 * (last - s);

	for (u32 lane = 0; lane < HETACC_LANES; lane += vectors * VEC_LANES) {
		const u8 *origin = (const u8 *)e->wave + lane * sizeof(u32);
		vu32 result[MOST_VECTORS], *to;

		load_stretch(result, vectors, host,
			     route_starts(e, route) + lane / HETACC_GROUP,
			     route->spacing == HETACC_AT_ROWS);
		if (last != s)
			run_links(result, vectors, s + 1, last, e->values,
				  origin, s[1].imm & HETACC_CHAIN_INTO_LAST);
		to = (vu32 *)(origin + e->values[last->dst].lanes);
		for_each_result(i)
			to[i] = result[i];
	}
	e->values[last->dst].form = HETACC_VARYING;
	return last + 1;
}

/* Runs an LD_32 with its chain if it can, and returns the next step; else NULL. */
static __always_inline const struct hetacc_step *
try_feed(struct hetacc_engine *e, const struct hetacc_step *s)
{
	if (VEC_BYTES == 16 || !(s->mod & HETACC_MEM_FEEDS) || e->partial ||
	    (e->values[s->a].form | e->values[s->b].form) != HETACC_AFFINE)
		return NULL;
	return feed_chain(e, s);
}

#endif /* HETACC_SIMD_FEED_H */
