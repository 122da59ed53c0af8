/* SPDX-License-Identifier: GPL-2.0 */
/* Objects: the things that a client names by id. */
#ifndef HDRV_OBJECT_H
#define HDRV_OBJECT_H

#include <linux/kref.h>

#include "account.h"

struct hdrv_call;
struct hdrv_client;
struct hdrv_object;
struct seq_file;

/**
 * struct hdrv_object_type - what all objects of a kind share
 * @name: what people call them
 * @count: the limit that their ids count against
 * @size: that of the struct, which starts with a &struct hdrv_object
 * @stop: ends what the object is doing, when its id or its device goes. It may
 *	be called more than once, or be NULL
 * @release: drops what the object holds, after the last reference. It must cope
 *	with an object that was never finished
 * @show: prints the object's state on a line that debugfs has begun
 */
struct hdrv_object_type {
	const char *name;
	enum hdrv_count count;
	size_t size;
	void (*stop)(struct hdrv_object *object);
	void (*release)(struct hdrv_object *object);
	void (*show)(struct hdrv_object *object, struct seq_file *out);
};

/**
 * struct hdrv_object - the start of every object
 * @ref: held by its id, and by whatever uses it
 * @id: its id, until that is destroyed
 * @type: its kind
 * @client: its owner
 */
struct hdrv_object {
	struct kref ref;
	u32 id;
	const struct hdrv_object_type *type;
	struct hdrv_client *client;
};

void *hdrv_object_reserve(struct hdrv_client *client,
			  const struct hdrv_object_type *type);
int hdrv_object_commit(struct hdrv_object *object, int err);

void *hdrv_object_find(struct hdrv_client *client, u32 id,
		       const struct hdrv_object_type *type);
struct hdrv_object *hdrv_object_next(struct hdrv_client *client,
				     unsigned long *id);
void hdrv_object_put(struct hdrv_object *object);

int hdrv_destroy_ioctl(struct hdrv_call *call);
void hdrv_objects_stop(struct hdrv_client *client);
void hdrv_objects_fini(struct hdrv_client *client);

#endif /* HDRV_OBJECT_H */
