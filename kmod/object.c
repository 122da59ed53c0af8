// SPDX-License-Identifier: GPL-2.0
/*
 * Ids and reference counts.
 *
 * Another thread can guess an id, and destroy the object as soon as it can be
 * found. So an id is reserved first, reported to the caller, and published only
 * when nothing can fail any more. After that its maker must not touch the
 * object.
 */
#include "object.h"
#include "client.h"
#include "ioctl.h"

static void hdrv_object_release(struct kref *ref)
{
	struct hdrv_object *object = container_of(ref, struct hdrv_object, ref);

	object->type->release(object);
	hdrv_state_free(object);
}

void hdrv_object_put(struct hdrv_object *object)
{
	kref_put(&object->ref, hdrv_object_release);
}

/* Returns a zeroed object whose id finds nothing yet, or an ERR_PTR(). */
void *hdrv_object_reserve(struct hdrv_client *client,
			  const struct hdrv_object_type *type)
{
	struct hdrv_object *object;
	int err;

	err = hdrv_count_take(client, type->count);
	if (err)
		return ERR_PTR(err);

	object = hdrv_state_alloc(client, type->size);
	if (IS_ERR(object)) {
		err = PTR_ERR(object);
		goto err_uncount;
	}
	kref_init(&object->ref);
	object->type = type;
	object->client = client;

	/* Ids are handed out in a cycle, so that a stale one names nothing. */
	err = xa_alloc_cyclic(&client->objects, &object->id, NULL, xa_limit_31b,
			      &client->next_id, HDRV_GFP);
	if (err < 0)
		goto err_free;
	return object;

err_free:
	hdrv_state_free(object);
err_uncount:
	hdrv_count_return(client, type->count);
	return ERR_PTR(err);
}

/* Drops the reference of an id that has been erased. */
static void hdrv_object_forget(struct hdrv_object *object)
{
	hdrv_count_return(object->client, object->type->count);
	hdrv_object_put(object);
}

/* Publishes a reserved object if @err is 0, else frees it. Returns @err. */
int hdrv_object_commit(struct hdrv_object *object, int err)
{
	struct xarray *objects = &object->client->objects;

	if (err) {
		xa_release(objects, object->id);
		hdrv_object_forget(object);
		return err;
	}

	/* The reservation holds the slot, so this allocates nothing. */
	WARN_ON(xa_store(objects, object->id, object, GFP_NOWAIT));
	return 0;
}

/* Returns a new reference, or NULL if @id names no object of @type. */
void *hdrv_object_find(struct hdrv_client *client, u32 id,
		       const struct hdrv_object_type *type)
{
	struct hdrv_object *object;

	xa_lock(&client->objects);
	object = xa_load(&client->objects, id);
	if (object && object->type == type)
		kref_get(&object->ref);
	else
		object = NULL;
	xa_unlock(&client->objects);
	return object;
}

/*
 * Returns a new reference to the first object after *@id, and moves *@id to it.
 */
struct hdrv_object *hdrv_object_next(struct hdrv_client *client,
				     unsigned long *id)
{
	struct hdrv_object *object;

	cond_resched();
	xa_lock(&client->objects);
	object = xa_find_after(&client->objects, id, ULONG_MAX, XA_PRESENT);
	if (object)
		kref_get(&object->ref);
	xa_unlock(&client->objects);
	return object;
}

static void hdrv_object_stop(struct hdrv_object *object)
{
	if (object->type->stop)
		object->type->stop(object);
}

int hdrv_destroy_ioctl(struct hdrv_call *call)
{
	const struct hetacc_destroy *args = call->args;
	struct xarray *objects = &call->client->objects;
	struct hdrv_object *object;

	/* A bare xa_erase() would take away another thread's reservation. */
	xa_lock(objects);
	object = xa_load(objects, args->id);
	if (object)
		__xa_erase(objects, args->id);
	xa_unlock(objects);
	if (!object)
		return -ENOENT;

	hdrv_object_stop(object);
	hdrv_object_forget(object);
	return 0;
}

void hdrv_objects_stop(struct hdrv_client *client)
{
	struct hdrv_object *object;
	unsigned long id = 0;

	while ((object = hdrv_object_next(client, &id))) {
		hdrv_object_stop(object);
		hdrv_object_put(object);
	}
}

/* The objects have been stopped, and nobody else can reach the ids. */
void hdrv_objects_fini(struct hdrv_client *client)
{
	struct hdrv_object *object;
	unsigned long id;

	xa_for_each(&client->objects, id, object) {
		xa_erase(&client->objects, id);
		hdrv_object_forget(object);
		cond_resched();
	}
}
