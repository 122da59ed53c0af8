// SPDX-License-Identifier: GPL-2.0
/* A client's usage, in the format of Documentation/gpu/drm-usage-stats.rst. */
#include <linux/seq_file.h>

#include "client.h"
#include "usage.h"

void hdrv_usage_show(struct seq_file *out, struct hdrv_client *client)
{
	struct hdrv_device *dev = client->dev;
	u64 compute_ns, copy_ns;
	enum hdrv_pool pool;

	hdrv_device_lock(dev);
	compute_ns = client->hw.compute_ns;
	copy_ns = client->hw.copy_ns;
	hdrv_device_unlock(dev);

	seq_puts(out, "drm-driver:\thetacc\n");
	seq_printf(out, "drm-client-id:\t%llu\n", client->id);
	seq_printf(out, "drm-engine-compute:\t%llu ns\n", compute_ns);
	seq_printf(out, "drm-engine-capacity-compute:\t%u\n",
		   dev->config.workers);
	seq_printf(out, "drm-engine-copy:\t%llu ns\n", copy_ns);
	seq_printf(out, "drm-engine-capacity-copy:\t%u\n", dev->config.workers);
	for (pool = 0; pool < HDRV_POOLS; pool++)
		seq_printf(out, "drm-total-%s:\t%llu\n", hdrv_pool_names[pool],
			   READ_ONCE(client->used[pool]));
	seq_printf(out, "hetacc-device:\t%s\n", dev->name);
}
