/* SPDX-License-Identifier: MIT */
/* Cooperative groups: the grid, the block, and ways to partition them. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#if defined(__cplusplus) && defined(__CUDA__)

#include "cooperative_groups/hetacc_tiles.h"

namespace cooperative_groups
{

/* clang-format off */
HETACC_RETURNS(grid_group, this_grid, (), {})
HETACC_RETURNS(thread_block, this_thread_block, (), {})
HETACC_RETURNS(thread_block_tile<1>, this_thread, (), { 0, 1 })
HETACC_RETURNS(coalesced_group, coalesced_threads, (), { __activemask(), 0, 1 })

/* Older cards need memory from the program for large tiles; this one does not. */
template <unsigned max_block_size = 1024> struct block_tile_memory {};
template <unsigned n>
HETACC_RETURNS(thread_block, this_thread_block, (block_tile_memory<n> &), {})

template <class G> HETACC_RETURNS(void, sync, (const G &group), group.sync())
template <class G> HETACC_RETURNS(void, synchronize, (const G &group), group.sync())
template <class G> HETACC_RETURNS(auto, thread_rank,
	(const G &group) -> decltype(group.thread_rank()), group.thread_rank())
template <class G> HETACC_RETURNS(auto, group_size,
	(const G &group) -> decltype(group.size()), group.size())
/* clang-format on */

template <unsigned size, class Parent>
HETACC_DEVICE
	thread_block_tile<size, Parent> tiled_partition(const Parent &parent)
{
	if (size > 32 && __is_same(Parent, thread_block))
		details::reset_tile_barriers();
	return { (unsigned)parent.thread_rank() / size,
		 ((unsigned)parent.size() + size - 1) / size };
}

HETACC_DEVICE coalesced_group tiled_partition(const coalesced_group &parent,
					      unsigned size)
{
	unsigned tile = parent.thread_rank() / details::checked_tile(size);

	return { __match_any_sync(parent.__mask(), tile), tile,
		 (parent.size() + size - 1) / size };
}

HETACC_DEVICE thread_group tiled_partition(const thread_group &parent,
					   unsigned size)
{
	if (parent.__kind == thread_group::__lanes)
		return tiled_partition(coalesced_group(parent.__members, 0, 1),
				       size);
	return { thread_group::__lanes,
		 details::tile_mask(details::checked_tile(size)) };
}

template <class G, class Label>
HETACC_DEVICE coalesced_group labeled_partition(const G &parent, Label label)
{
	unsigned mask = hetacc::match_any(parent.__mask(), label);
	unsigned first = mask & -mask;
	unsigned firsts =
		__ballot_sync(parent.__mask(), first == 1u << details::lane());

	return { mask, (unsigned)__popc(firsts & (first - 1)),
		 (unsigned)__popc(firsts) };
}

template <class G>
HETACC_DEVICE coalesced_group binary_partition(const G &parent, bool label)
{
	unsigned yes = __ballot_sync(parent.__mask(), label);
	unsigned no = __ballot_sync(parent.__mask(), !label);

	return { label ? yes : no, label && no, yes && no ? 2u : 1u };
}

template <class G, class F, class... Args>
HETACC_DEVICE void invoke_one(const G &group, F &&function, Args &&...args)
{
	if (group.thread_rank() == 0)
		function(static_cast<Args &&>(args)...);
}

template <class G, class F, class... Args>
HETACC_DEVICE auto invoke_one_broadcast(const G &group, F &&function,
					Args &&...args)
	-> decltype(function(static_cast<Args &&>(args)...))
{
	decltype(function(static_cast<Args &&>(args)...)) result{};

	if (group.thread_rank() == 0)
		result = function(static_cast<Args &&>(args)...);
	return group.shfl(result, 0);
}

namespace experimental
{
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif /* __CUDA__ */
#endif /* _COOPERATIVE_GROUPS_H_ */
