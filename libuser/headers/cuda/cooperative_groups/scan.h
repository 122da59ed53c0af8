/* SPDX-License-Identifier: MIT */
/* Inclusive and exclusive scans over tiles and coalesced groups. */
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H
#if defined(__cplusplus) && defined(__CUDA__)

#include "reduce.h"

namespace cooperative_groups
{
namespace details
{

/* An exclusive scan gives the first thread T(). */
template <class G, class T, class Op>
HETACC_DEVICE T scan(const in_warp<G> &base, T value, Op op, bool inclusive)
{
	const G &group = static_cast<const G &>(base);

	value = scan(base, value, op);
	if (inclusive)
		return value;
	value = group.shfl_up(value, 1);
	return group.__mask() & lanes_below() ? value : T();
}

template <unsigned n, class T, class Op>
HETACC_DEVICE T scan(const large_tile<n> &tile, T value, Op op, bool inclusive)
{
	const small_tile<32> warp(0, 1);
	unsigned warps_before = block_rank() % n / 32;
	T before;

	value = scan(warp, value, op);
	before = tile.__across(value, 31, 0, warps_before, op);
	if (warps_before)
		value = op(before, value);
	if (inclusive)
		return value;
	value = warp.shfl_up(value, 1);
	return lane() ? value : warps_before ? before : T();
}

} // namespace details

/* clang-format off */
#define HETACC_SCAN(name, inclusive) \
	template <class G, class T, class Op = plus<T>> \
	HETACC_RETURNS(T, name, (const G &group, T value, Op op = Op()), \
		details::scan(group, value, op, inclusive))
HETACC_SCAN(inclusive_scan, true)
HETACC_SCAN(exclusive_scan, false)
#undef HETACC_SCAN
/* clang-format on */

} // namespace cooperative_groups

#endif /* __CUDA__ */
#endif /* _COOPERATIVE_GROUPS_SCAN_H */
