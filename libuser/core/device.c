// SPDX-License-Identifier: MIT
/* What can be asked of a device as a whole: facts, limits, recovery, reset. */
#include "memory.h"
#include "module.h"
#include "services.h"
#include "stream.h"

/* Kept well below what the device library's arithmetic could overflow on. */
#define MAX_LIMIT_BYTES (1ul << 40)

enum hetacc_status hetacc_device_get_info(int ordinal,
					  struct hetacc_device_info *info)
{
	GUARD_LIBRARY();
	struct hetacc_query query = {};
	struct device *device;
	enum hetacc_status status = device_get(ordinal, &device);
	int err;

	if (status)
		return status;
	device_poll(device);
	err = client_ioctl(device->client, HETACC_QUERY, &query);
	if (err)
		return error_from_errno(err, "query the device");
	*info = (struct hetacc_device_info){
		.backend = device->client->backend->name,
		.simd = simd_name(query.simd),
		.workers = query.workers,
		.watchdog_ms = query.watchdog_ms,
		.memory_total = query.memory_total,
		.memory_free = query.memory_free,
		.warp_size = HETACC_WARP_SIZE,
		.max_threads = HETACC_MAX_THREADS,
		.max_grid = { HETACC_MAX_GRID_X, HETACC_MAX_GRID_YZ,
			      HETACC_MAX_GRID_YZ },
		.max_shared_bytes = HETACC_MAX_SHARED_BYTES,
		.max_cluster_bytes = HETACC_MAX_CLUSTER_BYTES,
		.max_param_bytes = HETACC_MAX_PARAM_BYTES,
		.max_group_blocks = HETACC_MAX_GROUP_BLOCKS,
		.resident_blocks = HETACC_RESIDENT_BLOCKS,
		.max_priority = HETACC_MAX_PRIORITY,
	};
	return HETACC_OK;
}

static enum hetacc_status raise_fault(const struct device *device)
{
	GUARD_LIBRARY();

	return failure_raise(&device->failure);
}

enum hetacc_status hetacc_device_fault(int ordinal)
{
	if (ordinal < 0 || ordinal >= HETACC_MAX_DEVICES ||
	    !__atomic_load_n(&devices[ordinal].failure.status,
			     __ATOMIC_RELAXED))
		return HETACC_OK;
	return raise_fault(&devices[ordinal]);
}

enum hetacc_status hetacc_device_recover(int ordinal)
{
	GUARD_LIBRARY();
	struct device *device;

	return device_get(ordinal, &device) ?: streams_recover(device);
}

/* Sleeps until the device has no work at all, though other threads add some. */
static enum hetacc_status device_stop(int ordinal, struct device **device)
{
	enum hetacc_status status = device_get(ordinal, device);

	do {
		status = status ?: devices_drain(device_bit(*device));
	} while (!status && !device_idle(*device));
	return status;
}

enum hetacc_status hetacc_device_reset(int ordinal)
{
	GUARD_LIBRARY();
	struct device *device;
	enum hetacc_status status = device_stop(ordinal, &device);

	if (status)
		return status;
	streams_destroy(device);
	status = streams_recover(device);
	modules_reset(device);
	services_reset(device);
	memory_reset(device);
	return status;
}

static enum hetacc_status limit_check(enum hetacc_limit limit)
{
	if (limit >= NR_LIMITS)
		return hetacc_error(HETACC_ERROR_VALUE, "there is no limit %u",
				    limit);
	return HETACC_OK;
}

enum hetacc_status hetacc_device_set_limit(int ordinal, enum hetacc_limit limit,
					   size_t bytes)
{
	GUARD_LIBRARY();
	size_t most = limit == HETACC_LIMIT_STACK ? HETACC_MAX_LOCAL_BYTES / 2 :
						    MAX_LIMIT_BYTES;
	enum hetacc_status status = limit_check(limit);
	struct device *device;

	if (!status && bytes > most)
		return hetacc_error(HETACC_ERROR_VALUE,
				    "%zu bytes are past this limit's most, %zu",
				    bytes, most);
	status = status ?: device_stop(ordinal, &device);
	if (status || bytes == device->limits[limit])
		return status;
	if (limit != HETACC_LIMIT_STACK)
		return services_resize(device, limit, bytes);
	device->limits[limit] = bytes;
	modules_retranslate(device);
	return HETACC_OK;
}

enum hetacc_status hetacc_device_get_limit(int ordinal, enum hetacc_limit limit,
					   size_t *bytes)
{
	GUARD_LIBRARY();
	struct device *device;
	enum hetacc_status status = device_get(ordinal, &device) ?:
					    limit_check(limit);

	if (!status)
		*bytes = device->limits[limit];
	return status;
}
