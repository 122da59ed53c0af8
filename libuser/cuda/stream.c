// SPDX-License-Identifier: MIT
/*
 * Streams. libhetacc keeps the order between the legacy default stream and the
 * blocking ones; this file says which stream a handle means.
 */
#include "libuser/cuda/work.h"

/* A thread's default streams, which end with it. */
struct own_streams {
	struct hetacc_stream *stream[HETACC_MAX_DEVICES];
	unsigned int resets[HETACC_MAX_DEVICES];
};

/* Hints, kept in the stream's data word to be read back. */
struct hints {
	cudaStreamAttrValue value[cudaLaunchAttributePriority + 1];
};

static _Thread_local struct own_streams own;
static pthread_once_t own_once = PTHREAD_ONCE_INIT;
static pthread_key_t own_key;

static cudaError_t destroy(struct hetacc_stream *stream)
{
	struct hetacc_stream_info info;
	cudaError_t err = cudart_error(hetacc_stream_get_info(stream, &info));

	if (err)
		return err;
	cudart_capture_forget(stream);
	free((void *)info.data);
	return cudart_error(hetacc_stream_destroy(stream));
}

static void end_own_streams(void *data)
{
	struct own_streams *streams = data;

	for (int i = 0; i < HETACC_MAX_DEVICES; i++)
		if (streams->stream[i] &&
		    streams->resets[i] == cudart_resets(i))
			destroy(streams->stream[i]);
	memset(streams, 0, sizeof(*streams));
}

static void create_own_key(void)
{
	pthread_key_create(&own_key, end_own_streams);
}

static cudaError_t own_stream(int device, struct hetacc_stream **stream)
{
	if (!own.stream[device] ||
	    own.resets[device] != cudart_resets(device)) {
		enum hetacc_status status = hetacc_stream_create(
			device, HETACC_STREAM_BLOCKING, 0, &own.stream[device]);

		if (status)
			return cudart_error(status);
		own.resets[device] = cudart_resets(device);
		pthread_once(&own_once, create_own_key);
		pthread_setspecific(own_key, &own);
	}
	*stream = own.stream[device];
	return cudaSuccess;
}

/* Enters a call on the stream that @handle means. */
cudaError_t cudart_stream(cudaStream_t handle, struct hetacc_stream **stream)
{
	struct hetacc_stream_info info;
	cudaError_t err = cudart_enter();

	if (err)
		return err;
	if (!handle)
		handle = cudart_thread.own_default_stream ?
				 cudaStreamPerThread :
				 cudaStreamLegacy;
	if (handle == cudaStreamLegacy)
		return cudart_error(
			hetacc_stream_default(cudart_thread.device, stream));
	if (handle == cudaStreamPerThread)
		return own_stream(cudart_thread.device, stream);
	*stream = (struct hetacc_stream *)handle;
	return cudart_error(hetacc_stream_get_info(*stream, &info));
}

int cudart_stream_device(struct hetacc_stream *stream)
{
	struct hetacc_stream_info info;

	return hetacc_stream_get_info(stream, &info) ? -1 : info.device;
}

/* @function is called with a copy of @data, which it must free. */
cudaError_t cudart_call_later(struct hetacc_stream *stream,
			      hetacc_callback *function, const void *data,
			      size_t bytes)
{
	void *copy = malloc(bytes);
	enum hetacc_status status;

	if (!copy)
		return cudaErrorMemoryAllocation;
	status =
		hetacc_stream_call(stream, function, memcpy(copy, data, bytes));
	if (status)
		free(copy);
	return cudart_error(status);
}

static cudaError_t get_info(cudaStream_t handle, const void *result,
			    struct hetacc_stream_info *info)
{
	struct hetacc_stream *stream;

	return cudart_leave(cudart_stream(handle, &stream),
			    cudart_valid(result),
			    cudart_error(hetacc_stream_get_info(stream, info)));
}

/* CUDA counts priorities down from 0, and libhetacc up. */
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
	struct hetacc_device_info info;
	cudaError_t err =
		STEPS(cudart_enter(), cudart_error(hetacc_device_get_info(
					      cudart_thread.device, &info)));

	if (!err && least)
		*least = 0;
	if (!err && greatest)
		*greatest = -(int)info.max_priority;
	return cudart_leave(err);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *handle,
					 unsigned int flags, int priority)
{
	struct hetacc_stream *stream;
	int greatest = 0;
	cudaError_t err =
		STEPS(cudaDeviceGetStreamPriorityRange(NULL, &greatest),
		      cudart_valid(handle && flags <= cudaStreamNonBlocking));

	if (err)
		return cudart_leave(err);
	err = cudart_error(hetacc_stream_create(
		cudart_thread.device, flags ? 0 : HETACC_STREAM_BLOCKING,
		-MAX(MIN(priority, 0), greatest), &stream));
	if (!err)
		*handle = (cudaStream_t)stream;
	return cudart_leave(err);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *handle, unsigned int flags)
{
	return cudaStreamCreateWithPriority(handle, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *handle)
{
	return cudaStreamCreateWithPriority(handle, cudaStreamDefault, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
	return cudart_leave(cudart_enter(),
			    destroy((struct hetacc_stream *)handle));
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned int *flags)
{
	struct hetacc_stream_info info;
	cudaError_t err = get_info(handle, flags, &info);

	if (err)
		return err;
	if (!handle || handle == cudaStreamLegacy ||
	    (info.flags & HETACC_STREAM_BLOCKING))
		*flags = cudaStreamDefault;
	else
		*flags = cudaStreamNonBlocking;
	return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority)
{
	struct hetacc_stream_info info;
	cudaError_t err = get_info(handle, priority, &info);

	if (!err)
		*priority = -(int)info.priority;
	return err;
}

cudaError_t cudaStreamGetDevice(cudaStream_t handle, int *device)
{
	struct hetacc_stream_info info;
	cudaError_t err = get_info(handle, device, &info);

	if (!err)
		*device = info.device;
	return err;
}

cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long *id)
{
	struct hetacc_stream_info info;
	cudaError_t err = get_info(handle, id, &info);

	if (!err)
		*id = info.id;
	return err;
}

static cudaError_t find_hint(cudaStream_t handle, cudaStreamAttrID attr,
			     cudaStreamAttrValue **hint)
{
	struct hetacc_stream_info info;
	struct hetacc_stream *stream;
	struct hints *hints;
	cudaError_t err = STEPS(
		cudart_valid(attr == cudaStreamAttributeAccessPolicyWindow ||
			     attr == cudaStreamAttributeSynchronizationPolicy ||
			     attr == cudaStreamAttributePriority),
		cudart_stream(handle, &stream),
		cudart_error(hetacc_stream_get_info(stream, &info)));

	if (err)
		return err;
	hints = (struct hints *)info.data;
	if (!hints) {
		hints = calloc(1, sizeof(*hints));
		if (!hints)
			return cudaErrorMemoryAllocation;
		hints->value[cudaStreamAttributeSynchronizationPolicy]
			.syncPolicy = cudaSyncPolicyAuto;
		hints->value[cudaStreamAttributePriority].priority =
			-(int)info.priority;
		hetacc_stream_set_data(stream, (uintptr_t)hints);
	}
	*hint = &hints->value[attr];
	return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID attr,
				   const cudaStreamAttrValue *value)
{
	cudaStreamAttrValue *hint;
	cudaError_t err =
		STEPS(cudart_valid(value), find_hint(handle, attr, &hint));

	if (!err)
		*hint = *value;
	return cudart_leave(err);
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID attr,
				   cudaStreamAttrValue *value)
{
	cudaStreamAttrValue *hint;
	cudaError_t err =
		STEPS(cudart_valid(value), find_hint(handle, attr, &hint));

	if (!err)
		*value = *hint;
	return cudart_leave(err);
}

static cudaError_t wait_for(cudaStream_t handle, uint64_t timeout_ns)
{
	struct hetacc_stream *stream;

	return cudart_leave(
		cudart_stream(handle, &stream),
		cudart_capture_forbid_stream(stream), cudart_enter_blocking(),
		cudart_error(hetacc_stream_wait(stream, timeout_ns)));
}

cudaError_t cudaStreamQuery(cudaStream_t handle)
{
	return wait_for(handle, 0);
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle)
{
	return wait_for(handle, HETACC_FOREVER);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t fn, void *data)
{
	struct cudart_work work = {
		.type = cudaGraphNodeTypeHost,
		.call = { .function = fn, .data = data },
	};

	return cudart_leave(cudart_valid(fn), cudart_submit(handle, &work, 0));
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle,
				  cudaStreamCallback_t callback, void *data,
				  unsigned int flags)
{
	struct cudart_work work = {
		.type = cudaGraphNodeTypeHost,
		.call = { .callback = callback, .stream = handle, .data = data },
	};
	struct hetacc_stream *stream;

	return cudart_leave(cudart_valid(callback && !flags),
			    cudart_stream(handle, &stream),
			    cudart_capture_forbid_stream(stream),
			    cudart_work_run(stream, &work, 0));
}
