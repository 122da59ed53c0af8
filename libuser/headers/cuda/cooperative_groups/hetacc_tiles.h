/* SPDX-License-Identifier: MIT */
/* The groups that exchange values: tiles, and any set of a warp's lanes. */
#ifndef HETACC_CG_TILES_H
#define HETACC_CG_TILES_H

#include "hetacc_groups.h"

namespace cooperative_groups
{
namespace details
{

HETACC_DEVICE unsigned tile_mask(unsigned size)
{
	return size == 32 ? ~0u : ((1u << size) - 1) << (lane() & -size);
}

HETACC_DEVICE unsigned checked_tile(unsigned size)
{
	if (size - 1 >= 32 || size & (size - 1))
		hetacc::fail(
			"a tile of %u threads is not a power of two up to 32",
			size);
	return size;
}

/*
 * A block has 31 possible tiles of several warps, and only 16 barriers. So each
 * tile counts arrivals in shared memory, at the index of its middle warp.
 */
HETACC_DEVICE unsigned *tile_barriers()
{
	static __shared__ unsigned arrivals[32];

	return arrivals;
}

HETACC_DEVICE void reset_tile_barriers()
{
	__syncthreads();
	if (block_rank() < 32)
		tile_barriers()[block_rank()] = 0;
	__syncthreads();
}

HETACC_DEVICE void sync_large_tile(unsigned size)
{
	unsigned warps = size / 32;
	unsigned *count =
		tile_barriers() + (block_rank() / 32 & -warps) + warps / 2;

	__syncwarp();
	if (lane() == 0) {
		unsigned round = atomicAdd(count, 1) / warps;

		while (*(volatile unsigned *)count / warps == round)
			;
	}
	__syncwarp();
}

/* A place for each warp to leave a value of up to 32 bytes. */
template <class T>
HETACC_DEVICE T *warp_slot(unsigned warp)
{
	static_assert(sizeof(T) <= 32, "a large tile exchanges up to 32 bytes");
	static __shared__ __align__(32) char slots[32][sizeof(T)];

	return (T *)slots[warp];
}

/* What a partition knows of its siblings. */
class partition : public thread_group
{
	unsigned rank, siblings;

public:
	HETACC_DEVICE partition(__kinds kind, unsigned members,
				unsigned meta_rank, unsigned meta_size)
		: thread_group(kind, members), rank(meta_rank),
		  siblings(meta_size)
	{
	}
	HETACC_RETURNS(unsigned, meta_group_rank, () const, rank)
	HETACC_RETURNS(unsigned, meta_group_size, () const, siblings)
};

/* The collectives of a group G within a warp. G::__pack() makes lanes ranks. */
/* clang-format off */
template <class G> class in_warp : public partition
{
	HETACC_RETURNS(const G &, self, () const, *static_cast<const G *>(this))
	HETACC_RETURNS(unsigned, mask, () const, self().__mask())
public:
	HETACC_DEVICE in_warp(unsigned members, unsigned meta_rank, unsigned meta_size) :
		partition(__lanes, members, meta_rank, meta_size) {}
	HETACC_RETURNS(void, sync, () const, __syncwarp(mask()))
	HETACC_RETURNS(int, any, (int p) const, __any_sync(mask(), p))
	HETACC_RETURNS(int, all, (int p) const, __all_sync(mask(), p))
	HETACC_RETURNS(unsigned, ballot, (int p) const,
		self().__pack(__ballot_sync(mask(), p)))
	template <class T> HETACC_RETURNS(unsigned, match_any, (T value) const,
		self().__pack(hetacc::match_any(mask(), value)))
	template <class T> HETACC_RETURNS(unsigned, match_all, (T value, int &same) const,
		self().__pack(hetacc::match_all(mask(), value, &same)))
};

template <unsigned n> class small_tile : public in_warp<small_tile<n>>
{
public:
	HETACC_DEVICE small_tile(unsigned meta_rank, unsigned meta_size) :
		in_warp<small_tile>(__mask(), meta_rank, meta_size) {}
	static HETACC_RETURNS(unsigned, __mask, (), tile_mask(n))
	static HETACC_RETURNS(unsigned, __pack, (unsigned lanes), lanes >> (lane() & -n))
#define HETACC_TILE_SHUFFLE(name, kind) \
	template <class T> HETACC_RETURNS(T, name, (T value, unsigned by) const, \
		hetacc::shuffle(hetacc::kind, __mask(), value, by, n))
	HETACC_TILE_SHUFFLE(shfl, shuffle_index)
	HETACC_TILE_SHUFFLE(shfl_up, shuffle_up)
	HETACC_TILE_SHUFFLE(shfl_down, shuffle_down)
	HETACC_TILE_SHUFFLE(shfl_xor, shuffle_xor)
#undef HETACC_TILE_SHUFFLE
};
/* clang-format on */

template <unsigned n>
class large_tile : public partition
{
public:
	HETACC_DEVICE large_tile(unsigned meta_rank, unsigned meta_size)
		: partition(__large_tile, n, meta_rank, meta_size)
	{
	}

	static HETACC_DEVICE void sync()
	{
		sync_large_tile(n);
	}

	/* Combines the values of lane @giver in warps @from to before @to. */
	template <class T, class Op>
	static HETACC_DEVICE T __across(T value, unsigned giver, unsigned from,
					unsigned to, Op op)
	{
		unsigned first = (block_rank() & -n) / 32;

		if (lane() == giver)
			*warp_slot<T>(block_rank() / 32) = value;
		sync();
		value = *warp_slot<T>(first + from);
		while (++from < to)
			value = op(value, *warp_slot<T>(first + from));
		sync();
		return value;
	}

	template <class T>
	HETACC_DEVICE T shfl(T value, unsigned rank) const
	{
		return __across(value, rank % 32, rank % n / 32, 0,
				[](T a, T) { return a; });
	}

	HETACC_DEVICE int any(int p) const
	{
		return __across(__any_sync(~0u, p), 0, 0, n / 32,
				[](int a, int b) { return a | b; });
	}

	HETACC_RETURNS(int, all, (int p) const, !any(!p))
};

template <unsigned n, bool large = (n > 32)>
struct tile_base {
	typedef small_tile<n> type;
};

template <unsigned n>
struct tile_base<n, true> {
	typedef large_tile<n> type;
};

} // namespace details

/* clang-format off */
template <unsigned n, class Parent = void>
class thread_block_tile : public thread_block_tile<n, void>
{
public:
	HETACC_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size) :
		thread_block_tile<n, void>(meta_rank, meta_size) {}
};

template <unsigned n>
class thread_block_tile<n, void> : public details::tile_base<n>::type
{
	static_assert(n && n <= 1024 && !(n & (n - 1)),
		"a tile's size must be a power of two up to 1024");
public:
	HETACC_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size) :
		details::tile_base<n>::type(meta_rank, meta_size) {}
	static constexpr HETACC_RETURNS(unsigned, size, (), n)
	static constexpr HETACC_RETURNS(unsigned, num_threads, (), n)
	static HETACC_RETURNS(unsigned, thread_rank, (), details::block_rank() % n)
};
/* clang-format on */

class coalesced_group : public details::in_warp<coalesced_group>
{
public:
	HETACC_DEVICE coalesced_group(unsigned mask, unsigned meta_rank,
				      unsigned meta_size)
		: in_warp(mask, meta_rank, meta_size)
	{
	}

	template <unsigned n>
	HETACC_DEVICE coalesced_group(const details::small_tile<n> &tile)
		: in_warp(tile.__mask(), tile.meta_group_rank(),
			  tile.meta_group_size())
	{
	}

	/* clang-format off */
	HETACC_RETURNS(unsigned, __mask, () const, __members)
	HETACC_RETURNS(unsigned, size, () const, __popc(__members))
	HETACC_RETURNS(unsigned, num_threads, () const, size())
	HETACC_RETURNS(unsigned, thread_rank, () const,
		__popc(__members & details::lanes_below()))
	HETACC_RETURNS(unsigned, __lane_of, (unsigned rank) const,
		__members == ~0u ? rank : __fns(__members, 0, rank + 1))

	template <class T> HETACC_RETURNS(T, shfl, (T value, unsigned rank) const,
		hetacc::shuffle(hetacc::shuffle_index, __members, value,
			__lane_of(rank % size()), 32))
	template <class T> HETACC_RETURNS(T, shfl_up, (T value, unsigned by) const,
		shfl(value, thread_rank() - (by <= thread_rank() ? by : 0)))
	template <class T> HETACC_RETURNS(T, shfl_down, (T value, unsigned by) const,
		shfl(value, thread_rank() + (by < size() - thread_rank() ? by : 0)))
	/* clang-format on */

	HETACC_DEVICE unsigned __pack(unsigned lanes) const
	{
		unsigned ranks = 0, rank = 0;

		for (unsigned rest = __members; rest; rest &= rest - 1)
			ranks |= (unsigned)!!(lanes & rest & -rest) << rank++;
		return ranks;
	}
};

} // namespace cooperative_groups

#endif /* HETACC_CG_TILES_H */
