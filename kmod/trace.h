/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracepoints, under events/hetacc in tracefs. A client, a queue and a point
 * name one command in all four.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM hetacc

#if !defined(HDRV_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define HDRV_TRACE_H

#include <linux/tracepoint.h>

#include "client.h"
#include "job.h"

/* clang-format off */
TRACE_DEFINE_ENUM(HETACC_CMD_COPY);
TRACE_DEFINE_ENUM(HETACC_CMD_FILL);
TRACE_DEFINE_ENUM(HETACC_CMD_LAUNCH);
TRACE_DEFINE_ENUM(HETACC_CMD_SIGNAL);
TRACE_DEFINE_ENUM(HETACC_CMD_WAIT);
TRACE_DEFINE_ENUM(HETACC_CMD_STAMP);

DECLARE_EVENT_CLASS(hetacc_job,
	TP_PROTO(const struct hdrv_queue *queue, const struct hdrv_job *job),
	TP_ARGS(queue, job),
	TP_STRUCT__entry(
		__field(u64, client)
		__field(u64, point)
		__field(u32, queue)
		__field(u32, type)
		__field(u32, operand)
		__field(u32, fault)
	),
	TP_fast_assign(
		__entry->client = queue->object.client->id;
		__entry->point = job->point;
		__entry->queue = queue->object.id;
		__entry->type = job->hw.cmd.header.type;
		__entry->operand = job->operand ? job->operand->id : 0;
		__entry->fault = queue->hw.fault.kind;
	),
	TP_printk("client=%llu queue=%u point=%llu type=%s operand=%u fault=%u",
		  __entry->client, __entry->queue, __entry->point,
		  __print_symbolic(__entry->type,
				   { HETACC_CMD_COPY, "copy" },
				   { HETACC_CMD_FILL, "fill" },
				   { HETACC_CMD_LAUNCH, "launch" },
				   { HETACC_CMD_SIGNAL, "signal" },
				   { HETACC_CMD_WAIT, "wait" },
				   { HETACC_CMD_STAMP, "stamp" }),
		  __entry->operand, __entry->fault)
);

DEFINE_EVENT(hetacc_job, hetacc_submit,
	TP_PROTO(const struct hdrv_queue *queue, const struct hdrv_job *job),
	TP_ARGS(queue, job)
);

DEFINE_EVENT(hetacc_job, hetacc_start,
	TP_PROTO(const struct hdrv_queue *queue, const struct hdrv_job *job),
	TP_ARGS(queue, job)
);

DEFINE_EVENT(hetacc_job, hetacc_finish,
	TP_PROTO(const struct hdrv_queue *queue, const struct hdrv_job *job),
	TP_ARGS(queue, job)
);

TRACE_EVENT(hetacc_fault,
	TP_PROTO(const struct hdrv_queue *queue,
		 const struct hetacc_fault *fault),
	TP_ARGS(queue, fault),
	TP_STRUCT__entry(
		__field(u64, client)
		__field(u64, point)
		__field(u64, address)
		__field(u32, queue)
		__field(u32, kind)
		__field(u32, pc)
	),
	TP_fast_assign(
		__entry->client = queue->object.client->id;
		__entry->point = fault->command;
		__entry->address = fault->address;
		__entry->queue = queue->object.id;
		__entry->kind = fault->kind;
		__entry->pc = fault->pc;
	),
	TP_printk("client=%llu queue=%u point=%llu kind=%u address=0x%llx pc=%u",
		  __entry->client, __entry->queue, __entry->point,
		  __entry->kind, __entry->address, __entry->pc)
);

/* clang-format on */

#endif /* HDRV_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH kmod
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
