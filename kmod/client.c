// SPDX-License-Identifier: GPL-2.0
/* How a client is set up, and the order in which it is taken apart. */
#include <linux/pid.h>
#include <linux/slab.h>

#include "client.h"
#include "map.h"
#include "memory.h"

static atomic64_t hdrv_client_ids;

static void hdrv_client_release(struct kref *ref)
{
	struct hdrv_client *client = container_of(ref, struct hdrv_client, ref);

	xa_destroy(&client->objects);
	ida_destroy(&client->slots);
	mutex_destroy(&client->map_lock);
	put_pid(client->pid);
	hdrv_device_put(client->dev);
	kfree(client);
}

void hdrv_client_put(struct hdrv_client *client)
{
	kref_put(&client->ref, hdrv_client_release);
}

static struct hdrv_client *hdrv_client_alloc(struct hdrv_device *dev)
{
	struct hdrv_client *client = kzalloc(sizeof(*client), HDRV_GFP);

	if (!client)
		return NULL;

	kref_init(&client->ref);
	kref_get(&dev->ref);
	client->dev = dev;
	client->id = atomic64_inc_return(&hdrv_client_ids);
	client->pid = get_pid(task_tgid(current));
	get_task_comm(client->comm, current);
	hetacc_context_init(&client->hw);
	xa_init_flags(&client->objects, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	mutex_init(&client->map_lock);
	ida_init(&client->slots);
	init_waitqueue_head(&client->poll_wait);
	return client;
}

static int hdrv_client_enlist(struct hdrv_client *client)
{
	struct hdrv_device *dev = client->dev;
	int err = -ENOSPC;

	mutex_lock(&dev->clients_lock);
	if (dev->nr_clients < READ_ONCE(dev->max_clients)) {
		dev->nr_clients++;
		list_add_tail(&client->link, &dev->clients);
		err = 0;
	}
	mutex_unlock(&dev->clients_lock);
	return err;
}

struct hdrv_client *hdrv_client_open(struct hdrv_device *dev)
{
	size_t bytes = hdrv_count_max[HDRV_COUNT_TIMELINES] *
		       sizeof(struct hetacc_timeline_status);
	struct hdrv_client *client = hdrv_client_alloc(dev);
	int err;

	if (!client)
		return ERR_PTR(-ENOMEM);

	client->status = hdrv_memory_alloc(client, HDRV_POOL_STATE, bytes);
	if (IS_ERR(client->status)) {
		err = PTR_ERR(client->status);
		goto err_put_client;
	}

	err = hdrv_client_enlist(client);
	if (err)
		goto err_put_status;
	return client;

err_put_status:
	hdrv_memory_put(client->status);
err_put_client:
	hdrv_client_put(client);
	return ERR_PTR(err);
}

/* Cancels all work and wakes all sleepers. Afterwards no slice of it runs. */
void hdrv_client_stop(struct hdrv_client *client)
{
	hdrv_objects_stop(client);
	wake_up_all(&client->poll_wait);
}

/* This waits for the slices that are running, but never for a command. */
void hdrv_client_close(struct hdrv_client *client)
{
	struct hdrv_device *dev = client->dev;

	/* The device must let go before anything that it uses is freed. */
	hdrv_client_stop(client);

	mutex_lock(&dev->clients_lock);
	list_del(&client->link);
	dev->nr_clients--;
	mutex_unlock(&dev->clients_lock);

	hdrv_objects_fini(client);
	hdrv_mappings_fini(client);
	hdrv_memory_put(client->status);
	hdrv_client_put(client);
}
