// SPDX-License-Identifier: MIT
/* Events. Each can order streams and tell the time, whatever its flags. */
#include "libuser/acl/runtime.h"

#define EVENT_FLAGS                                           \
	(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | \
	 ACL_EVENT_TIME_LINE)

static aclError create(const char *call, aclrtEvent *handle)
{
	struct ascend_context context;
	struct hetacc_event *event;
	aclError code;

	if (!handle)
		return ascend_null(call, "event");
	code = ascend_context_get(call, &context);
	if (!code)
		code = ascend_status(call, hetacc_event_create(0, &event));
	if (!code)
		*handle = event;
	return code;
}

aclError aclrtCreateEvent(aclrtEvent *event)
{
	return create(__func__, event);
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flag)
{
	if (flag & ~EVENT_FLAGS)
		return ascend_error(__func__, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
				    "flag %#x is not supported", flag);
	return create(__func__, event);
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
	if (!event)
		return ascend_null(__func__, "event");
	return ascend_status(__func__, hetacc_event_destroy(event));
}

static aclError get_stream(const char *call, aclrtEvent event,
			   aclrtStream handle, struct hetacc_stream **stream)
{
	aclError code = ascend_stream_get(call, handle, stream);

	return code || event ? code : ascend_null(call, "event");
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream handle)
{
	struct hetacc_stream *stream;
	aclError code = get_stream(__func__, event, handle, &stream);

	if (code)
		return code;
	return ascend_status(__func__, hetacc_event_record(event, stream));
}

aclError aclrtStreamWaitEvent(aclrtStream handle, aclrtEvent event)
{
	struct hetacc_stream *stream;
	aclError code = get_stream(__func__, event, handle, &stream);

	if (code)
		return code;
	return ascend_status(__func__, hetacc_stream_wait_event(stream, event));
}

/* Waits that are queued stand, so the reset need not queue behind them. */
aclError aclrtResetEvent(aclrtEvent event, aclrtStream handle)
{
	struct hetacc_stream *stream;
	aclError code = get_stream(__func__, event, handle, &stream);

	if (code)
		return code;
	return ascend_status(__func__, hetacc_event_clear(event));
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
	aclError code;

	if (!event)
		return ascend_null(__func__, "event");
	code = ascend_status(__func__,
			     hetacc_event_wait(event, HETACC_FOREVER));
	return code ? code : ascend_context_take_deferred(__func__);
}

aclError aclrtQueryEventStatus(aclrtEvent event,
			       aclrtEventRecordedStatus *result)
{
	struct hetacc_event_info info;
	enum hetacc_status status;

	if (!event || !result)
		return ascend_null(__func__, event ? "status" : "event");
	*result = ACL_EVENT_RECORDED_STATUS_NOT_READY;
	status = hetacc_event_get_info(event, &info);
	if (status || !info.recorded)
		return ascend_status(__func__, status);
	status = hetacc_event_wait(event, 0);
	if (status == HETACC_NOT_READY)
		return ACL_SUCCESS;
	if (status == HETACC_OK)
		*result = ACL_EVENT_RECORDED_STATUS_COMPLETE;
	return ascend_status(__func__, status);
}

aclError aclrtEventElapsedTime(float *ms, aclrtEvent start, aclrtEvent end)
{
	enum hetacc_status status;
	uint64_t from, to;

	if (!ms || !start || !end)
		return ascend_null(__func__, ms ? "an event" : "ms");
	status = hetacc_event_time(start, &from);
	if (!status)
		status = hetacc_event_time(end, &to);
	if (status == HETACC_NOT_READY)
		return ascend_error(
			__func__, ACL_ERROR_RT_PARAM_INVALID,
			"an event is not reached yet; call aclrtSynchronizeEvent first");
	if (!status)
		*ms = (float)(int64_t)(to - from) / 1e6f;
	return ascend_status(__func__, status);
}
