// SPDX-License-Identifier: MIT
/*
 * Memory whose life is ordered by a stream or a graph.
 *
 * libhetacc allocates without waiting, so a pool keeps no memory back: it is an
 * account. An allocation that is charged to one has a lease in its data word.
 * A graph's memory has one address for all launches, so it stays allocated for
 * as long as a node names it, and is charged only while it is live.
 */
#include "libuser/cuda/work.h"

#define NR_ATTRIBUTES (cudaMemPoolAttrUsedMemHigh + 1)

struct CUmemPoolHandle_st {
	int device;
	atomic_uint open_to; /* a bit for each device */
	size_t max_bytes; /* or 0 */
	bool destroyed; /* it goes with its last live lease */
	uint64_t attr[NR_ATTRIBUTES];
};

struct cudart_lease {
	cudaMemPool_t pool;
	void *pointer;
	size_t bytes;
	int device;
	unsigned int resets;
	unsigned int nodes;
	bool live;
};

/* Guards all pools and leases. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
	cudaMemPool_t initial, current;
	struct CUmemPoolHandle_st graphs;
} pools[HETACC_MAX_DEVICES];

static cudaMemPool_t new_pool(int device)
{
	cudaMemPool_t pool = cudart_new(CUDART_POOL, sizeof(*pool));

	if (!pool)
		return NULL;
	pool->device = device;
	pool->open_to = 1U << device;
	pool->attr[cudaMemPoolReuseFollowEventDependencies] = 1;
	pool->attr[cudaMemPoolReuseAllowOpportunistic] = 1;
	pool->attr[cudaMemPoolReuseAllowInternalDependencies] = 1;
	return pool;
}

static cudaError_t check_pool(cudaMemPool_t pool)
{
	return STEPS(cudart_enter(),
		     cudart_valid(cudart_is(pool, CUDART_POOL) &&
				  !pool->destroyed));
}

static cudaError_t device_pool(cudaMemPool_t *pool, int device, bool initial)
{
	cudaError_t err = STEPS(cudart_enter(), cudart_valid(pool),
				cudart_check_device(device));

	if (err)
		return err;
	pthread_mutex_lock(&lock);
	if (!pools[device].initial)
		pools[device].initial = new_pool(device);
	*pool = initial ? NULL : pools[device].current;
	*pool = *pool ?: pools[device].initial;
	pthread_mutex_unlock(&lock);
	return cudart_require(*pool, cudaErrorMemoryAllocation);
}

static void charge(cudaMemPool_t pool, uint64_t bytes)
{
	uint64_t *attr = pool->attr;
	uint64_t used = attr[cudaMemPoolAttrUsedMemCurrent] + bytes;

	attr[cudaMemPoolAttrUsedMemCurrent] = used;
	attr[cudaMemPoolAttrReservedMemCurrent] = used;
	for (int i = cudaMemPoolAttrReservedMemHigh; i < NR_ATTRIBUTES; i += 2)
		attr[i] = MAX(attr[i], used);
	if (!used && pool->destroyed)
		cudart_delete(pool);
}

void cudart_pools_reset(int device)
{
	cudaMemPool_t initial;

	pthread_mutex_lock(&lock);
	initial = pools[device].initial;
	if (initial)
		charge(initial, -initial->attr[cudaMemPoolAttrUsedMemCurrent]);
	pools[device].graphs = (struct CUmemPoolHandle_st){};
	pools[device].current = NULL;
	pthread_mutex_unlock(&lock);
}

static cudaError_t new_lease(cudaMemPool_t pool, int device, size_t bytes,
			     const char *origin, struct cudart_lease **result)
{
	struct cudart_lease *lease = calloc(1, sizeof(*lease));
	cudaError_t err = STEPS(
		cudart_require(lease, cudaErrorMemoryAllocation),
		cudart_error(hetacc_alloc(device, HETACC_MEMORY_DEVICE, bytes,
					  origin, &lease->pointer)));

	if (err) {
		free(lease);
		return err;
	}
	lease->pool = pool;
	lease->bytes = bytes;
	lease->resets = cudart_resets(device);
	lease->device = device;
	hetacc_memory_set_data(lease->pointer, (uintptr_t)lease);
	*result = lease;
	return cudaSuccess;
}

static void free_lease(struct cudart_lease *lease, struct hetacc_stream *after)
{
	if (lease->resets == cudart_resets(lease->device)) {
		hetacc_memory_set_data(lease->pointer, 0);
		if (after)
			hetacc_free_after(after, lease->pointer,
					  HETACC_MEMORY_DEVICE);
		else
			hetacc_free(lease->pointer, HETACC_MEMORY_DEVICE);
	}
	free(lease);
}

/* Makes memory for a graph. The caller has the reference of one node. */
cudaError_t cudart_lease_create(int device, size_t bytes,
				struct cudart_lease **lease)
{
	cudaError_t err = STEPS(cudart_valid(bytes),
				cudart_check_device(device),
				new_lease(&pools[device].graphs, device, bytes,
					  "a graph's allocation node", lease));

	if (!err)
		(*lease)->nodes = 1;
	return err;
}

struct cudart_lease *cudart_lease_find(const void *pointer)
{
	struct hetacc_memory_info info;

	if (!hetacc_memory_find(pointer, &info) || info.base != pointer ||
	    info.kind != HETACC_MEMORY_DEVICE)
		return NULL;
	return (struct cudart_lease *)info.data;
}

bool cudart_lease_is_graphs(const struct cudart_lease *lease)
{
	return lease && lease->pool == &pools[lease->device].graphs;
}

void cudart_lease_describe(const struct cudart_lease *lease,
			   struct cudaMemAllocNodeParams *params)
{
	*params = (struct cudaMemAllocNodeParams){
		.poolProps.allocType = cudaMemAllocationTypePinned,
		.poolProps.location = { cudaMemLocationTypeDevice,
					lease->device },
		.bytesize = lease->bytes,
		.dptr = lease->pointer,
	};
}

void cudart_lease_get(struct cudart_lease *lease)
{
	pthread_mutex_lock(&lock);
	lease->nodes++;
	pthread_mutex_unlock(&lock);
}

void cudart_lease_put(struct cudart_lease *lease)
{
	bool last;

	pthread_mutex_lock(&lock);
	last = !--lease->nodes && !lease->live;
	pthread_mutex_unlock(&lock);
	if (last)
		free_lease(lease, NULL);
}

/* With @again, memory that was never freed may be allocated once more. */
cudaError_t cudart_lease_begin(struct cudart_lease *lease, bool again)
{
	cudaMemPool_t pool = lease->pool;
	cudaError_t err = cudaSuccess;

	pthread_mutex_lock(&lock);
	if (lease->live) {
		err = cudart_valid(again);
	} else if (pool->max_bytes &&
		   lease->bytes >
			   pool->max_bytes -
				   pool->attr[cudaMemPoolAttrUsedMemCurrent]) {
		err = cudaErrorMemoryAllocation;
	} else {
		lease->live = true;
		charge(pool, lease->bytes);
	}
	pthread_mutex_unlock(&lock);
	return err;
}

cudaError_t cudart_lease_end(struct cudart_lease *lease,
			     struct hetacc_stream *after)
{
	bool was_live, last;

	pthread_mutex_lock(&lock);
	was_live = lease->live;
	last = was_live && !lease->nodes;
	lease->live = false;
	if (was_live)
		charge(lease->pool, -lease->bytes);
	pthread_mutex_unlock(&lock);
	if (last)
		free_lease(lease, after);
	return cudart_valid(was_live);
}

/* Frees any device or managed memory: now, or once @after gets here. */
cudaError_t cudart_free(void *pointer, struct hetacc_stream *after)
{
	unsigned int kinds = HETACC_MEMORY_DEVICE | HETACC_MEMORY_MANAGED;
	struct cudart_lease *lease = cudart_lease_find(pointer);
	struct hetacc_memory_info info;

	if (lease)
		return cudart_lease_end(lease, after);

	/* The data word of an import is set if it came through a pool. */
	if (hetacc_memory_find(pointer, &info) && info.data)
		kinds |= HETACC_MEMORY_IMPORTED;
	if (after)
		return cudart_error(hetacc_free_after(after, pointer, kinds));
	return cudart_error(hetacc_free(pointer, kinds));
}

static cudaError_t capture_allocation(void **pointer, size_t bytes, int device,
				      cudaStream_t handle)
{
	struct cudart_work work = { .type = cudaGraphNodeTypeMemAlloc };
	cudaError_t err = cudart_lease_create(device, bytes, &work.lease);

	if (err)
		return err;
	err = cudart_submit(handle, &work, 0);
	if (!err)
		*pointer = work.lease->pointer;
	cudart_lease_put(work.lease);
	return err;
}

static cudaError_t allocate(void **pointer, size_t bytes, cudaMemPool_t pool,
			    cudaStream_t handle, const char *origin)
{
	struct hetacc_stream *stream;
	struct cudart_lease *lease;
	cudaError_t err =
		STEPS(cudart_valid(pointer), cudart_stream(handle, &stream));

	if (!err && !pool)
		err = device_pool(&pool, cudart_stream_device(stream), false);
	if (err)
		return err;
	*pointer = NULL;
	if (!bytes)
		return cudaSuccess;
	if (cudart_is_capturing(stream))
		return capture_allocation(pointer, bytes, pool->device, handle);

	err = new_lease(pool, pool->device, bytes, origin, &lease);
	if (err)
		return err;
	err = cudart_lease_begin(lease, false);
	if (err)
		free_lease(lease, stream);
	else
		*pointer = lease->pointer;
	return err;
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
	return cudart_leave(allocate(pointer, bytes, NULL, stream, __func__));
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes,
				    cudaMemPool_t pool, cudaStream_t stream)
{
	return cudart_leave(check_pool(pool),
			    allocate(pointer, bytes, pool, stream, __func__));
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t handle)
{
	struct cudart_work work = { .type = cudaGraphNodeTypeMemFree };
	struct hetacc_stream *stream;
	cudaError_t err = cudart_stream(handle, &stream);

	if (err || !pointer)
		return cudart_leave(err);
	if (!cudart_is_capturing(stream))
		return cudart_leave(cudart_free(pointer, stream));
	work.lease = cudart_lease_find(pointer);
	return cudart_leave(cudart_valid(cudart_lease_is_graphs(work.lease)),
			    cudart_submit(handle, &work, 0));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
	return cudart_leave(device_pool(pool, device, true));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
	return cudart_leave(device_pool(pool, device, false));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
	cudaError_t err = STEPS(cudart_check_device(device), check_pool(pool),
				cudart_valid(pool->device == device));

	if (err)
		return cudart_leave(err);
	pthread_mutex_lock(&lock);
	pools[device].current = pool;
	pthread_mutex_unlock(&lock);
	return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool,
			      const struct cudaMemPoolProps *props)
{
	cudaError_t err = STEPS(
		cudart_enter(),
		cudart_valid(pool && props &&
			     props->allocType == cudaMemAllocationTypePinned),
		cudart_require(
			props->location.type == cudaMemLocationTypeDevice &&
				props->handleTypes <=
					cudaMemHandleTypePosixFileDescriptor,
			cudaErrorNotSupported),
		cudart_check_device(props->location.id));

	if (err)
		return cudart_leave(err);
	*pool = new_pool(props->location.id);
	if (*pool)
		(*pool)->max_bytes = props->maxSize;
	return cudart_leave(cudart_require(*pool, cudaErrorMemoryAllocation));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
	cudaError_t err =
		STEPS(check_pool(pool),
		      cudart_valid(pool != pools[pool->device].initial));

	if (err)
		return cudart_leave(err);
	pthread_mutex_lock(&lock);
	if (pools[pool->device].current == pool)
		pools[pool->device].current = NULL;
	pool->destroyed = true;
	charge(pool, 0);
	pthread_mutex_unlock(&lock);
	return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool,
			      size_t keep __attribute__((unused)))
{
	return cudart_leave(check_pool(pool));
}

cudaError_t cudaDeviceGraphMemTrim(int device)
{
	return cudart_leave(cudart_enter(), cudart_check_device(device));
}

/* The attributes before the release threshold are ints. */
static size_t attribute_bytes(enum cudaMemPoolAttr attr)
{
	return attr < cudaMemPoolAttrReleaseThreshold ? sizeof(int) :
							sizeof(uint64_t);
}

static cudaError_t get_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attr,
				 void *value)
{
	if (!value || !attr || attr >= NR_ATTRIBUTES)
		return cudaErrorInvalidValue;
	pthread_mutex_lock(&lock);
	memcpy(value, &pool->attr[attr], attribute_bytes(attr));
	pthread_mutex_unlock(&lock);
	return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool,
				    enum cudaMemPoolAttr attr, void *value)
{
	return cudart_leave(check_pool(pool), get_attribute(pool, attr, value));
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device,
					   enum cudaGraphMemAttributeType attr,
					   void *value)
{
	static const enum cudaMemPoolAttr same[] = {
		[cudaGraphMemAttrUsedMemCurrent] =
			cudaMemPoolAttrUsedMemCurrent,
		[cudaGraphMemAttrUsedMemHigh] = cudaMemPoolAttrUsedMemHigh,
		[cudaGraphMemAttrReservedMemCurrent] =
			cudaMemPoolAttrReservedMemCurrent,
		[cudaGraphMemAttrReservedMemHigh] =
			cudaMemPoolAttrReservedMemHigh,
	};

	return cudart_leave(cudart_check_device(device),
			    cudart_valid(attr < ARRAY_SIZE(same)),
			    get_attribute(&pools[device].graphs, same[attr],
					  value));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool,
				    enum cudaMemPoolAttr attr, void *value)
{
	bool is_high = attr == cudaMemPoolAttrReservedMemHigh ||
		       attr == cudaMemPoolAttrUsedMemHigh;
	cudaError_t err =
		STEPS(check_pool(pool),
		      cudart_valid(value && attr &&
				   (attr <= cudaMemPoolAttrReleaseThreshold ||
				    (is_high && !*(uint64_t *)value))));

	if (err)
		return cudart_leave(err);
	pthread_mutex_lock(&lock);
	memcpy(&pool->attr[attr], value, attribute_bytes(attr));
	charge(pool, 0);
	pthread_mutex_unlock(&lock);
	return cudaSuccess;
}

static cudaError_t check_location(const struct cudaMemLocation *location)
{
	return STEPS(cudart_valid(location &&
				  location->type == cudaMemLocationTypeDevice),
		     cudart_check_device(location->id));
}

/* Access is granted by device, so it opens all that the pool's device holds. */
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool,
				 const struct cudaMemAccessDesc *list,
				 size_t count)
{
	cudaError_t err = STEPS(check_pool(pool), cudart_valid(list || !count));

	for (size_t i = 0; i < count && !err; i++) {
		int peer = list[i].location.id;

		err = STEPS(
			check_location(&list[i].location),
			cudart_require(list[i].flags ==
					       cudaMemAccessFlagsProtReadWrite,
				       cudaErrorNotSupported));
		if (!err && peer != pool->device) {
			hetacc_device_set_peer(peer, pool->device, true);
			pool->open_to |= 1U << peer;
		}
	}
	return cudart_leave(err);
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags,
				 cudaMemPool_t pool,
				 struct cudaMemLocation *location)
{
	cudaError_t err = STEPS(check_pool(pool), cudart_valid(flags),
				check_location(location));

	if (!err)
		*flags = pool->open_to >> location->id & 1 ?
				 cudaMemAccessFlagsProtReadWrite :
				 cudaMemAccessFlagsProtNone;
	return cudart_leave(err);
}

cudaError_t cudart_pool_device(cudaMemPool_t pool, int *device)
{
	cudaError_t err = check_pool(pool);

	if (!err)
		*device = pool->device;
	return err;
}
