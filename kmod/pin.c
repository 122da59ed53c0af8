// SPDX-License-Identifier: GPL-2.0
/*
 * Pinning user pages. A pin keeps a page in RAM and in place, whatever the
 * process does to its mapping, so it counts against RLIMIT_MEMLOCK as RDMA's
 * pins do.
 */
#include <linux/capability.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/vmalloc.h>

#include "buffer.h"
#include "client.h"
#include "ioctl.h"
#include "pin.h"

/* How many pages to pin or unpin between two chances to reschedule. */
#define HDRV_PIN_BATCH 512UL

/**
 * struct hdrv_pin - memory made of user pages
 * @memory: what the rest of the driver sees; first, for it frees the struct
 * @mm: the address space whose pinned_vm counts them
 * @pinned: how many of @pages are pinned
 * @pages: the pages
 */
struct hdrv_pin {
	struct hdrv_memory memory;
	struct mm_struct *mm;
	unsigned long pinned;
	struct page *pages[];
};

/* Undoes as much of hdrv_pin_pages() as was done. */
static void hdrv_pin_free(struct hdrv_memory *memory)
{
	struct hdrv_pin *pin = container_of(memory, struct hdrv_pin, memory);
	bool dirty = memory->host && !memory->read_only;
	unsigned long done;

	vunmap(memory->host);
	for (done = 0; done < pin->pinned; done += HDRV_PIN_BATCH) {
		unpin_user_pages_dirty_lock(
			pin->pages + done,
			min(pin->pinned - done, HDRV_PIN_BATCH), dirty);
		cond_resched();
	}
	atomic64_sub(memory->bytes >> PAGE_SHIFT, &pin->mm->pinned_vm);
	mmdrop(pin->mm);
}

static int hdrv_pin_pages(struct hdrv_pin *pin, unsigned long start)
{
	struct hdrv_memory *memory = &pin->memory;
	unsigned long pages = memory->bytes >> PAGE_SHIFT;
	unsigned int flags = FOLL_LONGTERM |
			     (memory->read_only ? 0 : FOLL_WRITE);
	u64 locked;
	int got;

	pin->mm = current->mm;
	mmgrab(pin->mm);
	locked = atomic64_add_return(pages, &pin->mm->pinned_vm);
	if (locked > rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT &&
	    !capable(CAP_IPC_LOCK))
		return -ENOSPC;

	while (pin->pinned < pages) {
		got = pin_user_pages_fast(start + (pin->pinned << PAGE_SHIFT),
					  min(pages - pin->pinned,
					      HDRV_PIN_BATCH),
					  flags, pin->pages + pin->pinned);
		if (got <= 0)
			return got == -ENOMEM ? -ENOMEM : -EFAULT;
		pin->pinned += got;
		cond_resched();
	}

	memory->host = vmap(pin->pages, pages, VM_MAP,
			    memory->read_only ? PAGE_KERNEL_RO : PAGE_KERNEL);
	return memory->host ? 0 : -ENOMEM;
}

static struct hdrv_memory *hdrv_pin_create(struct hdrv_client *client,
					   const struct hetacc_buffer_pin *args)
{
	struct hdrv_charge charge;
	struct hdrv_pin *pin;
	int err;

	/* Charge first: the size is the user's, and so is that of the array. */
	err = hdrv_charge(&charge, client, HDRV_POOL_PINNED, args->bytes);
	if (err)
		return ERR_PTR(err);

	pin = hdrv_state_alloc(client, struct_size(pin, pages,
						   args->bytes >> PAGE_SHIFT));
	if (IS_ERR(pin)) {
		hdrv_uncharge(&charge);
		return ERR_CAST(pin);
	}
	kref_init(&pin->memory.ref);
	pin->memory.bytes = args->bytes;
	pin->memory.read_only = args->flags & HETACC_PIN_READ_ONLY;
	pin->memory.charge = charge;
	pin->memory.free = hdrv_pin_free;

	err = hdrv_pin_pages(pin, args->user_address);
	if (err) {
		hdrv_memory_put(&pin->memory);
		return ERR_PTR(err);
	}
	return &pin->memory;
}

int hdrv_pin_ioctl(struct hdrv_call *call)
{
	struct hetacc_buffer_pin *args = call->args;
	struct hdrv_memory *memory;
	struct hdrv_object *buffer;
	u64 end;

	if (args->flags & ~HETACC_PIN_READ_ONLY || args->reserved)
		return -EOPNOTSUPP;
	if (!args->bytes || !PAGE_ALIGNED(args->user_address | args->bytes))
		return -EINVAL;
	if (check_add_overflow(args->user_address, args->bytes, &end))
		return -EOVERFLOW;

	memory = hdrv_pin_create(call->client, args);
	if (IS_ERR(memory))
		return PTR_ERR(memory);
	buffer = hdrv_buffer_reserve(call->client, memory);
	if (IS_ERR(buffer))
		return PTR_ERR(buffer);

	args->buffer = buffer->id;
	return hdrv_object_commit(buffer, hdrv_call_reply(call));
}
