/* SPDX-License-Identifier: MIT */
/* reduce(), and the operations that it and the scans take. */
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H
#if defined(__cplusplus) && defined(__CUDA__)

#include "../cooperative_groups.h"

namespace cooperative_groups
{

/* clang-format off */
#define HETACC_OPERATION(name, value) \
	template <class T> struct name { \
		HETACC_RETURNS(T, operator(), (T a, T b) const, value) \
	};
HETACC_OPERATION(plus, a + b)
HETACC_OPERATION(less, b < a ? b : a)
HETACC_OPERATION(greater, a < b ? b : a)
HETACC_OPERATION(bit_and, a & b)
HETACC_OPERATION(bit_or, a | b)
HETACC_OPERATION(bit_xor, a ^ b)
#undef HETACC_OPERATION
/* clang-format on */

namespace details
{

template <class G, class T, class Op>
HETACC_DEVICE T scan(const in_warp<G> &base, T value, Op op)
{
	const G &group = static_cast<const G &>(base);

	for (unsigned by = 1; by < (unsigned)__popc(group.__mask()); by *= 2) {
		T before = group.shfl_up(value, by);

		if (__popc(group.__mask() & lanes_below()) >= by)
			value = op(before, value);
	}
	return value;
}

template <unsigned n, class T, class Op>
HETACC_DEVICE T reduce(const small_tile<n> &tile, T value, Op op)
{
	for (unsigned by = n / 2; by; by /= 2)
		value = op(value, tile.shfl_xor(value, by));
	return value;
}

template <class T, class Op>
HETACC_DEVICE T reduce(const coalesced_group &group, T value, Op op)
{
	return group.shfl(scan(group, value, op), group.size() - 1);
}

template <unsigned n, class T, class Op>
HETACC_DEVICE T reduce(const large_tile<n> &tile, T value, Op op)
{
	return tile.__across(reduce(small_tile<32>(0, 1), value, op), 0, 0,
			     n / 32, op);
}

} // namespace details

template <class G, class T, class Op>
HETACC_DEVICE auto reduce(const G &group, T value, Op op)
	-> decltype(op(value, value))
{
	return details::reduce(group, (decltype(op(value, value)))value, op);
}

} // namespace cooperative_groups

#endif /* __CUDA__ */
#endif /* _COOPERATIVE_GROUPS_REDUCE_H */
