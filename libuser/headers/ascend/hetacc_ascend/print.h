/* SPDX-License-Identifier: MIT */
/* Printing from kernels. The host writes each core's text in one piece. */
#ifndef HETACC_ASCEND_PRINT_H
#define HETACC_ASCEND_PRINT_H

#include "tensor.h"

namespace AscendC::hetacc_ascend
{

/* %d serves for every integer type, as on a card, and %f for half. */
template <typename T>
HETACC_DEVICE T printable(T given)
{
	return given;
}

template <bool count>
HETACC_DEVICE int64_t printable(hetacc_ascend_builtin<count> given)
{
	return given;
}

template <typename T>
HETACC_DEVICE const char *type_name()
{
	if (std::is_same_v<T, bfloat16_t>)
		return "bfloat";
	if (!std::is_integral_v<T>)
		return "float";
	return std::is_signed_v<T> ? "int" : "uint";
}

template <typename T>
HETACC_DEVICE void dump(const T *data, const char *where, uint32_t tag,
			uint32_t count)
{
	const char *format = !std::is_integral_v<T> ? "%s%g" :
			     std::is_signed_v<T>    ? "%s%lld" :
						      "%s%llu";

	hetacc::print("DumpTensor: desc=%u, data_type=%s%u, position=%s\n[",
		      tag, type_name<T>(), 8 * sizeof(T), where);
#pragma unroll 1
	for (uint32_t i = 0; i < count; i++)
		hetacc::print(format, i ? ", " : "", data[i]);
	hetacc::print("]\n");
}

} // namespace AscendC::hetacc_ascend

namespace AscendC
{

template <typename... T>
HETACC_DEVICE void printf(const char *format, T... values)
{
	hetacc::print(format, hetacc_ascend::printable(values)...);
}

template <typename... T>
HETACC_DEVICE void PRINTF(const char *format, T... values)
{
	hetacc::print(format, hetacc_ascend::printable(values)...);
}

template <typename T>
HETACC_DEVICE void DumpTensor(const LocalTensor<T> &tensor, uint32_t tag,
			      uint32_t count)
{
	using namespace hetacc_ascend;

	dump(aligned("DumpTensor", "the tensor", tensor),
	     memory_at(tensor.position).name, tag, count);
}

template <typename T>
HETACC_DEVICE void DumpTensor(const GlobalTensor<T> &tensor, uint32_t tag,
			      uint32_t count)
{
	hetacc_ascend::dump(tensor.GetPhyAddr(), "GM", tag, count);
}

} // namespace AscendC

using AscendC::PRINTF;

#endif /* HETACC_ASCEND_PRINT_H */
