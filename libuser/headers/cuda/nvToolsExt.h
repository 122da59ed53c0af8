/* SPDX-License-Identifier: MIT */
/*
 * NVTX's marks and ranges. They are notes for a profiler, and are defined to do
 * nothing when none is attached. Valid in C and C++.
 */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stdint.h>
#include <wchar.h>

#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;

typedef enum nvtxColorType_t {
	NVTX_COLOR_UNKNOWN,
	NVTX_COLOR_ARGB,
} nvtxColorType_t;

typedef enum nvtxMessageType_t {
	NVTX_MESSAGE_UNKNOWN,
	NVTX_MESSAGE_TYPE_ASCII,
	NVTX_MESSAGE_TYPE_UNICODE,
} nvtxMessageType_t;

typedef struct nvtxEventAttributes_t {
	uint16_t version, size;
	uint32_t category;
	int32_t colorType;
	uint32_t color;
	int32_t payloadType, reserved0;
	union {
		uint64_t ullValue;
		int64_t llValue;
		double dValue;
	} payload;
	int32_t messageType;
	union {
		const char *ascii;
		const wchar_t *unicode;
	} message;
} nvtxEventAttributes_t;

/* clang-format off */
#define HETACC_NOTES(suffix, T) \
	static __inline__ void nvtxMark##suffix(const T *note) { (void)note; } \
	static __inline__ int nvtxRangePush##suffix(const T *note) \
	{ (void)note; return NVTX_NO_PUSH_POP_TRACKING; } \
	static __inline__ nvtxRangeId_t nvtxRangeStart##suffix(const T *note) \
	{ (void)note; return 0; }
HETACC_NOTES(A, char)
HETACC_NOTES(W, wchar_t)
HETACC_NOTES(Ex, nvtxEventAttributes_t)
#undef HETACC_NOTES
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }
/* clang-format on */

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif /* NVTX_VERSION */
