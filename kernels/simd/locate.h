/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The first half of a memory access: from the lanes' addresses to checked offsets
 * into one region. There are three ways, from the fastest to the most general:
 *
 *  - the address is a shape, and one check covers its whole range;
 *  - it is a uniform base and an index, which is checked in 32 bits;
 *  - it is anything. Each pass serves the lanes that share a region with the
 *    first one left. Only this way reports faults; the others just decline.
 *
 * An offset that fails its check is forced to 0 without a branch, so that a CPU
 * that speculates past the check stays inside the region.
 */
#ifndef HETACC_SIMD_LOCATE_H
#define HETACC_SIMD_LOCATE_H

#include "shape.h"

/* How far from the first lane's address a pass reaches, for offsets to fit 32 bits. */
#define PASS_REACH (1u << 30)

/* A region larger than this is taken to miss the cache. */
#define CACHED_BYTES (256 * 1024)

enum access_layout {
	AT_ONE, /* every lane at the host address itself */
	AT_ROWS, /* an offset for each group, whose lanes follow one another */
	AT_SPOTS, /* an offset for each group, where all its lanes are */
	AT_LANES, /* an offset for each lane */
};

/**
 * struct access - one pass of a memory access
 * @size: the bytes for each lane
 * @align: what each address must be a multiple of
 * @write: whether it writes
 * @layout: what the scratch area's offsets mean
 * @host: what they count from
 * @word_gap: in local memory, the bytes between a lane's words; else 0
 * @private: as in &struct hetacc_region
 * @ragged: whether some group is only partly in @lanes
 * @groups: the groups of @lanes
 * @lanes: the lanes that this pass serves
 * @more: whether @pending has any
 * @part: room for @lanes
 * @pending: the lanes that are left for later passes
 */
struct access {
	u32 size;
	u32 align;
	bool write;
	enum access_layout layout;
	u8 *host;
	u32 word_gap;
	bool private;
	bool ragged;
	u32 groups;
	const union hetacc_mask *lanes;
	bool more;
	union hetacc_mask part;
	union hetacc_mask pending;
};

static __always_inline u32 alignment(u32 mod, u32 size)
{
	return max_t(u32, size, 1u << HETACC_MEM_ALIGN(mod));
}

static __always_inline u64 scaled_index(u32 mod, u32 index)
{
	return (mod & HETACC_MEM_UNSIGNED_INDEX ? index : (u64)(s32)index)
	       << HETACC_MEM_SCALE(mod);
}

/* The address, if a is uniform, for a lane whose b is @index. */
static __always_inline u64 indexed_address(const struct hetacc_engine *e,
					   const struct hetacc_step *s, u32 index)
{
	return e->values[s->a].shape.base + (s32)s->imm + scaled_index(s->mod, index);
}

static __always_inline size_t step_hash(const struct hetacc_engine *e)
{
	return (unsigned long)e->step / sizeof(*e->step) % HETACC_HINTS;
}

/*
 * Returns the region that allows the access to @bytes at @address, or NULL, and
 * sets @offset.
 */
static __always_inline const struct hetacc_region *
region_for(struct hetacc_engine *e, u64 address, u64 bytes, bool write, u64 *offset)
{
	u8 *hint = &e->hints[step_hash(e)];
	const struct hetacc_region *region = &e->regions[*hint];

	if (unlikely(address - region->start >= region->bytes)) {
		region = hetacc_region_find(e, address, hint);
		if (!region)
			return NULL;
	}
	*offset = address - region->start;
	if (bytes > region->bytes - *offset || (write && region->read_only))
		return NULL;
	*offset = hetacc_nospec(*offset, region->bytes - bytes + 1);
	return region;
}

static __always_inline void serve(struct hetacc_engine *e, struct access *access,
				  const struct hetacc_region *region, u64 offset,
				  enum access_layout layout)
{
	access->layout = layout;
	access->host = region->host + offset;
	access->private = region->private;
	access->word_gap = 0;
	e->fuel -= (long)e->cost * (layout == AT_LANES ? 8 : 1) *
		   (region->bytes > CACHED_BYTES ? 8 : 1);
}

/* Turns offsets from @first in each lane's local memory into ones in the wave's. */
static noinline void interleave(struct hetacc_engine *e, struct access *access,
				u32 first)
{
	u32 *offsets = e->block->scratch.offsets, lanes = e->job->layout.lanes;

	access->host -= first;
	access->word_gap = lanes * sizeof(u32);
	for_each_bit(g, access->groups) {
		for_each_vector(k, VEC_LANES) {
			u32 lane = g * HETACC_GROUP + k;
			vu32 offset = *(vu32 *)&offsets[lane] + first;

			*(vu32 *)&offsets[lane] = (offset & ~3u) * lanes +
						  (viota() + lane) * 4 + (offset & 3);
		}
	}
}

/* The step's addresses as a shape, unless its index wraps or they lie far apart. */
static __always_inline bool address_shape(const struct hetacc_engine *e,
					  const struct hetacc_step *s,
					  struct hetacc_shape *shape,
					  struct range *range)
{
	const u32 scale = HETACC_MEM_SCALE(s->mod);
	const u64 base = e->values[s->a].shape.base + (s32)s->imm;

	if (is_uniform(e, s->b)) {
		*shape = shape_at(e, s->a);
		shape->base = indexed_address(e, s, e->values[s->b].shape.base);
	} else {
		*shape = e->values[s->b].shape;
		if (!as_number(e, shape, 4, !(s->mod & HETACC_MEM_UNSIGNED_INDEX),
			       range))
			return false;
		shape->base = (shape->base << scale) + base;
		for_each_axis(axis)
			shape->step[axis] <<= scale;
		if (is_uniform(e, s->a)) {
			range->low = ((u64)range->low << scale) + base;
			range->high = ((u64)range->high << scale) + base;
			return true;
		}
		for_each_axis(axis)
			shape->step[axis] += e->values[s->a].shape.step[axis];
	}
	*range = range_of(e, *shape);
	return steps_are_small(*shape);
}

/*
 * A step tends to move through memory by the same distance each time it runs, in
 * a loop or from block to block. The CPU cannot see that, for every step's accesses
 * come from the same few machine instructions. So fetch ahead for it.
 */
static __always_inline void look_ahead(struct hetacc_engine *e,
				       const struct hetacc_region *region,
				       u64 offset, u64 width)
{
	const u32 *offsets = e->block->scratch.offsets;
	u32 *trail = &e->trail[step_hash(e)];
	u64 ahead = offset + 2 * (s64)(s32)(offset - *trail);
	const u8 *host;

	*trail = offset;
	if (ahead >= region->bytes - width || ahead / 64 == offset / 64)
		return;
	host = region->host + hetacc_nospec(ahead, region->bytes - width);
	for_each_group(g, e->groups, __builtin_prefetch(host + offsets[g]));
}

static __always_inline bool locate_shape(struct hetacc_engine *e,
					 const struct hetacc_step *s,
					 struct access *access)
{
	const struct hetacc_axes *axes = &e->wave->axes;
	u32 *offsets = e->block->scratch.offsets;
	const struct hetacc_region *region;
	struct hetacc_shape shape;
	struct range range;
	u64 offset, width, safe;

	if (!address_shape(e, s, &shape, &range))
		return false;
	width = (u64)range.high - range.low;
	if (width > PASS_REACH ||
	    (shape.base | step_bits(shape)) & (access->align - 1))
		return false;
	region = region_for(e, range.low, width + access->size, access->write,
			    &offset);
	if (!region)
		return false;

	if (region->interleaved) {
		if (width || access->size != 4)
			return false;
		serve(e, access, region, offset * e->job->layout.lanes, AT_ROWS);
		for_each_vector(k, VEC_LANES)
			*(vu32 *)&offsets[k] = (viota() + (u32)k) * HETACC_GROUP * 4;
		return true;
	}

	safe = hetacc_nospec_mask(width, region->bytes);
	shape.base = (shape.base - range.low) & safe;
	for_each_axis(axis)
		shape.step[axis] &= safe;
	if (!width) {
		serve(e, access, region, offset, AT_ONE);
	} else if (axes->in_rows && (!shape.step[0] || shape.step[0] == access->size)) {
		serve(e, access, region, offset, shape.step[0] ? AT_ROWS : AT_SPOTS);
		group_starts(axes, &shape, offsets);
		if (region->bytes > CACHED_BYTES)
			look_ahead(e, region, offset, width);
	} else {
		const struct hetacc_shape copy = shape;

		serve(e, access, region, offset, AT_LANES);
		spread_32(axes, &copy, e->groups, offsets);
	}
	return true;
}

static noinline bool locate_indexed(struct hetacc_engine *e,
				    const struct hetacc_step *s,
				    struct access *access)
{
	const struct source indices = fetch_b(e, s, 4);
	u32 *offsets = e->block->scratch.offsets, scale = HETACC_MEM_SCALE(s->mod);
	u32 first = source_lane(indices, mask_first(&e->mask), 4), outside = 0;
	/* How far the first lane's index is above the least that its type has. */
	u32 rank = s->mod & HETACC_MEM_UNSIGNED_INDEX ? first : first + (1u << 31);
	u64 address = indexed_address(e, s, first), offset;
	const struct hetacc_region *region =
		region_for(e, address, access->size, access->write, &offset);
	u32 below, above;

	if (!region || (address | 1u << scale) & (access->align - 1))
		return false;
	below = min_t(u64, offset, PASS_REACH) >> scale;
	above = min_t(u64, region->bytes - access->size - offset, PASS_REACH) >> scale;
	below = min_t(u32, below, rank);
	above = min_t(u32, above, ~rank);

	for_each_bit(g, e->groups) {
		for_each_vector(k, VEC_LANES) {
			vu32 index = *(const vu32 *)source_at(indices, g, k, 4) -
				     (first - below);
			vs32 wrong = index > below + above;

			*(vu32 *)&offsets[g * HETACC_GROUP + k] =
				(index & ~(vu32)wrong) << scale;
			outside |= vbits(wrong) << k & e->mask.group[g];
		}
	}
	if (outside)
		return false;

	offset -= (u64)below << scale;
	serve(e, access, region, offset, AT_LANES);
	if (region->interleaved)
		interleave(e, access, offset);
	return true;
}

/* Returns false after a fault. */
static noinline bool next_pass(struct hetacc_engine *e, struct access *access)
{
	struct hetacc_scratch *scratch = &e->block->scratch;
	u32 lane = mask_first(&access->pending);
	u64 address = scratch->addresses[lane], offset, below, span;
	const u64 odd = access->align - 1;
	const struct hetacc_region *region =
		region_for(e, address, access->size, access->write, &offset);

	if (!region || address & odd)
		return hetacc_access_fault(e, lane, address, access->size,
					   access->align, access->write);
	below = min_t(u64, offset, PASS_REACH) & ~odd;
	span = below + min_t(u64, region->bytes - access->size - offset, PASS_REACH);

	access->part = access->pending;
	for_each_bit(g, mask_groups(&access->pending)) {
		u32 inside = 0;

		for_each_vector(k, VEC_LANES_64) {
			size_t i = g * HETACC_GROUP + k;
			vu64 at = *(vu64 *)&scratch->addresses[i] - (address - below);
			vs64 right = (at <= span) & ((at & odd) == 0);

			*(hu32 *)&scratch->offsets[i] =
				vconvert(at & (vu64)right, hu32);
			inside |= vbits_64(right) << k;
		}
		access->part.group[g] &= inside;
	}

	mask_remove(&access->pending, &access->part);
	access->more = mask_any(&access->pending);
	access->lanes = &access->part;
	access->groups = mask_groups(&access->part);
	access->ragged = true;
	serve(e, access, region, offset - below, AT_LANES);
	if (region->interleaved)
		interleave(e, access, offset - below);
	return true;
}

static noinline bool locate_lanes(struct hetacc_engine *e,
				  const struct hetacc_step *s, struct access *access)
{
	const u32 scale = HETACC_MEM_SCALE(s->mod);
	const u64 keep = s->mod & HETACC_MEM_UNSIGNED_INDEX ? 0xffffffff : ~0ull;
	const u64 displacement = (s32)s->imm;
	u64 *addresses = e->block->scratch.addresses;
	struct source bases, indices;

	if (!e->plain && is_uniform(e, s->a) && locate_indexed(e, s, access))
		return true;

	bases = fetch_a(e, s, 8);
	indices = fetch_b(e, s, 4);
	for_each_bit(g, e->groups) {
		for_each_vector(k, VEC_LANES_64) {
			hs32 index = *(const hs32 *)source_at(indices, g, k, 4);

			*(vu64 *)&addresses[g * HETACC_GROUP + k] =
				*(const vu64 *)source_at(bases, g, k, 8) + displacement +
				(((vu64)vconvert(index, vs64) & keep) << scale);
		}
	}
	access->pending = e->mask;
	return next_pass(e, access);
}

/*
 * Finds the first pass of the step's access; next_pass() finds the others while
 * there are @access->more. Returns false after a fault.
 */
static __always_inline bool locate(struct hetacc_engine *e,
				   const struct hetacc_step *s, u32 size, bool write,
				   struct access *access)
{
	access->size = size;
	access->align = alignment(s->mod, size);
	access->write = write;
	access->lanes = &e->mask;
	access->groups = e->groups;
	access->ragged = e->ragged;
	access->more = false;
	if ((e->values[s->a].form | e->values[s->b].form) != HETACC_VARYING &&
	    !e->plain && locate_shape(e, s, access))
		return true;
	return locate_lanes(e, s, access);
}

/* The host address of an access that is the same for all lanes, or NULL. */
static __always_inline u8 *locate_one(struct hetacc_engine *e,
				      const struct hetacc_step *s, u32 size,
				      bool write)
{
	u64 address = indexed_address(e, s, e->values[s->b].shape.base), offset;
	const struct hetacc_region *region;

	if (e->values[s->a].form | e->values[s->b].form | e->plain ||
	    address & (alignment(s->mod, size) - 1))
		return NULL;
	region = region_for(e, address, size, write, &offset);
	return region && !region->interleaved ? region->host + offset : NULL;
}

/* Where one lane of the pass is. */
static __always_inline u8 *lane_address(const struct hetacc_engine *e,
					const struct access *access, size_t lane)
{
	const u32 *offsets = e->block->scratch.offsets;

	switch (access->layout) {
	case AT_ONE:
		return access->host;
	case AT_ROWS:
		return access->host + offsets[lane / HETACC_GROUP] +
		       lane % HETACC_GROUP * access->size;
	case AT_SPOTS:
		return access->host + offsets[lane / HETACC_GROUP];
	default:
		return access->host + offsets[lane];
	}
}

#endif /* HETACC_SIMD_LOCATE_H */
