/* SPDX-License-Identifier: MIT */
/*
 * Ordering between the pipes of one core. Work is done in program order here,
 * so a wait is over at once if its flag was set, and otherwise never would be.
 */
#ifndef HETACC_ASCEND_FLAGS_H
#define HETACC_ASCEND_FLAGS_H

#include "core.h"

enum pipe_t {
	PIPE_S,
	PIPE_V,
	PIPE_M,
	PIPE_MTE1,
	PIPE_MTE2,
	PIPE_MTE3,
	PIPE_ALL,
	PIPE_FIX = 10,
};

enum event_t {
	EVENT_ID0,
	EVENT_ID1,
	EVENT_ID2,
	EVENT_ID3,
	EVENT_ID4,
	EVENT_ID5,
	EVENT_ID6,
	EVENT_ID7,
};

namespace AscendC::hetacc_ascend
{

/* PIPE_ALL has no flags, so PIPE_FIX takes its number. */
HETACC_HOST_DEVICE constexpr unsigned int pipe_pair(pipe_t from, pipe_t to)
{
	return smaller<unsigned int>(from, PIPE_ALL) * PIPES +
	       smaller<unsigned int>(to, PIPE_ALL);
}

/* Its name among the tags of tensor instructions. */
HETACC_DEVICE hetacc_pipe tagged(unsigned int pipe)
{
	return pipe == PIPE_S	 ? HETACC_PIPE_SCALAR :
	       pipe == PIPE_V	 ? HETACC_PIPE_VECTOR :
	       pipe == PIPE_M	 ? HETACC_PIPE_MATRIX :
	       pipe == PIPE_MTE1 ? HETACC_PIPE_MOVE :
	       pipe == PIPE_MTE2 ? HETACC_PIPE_LOAD :
				   HETACC_PIPE_STORE;
}

HETACC_DEVICE const char *pipe_name(unsigned int pipe)
{
	return &"S\0\0\0\0V\0\0\0\0M\0\0\0\0MTE1\0MTE2\0MTE3\0FIX"[pipe * 5];
}

HETACC_DEVICE uint8_t &flag(const char *call, unsigned int pair, int32_t id)
{
	if ((uint32_t)id >= EVENT_IDS)
		fail("%s: event id %d is not from 0 to %u", call, id,
		     EVENT_IDS - 1);
	return state.flags[pair][id];
}

HETACC_DEVICE void set(const char *call, unsigned int pair, int32_t id)
{
	uint8_t &sets = flag(call, pair, id);

	sets += sets < UINT8_MAX;
	note<HETACC_NOTE_SET_FLAG>(tagged(pair / PIPES), tagged(pair % PIPES),
				   id);
}

/* For a wait that would hang a card. */
template <typename... T>
__attribute__((noreturn)) HETACC_DEVICE void hang(const char *format,
						  T... values)
{
	hetacc::trap<HETACC_TRAP_DEADLOCK>(format, values...);
}

HETACC_DEVICE void wait(const char *call, unsigned int pair, int32_t id)
{
	uint8_t &sets = flag(call, pair, id);

	if (!sets)
		hang("%s: nothing has set flag %s_%s with id %d, so the wait cannot end",
		     call, pipe_name(pair / PIPES), pipe_name(pair % PIPES),
		     id);
	sets--;
	note<HETACC_NOTE_WAIT_FLAG>(tagged(pair / PIPES), tagged(pair % PIPES),
				    id);
}

} // namespace AscendC::hetacc_ascend

HETACC_DEVICE void set_flag(pipe_t from, pipe_t to, int32_t id)
{
	hetacc_ascend::set("set_flag", hetacc_ascend::pipe_pair(from, to), id);
}

HETACC_DEVICE void wait_flag(pipe_t from, pipe_t to, int32_t id)
{
	hetacc_ascend::wait("wait_flag", hetacc_ascend::pipe_pair(from, to),
			    id);
}

HETACC_DEVICE void pipe_barrier(pipe_t pipe)
{
	hetacc::tensor::note<HETACC_NOTE_DRAIN>(
		pipe == PIPE_ALL ? ~0u : 1u << hetacc_ascend::tagged(pipe));
}

namespace AscendC
{

#define HETACC_ASCEND_EVENT(from, to) \
	from##_##to = hetacc_ascend::pipe_pair(PIPE_##from, PIPE_##to),
#define HETACC_ASCEND_EVENTS(from)      \
	HETACC_ASCEND_EVENT(from, S)    \
	HETACC_ASCEND_EVENT(from, V)    \
	HETACC_ASCEND_EVENT(from, M)    \
	HETACC_ASCEND_EVENT(from, MTE1) \
	HETACC_ASCEND_EVENT(from, MTE2) \
	HETACC_ASCEND_EVENT(from, MTE3) HETACC_ASCEND_EVENT(from, FIX)

/* FROM_TO for any two pipes, such as MTE2_V. */
/* clang-format off */
enum class HardEvent : uint8_t {
	HETACC_ASCEND_EVENTS(S)
	HETACC_ASCEND_EVENTS(V)
	HETACC_ASCEND_EVENTS(M)
	HETACC_ASCEND_EVENTS(MTE1)
	HETACC_ASCEND_EVENTS(MTE2)
	HETACC_ASCEND_EVENTS(MTE3)
	HETACC_ASCEND_EVENTS(FIX)
};
/* clang-format on */

#undef HETACC_ASCEND_EVENTS
#undef HETACC_ASCEND_EVENT

using TEventID = int8_t;

template <HardEvent event>
HETACC_DEVICE void SetFlag(int32_t id)
{
	hetacc_ascend::set("SetFlag", (unsigned int)event, id);
}

template <HardEvent event>
HETACC_DEVICE void WaitFlag(int32_t id)
{
	hetacc_ascend::wait("WaitFlag", (unsigned int)event, id);
}

template <pipe_t pipe>
HETACC_DEVICE void PipeBarrier()
{
	pipe_barrier(pipe);
}

} // namespace AscendC

#endif /* HETACC_ASCEND_FLAGS_H */
