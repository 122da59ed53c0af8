/* SPDX-License-Identifier: MIT */
/* The channel format that goes with a C++ element type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus

static inline cudaChannelFormatDesc
__hetacc_channels(int count, int bits, cudaChannelFormatKind kind)
{
	cudaChannelFormatDesc desc = { bits, count > 1 ? bits : 0,
				       count > 2 ? bits : 0,
				       count > 3 ? bits : 0, kind };

	return desc;
}

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
	return __hetacc_channels(0, 0, cudaChannelFormatKindNone);
}

#define HETACC_CHANNEL(type, count, kind)                                   \
	template <>                                                         \
	inline cudaChannelFormatDesc cudaCreateChannelDesc<type>()          \
	{                                                                   \
		return __hetacc_channels(count, 8 * sizeof(type) / (count), \
					 cudaChannelFormatKind##kind);      \
	}
#define HETACC_CHANNELS(scalar, vector, kind) \
	HETACC_CHANNEL(scalar, 1, kind)       \
	HETACC_CHANNEL(vector##1, 1, kind)    \
	HETACC_CHANNEL(vector##2, 2, kind)    \
	HETACC_CHANNEL(vector##4, 4, kind)

HETACC_CHANNEL(char, 1, Signed)
HETACC_CHANNELS(signed char, char, Signed)
HETACC_CHANNELS(unsigned char, uchar, Unsigned)
HETACC_CHANNELS(short, short, Signed)
HETACC_CHANNELS(unsigned short, ushort, Unsigned)
HETACC_CHANNELS(int, int, Signed)
HETACC_CHANNELS(unsigned int, uint, Unsigned)
HETACC_CHANNELS(float, float, Float)

#define HETACC_HALF_CHANNELS(name, count)                             \
	static inline cudaChannelFormatDesc name()                    \
	{                                                             \
		return __hetacc_channels(count, 16,                   \
					 cudaChannelFormatKindFloat); \
	}

HETACC_HALF_CHANNELS(cudaCreateChannelDescHalf, 1)
HETACC_HALF_CHANNELS(cudaCreateChannelDescHalf1, 1)
HETACC_HALF_CHANNELS(cudaCreateChannelDescHalf2, 2)
HETACC_HALF_CHANNELS(cudaCreateChannelDescHalf4, 4)

#undef HETACC_CHANNEL
#undef HETACC_CHANNELS
#undef HETACC_HALF_CHANNELS

#endif /* __cplusplus */

#endif
