// SPDX-License-Identifier: GPL-2.0
/* The attributes in /sys/class/misc/hetacc, one value to a file. */
#include <linux/device.h>

#include "device.h"
#include "sysfs.h"

struct hdrv_pool_attribute {
	struct device_attribute base;
	enum hdrv_pool pool;
};

static struct hdrv_device *to_hdrv_device(struct device *node)
{
	struct miscdevice *misc = dev_get_drvdata(node);

	return container_of(misc, struct hdrv_device, misc);
}

static enum hdrv_pool to_hdrv_pool(struct device_attribute *attr)
{
	return container_of(attr, struct hdrv_pool_attribute, base)->pool;
}

static ssize_t simd_show(struct device *node, struct device_attribute *attr,
			 char *text)
{
	return sysfs_emit(text, "%s\n",
			  hdrv_simd_names[to_hdrv_device(node)->config.simd]);
}
static DEVICE_ATTR_RO(simd);

static ssize_t workers_show(struct device *node, struct device_attribute *attr,
			    char *text)
{
	return sysfs_emit(text, "%u\n", to_hdrv_device(node)->config.workers);
}
static DEVICE_ATTR_RO(workers);

static ssize_t clients_show(struct device *node, struct device_attribute *attr,
			    char *text)
{
	return sysfs_emit(text, "%u\n",
			  READ_ONCE(to_hdrv_device(node)->nr_clients));
}
static DEVICE_ATTR_RO(clients);

static ssize_t watchdog_ms_show(struct device *node,
				struct device_attribute *attr, char *text)
{
	return sysfs_emit(text, "%u\n",
			  hdrv_device_watchdog_ms(to_hdrv_device(node)));
}

static ssize_t watchdog_ms_store(struct device *node,
				 struct device_attribute *attr,
				 const char *text, size_t length)
{
	struct hdrv_device *dev = to_hdrv_device(node);
	u32 ms;
	int err;

	err = kstrtou32(text, 0, &ms);
	if (err)
		return err;

	hdrv_device_lock(dev);
	WRITE_ONCE(dev->hw.watchdog_ns, (u64)ms * NSEC_PER_MSEC);
	hdrv_device_unlock(dev);
	return length;
}
static DEVICE_ATTR_RW(watchdog_ms);

static ssize_t total_show(struct device *node, struct device_attribute *attr,
			  char *text)
{
	const struct hdrv_device *dev = to_hdrv_device(node);

	return sysfs_emit(text, "%llu\n", dev->config.pool[to_hdrv_pool(attr)]);
}

static ssize_t used_show(struct device *node, struct device_attribute *attr,
			 char *text)
{
	const struct hdrv_device *dev = to_hdrv_device(node);

	return sysfs_emit(text, "%llu\n",
			  READ_ONCE(dev->used[to_hdrv_pool(attr)]));
}

static ssize_t client_max_show(struct device *node,
			       struct device_attribute *attr, char *text)
{
	const struct hdrv_device *dev = to_hdrv_device(node);

	return sysfs_emit(text, "%llu\n",
			  READ_ONCE(dev->client_limit[to_hdrv_pool(attr)]));
}

/* A client that is already past a new limit keeps what it has. */
static ssize_t client_max_store(struct device *node,
				struct device_attribute *attr, const char *text,
				size_t length)
{
	struct hdrv_device *dev = to_hdrv_device(node);
	enum hdrv_pool pool = to_hdrv_pool(attr);
	u64 bytes;
	int err;

	err = kstrtou64(text, 0, &bytes);
	if (err)
		return err;
	if (bytes > dev->config.pool[pool])
		return -EINVAL;

	WRITE_ONCE(dev->client_limit[pool], bytes);
	return length;
}

/* Defines NAME_total, NAME_used and NAME_client_max. */
/* clang-format off */
#define HDRV_POOL_ATTRS(name, pool)					\
	static struct hdrv_pool_attribute name##_attrs[] = {		\
		{ __ATTR(name##_total, 0444, total_show, NULL), pool },	\
		{ __ATTR(name##_used, 0444, used_show, NULL), pool },	\
		{ __ATTR(name##_client_max, 0644, client_max_show,	\
			 client_max_store), pool },			\
	}
/* clang-format on */

HDRV_POOL_ATTRS(memory, HDRV_POOL_MEMORY);
HDRV_POOL_ATTRS(pinned, HDRV_POOL_PINNED);
HDRV_POOL_ATTRS(state, HDRV_POOL_STATE);

static struct attribute *hdrv_attrs[] = {
	&dev_attr_simd.attr,	    &dev_attr_workers.attr,
	&dev_attr_clients.attr,	    &dev_attr_watchdog_ms.attr,
	&memory_attrs[0].base.attr, &memory_attrs[1].base.attr,
	&memory_attrs[2].base.attr, &pinned_attrs[0].base.attr,
	&pinned_attrs[1].base.attr, &pinned_attrs[2].base.attr,
	&state_attrs[0].base.attr,  &state_attrs[1].base.attr,
	&state_attrs[2].base.attr,  NULL,
};

static const struct attribute_group hdrv_group = { .attrs = hdrv_attrs };

const struct attribute_group *hdrv_sysfs_groups[] = { &hdrv_group, NULL };
