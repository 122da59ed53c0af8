/* SPDX-License-Identifier: GPL-2.0 */
/* A buffer: one client's id for some memory. */
#ifndef HDRV_BUFFER_H
#define HDRV_BUFFER_H

#include "memory.h"
#include "object.h"

static inline u64 hdrv_buffer_mmap_offset(u32 id)
{
	return (u64)id << PAGE_SHIFT;
}

struct hdrv_object *hdrv_buffer_reserve(struct hdrv_client *client,
					struct hdrv_memory *memory);
struct hdrv_memory *hdrv_buffer_memory(struct hdrv_client *client, u32 id);
int hdrv_buffer_mmap(struct hdrv_client *client, struct vm_area_struct *vma);
int hdrv_buffer_create_ioctl(struct hdrv_call *call);

#endif /* HDRV_BUFFER_H */
