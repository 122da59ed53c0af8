// SPDX-License-Identifier: MIT
/*
 * Contexts. Each belongs to a device and owns streams; a thread works in one.
 * aclrtSetDevice() counts references to the device's default context.
 *
 * A context's handle is a number that is never used again, so a stale one is
 * always recognised. One lock guards the list; nothing waits while holding it.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "libuser/acl/runtime.h"

struct owned_stream {
	LIST_ENTRY(owned_stream) link;
	struct hetacc_stream *stream;
};

struct context {
	LIST_ENTRY(context) link;
	struct ascend_context view;
	unsigned int set_count; /* 0 unless it is the device's default */
	LIST_HEAD(, owned_stream) streams;
	aclError deferred;
	char deferred_message[512];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, context) contexts;
static uintptr_t last_id;
static __thread uintptr_t current;

static struct context *find(uintptr_t id)
{
	struct context *context;

	LIST_FOREACH(context, &contexts, link)
		if (context->view.id == id)
			return context;
	return NULL;
}

static struct context *find_default(int device)
{
	struct context *context;

	LIST_FOREACH(context, &contexts, link)
		if (context->set_count && context->view.device == device)
			return context;
	return NULL;
}

/* Adds a context to the list, and makes it the thread's. */
static aclError create(const char *call, int device, unsigned int set_count)
{
	struct context *context = calloc(1, sizeof(*context));
	enum hetacc_status status;

	if (!context)
		return ascend_error(call, ACL_ERROR_BAD_ALLOC, "out of memory");
	status = hetacc_stream_create(device, 0, 0, &context->view.stream);
	if (status) {
		free(context);
		return ascend_status(call, status);
	}
	context->view.id = ++last_id;
	context->view.device = device;
	context->set_count = set_count;
	LIST_INSERT_HEAD(&contexts, context, link);
	current = context->view.id;
	return ACL_SUCCESS;
}

/* A fault that nobody asked about has been printed, and ends with the stream. */
static void retire(struct hetacc_stream *stream)
{
	hetacc_stream_wait(stream, HETACC_FOREVER);
	hetacc_stream_recover(stream);
	hetacc_stream_destroy(stream);
}

/* @context is off the list. */
static void destroy(struct context *context)
{
	struct owned_stream *owned = LIST_FIRST(&context->streams), *next;

	for (; owned; owned = next) {
		next = LIST_NEXT(owned, link);
		retire(owned->stream);
		free(owned);
	}
	retire(context->view.stream);
	free(context);
}

aclError ascend_context_get(const char *call, struct ascend_context *view)
{
	struct context *context;

	pthread_mutex_lock(&lock);
	context = find(current);
	*view = context ? context->view : (struct ascend_context){ 0 };
	pthread_mutex_unlock(&lock);
	if (context)
		return ACL_SUCCESS;
	return ascend_error(
		call, ACL_ERROR_RT_CONTEXT_NULL,
		"%s; call aclrtSetDevice or aclrtSetCurrentContext in it first",
		current ? "this thread's context was destroyed" :
			  "this thread has no context");
}

aclError ascend_context_adopt(const char *call, uintptr_t id,
			      struct hetacc_stream *stream)
{
	struct owned_stream *owned = malloc(sizeof(*owned));
	struct context *context;

	if (!owned)
		return ascend_error(call, ACL_ERROR_BAD_ALLOC, "out of memory");
	owned->stream = stream;
	hetacc_stream_set_data(stream, id);

	pthread_mutex_lock(&lock);
	context = find(id);
	if (context)
		LIST_INSERT_HEAD(&context->streams, owned, link);
	pthread_mutex_unlock(&lock);
	if (context)
		return ACL_SUCCESS;
	free(owned);
	return ascend_error(call, ACL_ERROR_RT_CONTEXT_NULL,
			    "another thread destroyed the context");
}

static struct owned_stream *find_owned(const struct hetacc_stream *stream)
{
	struct owned_stream *owned;
	struct context *context;

	LIST_FOREACH(context, &contexts, link)
		LIST_FOREACH(owned, &context->streams, link)
			if (owned->stream == stream)
				return owned;
	return NULL;
}

aclError aclrtDestroyStream(aclrtStream stream)
{
	struct owned_stream *owned;

	if (!stream)
		return ascend_null(__func__, "stream");
	pthread_mutex_lock(&lock);
	owned = find_owned(stream);
	if (owned)
		LIST_REMOVE(owned, link);
	pthread_mutex_unlock(&lock);
	if (!owned)
		return ascend_error(__func__, ACL_ERROR_RT_INVALID_HANDLE,
				    "%p is no stream, or was destroyed",
				    stream);
	free(owned);
	retire(stream);
	return ACL_SUCCESS;
}

void ascend_context_defer(aclError code, const char *message)
{
	struct context *context;

	pthread_mutex_lock(&lock);
	context = find(current);
	if (context && !context->deferred) {
		context->deferred = code;
		snprintf(context->deferred_message,
			 sizeof(context->deferred_message), "%s", message);
	}
	pthread_mutex_unlock(&lock);
}

aclError ascend_context_take_deferred(const char *call)
{
	aclError code = ACL_SUCCESS;
	struct context *context;

	pthread_mutex_lock(&lock);
	context = find(current);
	if (context && context->deferred) {
		code = ascend_error(call, context->deferred, "%s",
				    context->deferred_message);
		context->deferred = ACL_SUCCESS;
	}
	pthread_mutex_unlock(&lock);
	return code;
}

aclError aclrtSetDevice(int32_t deviceId)
{
	aclError code = ACL_SUCCESS;
	struct context *context;

	pthread_mutex_lock(&lock);
	context = find_default(deviceId);
	if (context) {
		context->set_count++;
		current = context->view.id;
	} else {
		code = create(__func__, deviceId, 1);
	}
	pthread_mutex_unlock(&lock);
	return code;
}

aclError aclrtResetDevice(int32_t deviceId)
{
	struct hetacc_device_info info;
	enum hetacc_status status = hetacc_device_get_info(deviceId, &info);
	struct context *context;
	bool last;

	if (status)
		return ascend_status(__func__, status);
	pthread_mutex_lock(&lock);
	context = find_default(deviceId);
	last = context && !--context->set_count;
	if (last)
		LIST_REMOVE(context, link);
	pthread_mutex_unlock(&lock);
	if (last)
		destroy(context);
	return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t *deviceId)
{
	struct ascend_context context;
	aclError code;

	if (!deviceId)
		return ascend_null(__func__, "deviceId");
	code = ascend_context_get(__func__, &context);
	if (!code)
		*deviceId = context.device;
	return code;
}

aclError aclrtCreateContext(aclrtContext *context, int32_t deviceId)
{
	aclError code;

	if (!context)
		return ascend_null(__func__, "context");
	pthread_mutex_lock(&lock);
	code = create(__func__, deviceId, 0);
	pthread_mutex_unlock(&lock);
	if (!code)
		*context = (aclrtContext)current;
	return code;
}

static aclError no_such_context(const char *call, aclrtContext handle)
{
	if (!handle)
		return ascend_null(call, "context");
	return ascend_error(call, ACL_ERROR_RT_CONTEXT_NULL,
			    "%p is no context, or was destroyed", handle);
}

aclError aclrtDestroyContext(aclrtContext handle)
{
	struct context *context, *fallback;
	bool is_default;

	pthread_mutex_lock(&lock);
	context = find((uintptr_t)handle);
	is_default = context && context->set_count;
	if (context && !is_default) {
		LIST_REMOVE(context, link);
		fallback = find_default(context->view.device);
		if (fallback && current == context->view.id)
			current = fallback->view.id;
	}
	pthread_mutex_unlock(&lock);
	if (!context)
		return no_such_context(__func__, handle);
	if (is_default)
		return ascend_error(
			__func__, ACL_ERROR_RT_PARAM_INVALID,
			"a device's default context ends with aclrtResetDevice");
	destroy(context);
	return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext handle)
{
	bool found;

	pthread_mutex_lock(&lock);
	found = find((uintptr_t)handle);
	pthread_mutex_unlock(&lock);
	if (!found)
		return no_such_context(__func__, handle);
	current = (uintptr_t)handle;
	return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext *handle)
{
	struct ascend_context context;
	aclError code;

	if (!handle)
		return ascend_null(__func__, "context");
	code = ascend_context_get(__func__, &context);
	*handle = (aclrtContext)context.id;
	return code;
}
