// SPDX-License-Identifier: MIT
/* The embedded backend's buffers and mappings. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "embedded.h"

#define HUGE_PAGE_BYTES (2ul << 20)

/**
 * struct buffer - pages of this process
 * @refs: its ids and mappings, on all devices; atomic
 * @host: the first page
 * @bytes: a whole number of pages
 * @payer: the device whose memory it uses up, if it was made here
 * @pinned: whether the pages are the user's own
 * @read_only: whether they were pinned for reading alone
 * @file: the memfd behind it once it is exported, else -1
 */
struct buffer {
	u32 refs;
	u8 *host;
	u64 bytes;
	struct embedded *payer;
	bool pinned;
	bool read_only;
	int file;
};

struct mapping {
	struct hetacc_mapping core;
	struct buffer *buffer;
};

static void buffer_get(struct buffer *buffer)
{
	__atomic_add_fetch(&buffer->refs, 1, __ATOMIC_RELAXED);
}

static void buffer_fini(const struct buffer *buffer)
{
	if (buffer->payer)
		__atomic_sub_fetch(&buffer->payer->memory_used, buffer->bytes,
				   __ATOMIC_RELAXED);
	if (!buffer->pinned)
		munmap(buffer->host, buffer->bytes);
	if (buffer->file >= 0)
		close(buffer->file);
}

void embedded_buffer_destroy(void *object)
{
	struct buffer *buffer = object;

	if (__atomic_sub_fetch(&buffer->refs, 1, __ATOMIC_ACQ_REL))
		return;
	buffer_fini(buffer);
	free(buffer);
}

/* Gives a copy of @model an id, or releases what @model holds. */
static int buffer_publish(struct embedded *device, struct buffer model, u32 *id)
{
	struct buffer *buffer = malloc(sizeof(*buffer));
	int err = -ENOMEM;

	model.refs = 1;
	model.file = -1;
	if (buffer) {
		*buffer = model;
		err = id_add(&device->ids, OBJECT_BUFFER, buffer, id);
	}
	if (err) {
		buffer_fini(&model);
		free(buffer);
	}
	return err;
}

/* Huge pages save most of the page faults and TLB misses of a large buffer. */
static u8 *pages_create(u64 bytes)
{
	u64 slack = bytes < HUGE_PAGE_BYTES ? 0 : HUGE_PAGE_BYTES;
	u8 *pages = os_pages(bytes + slack, PROT_READ | PROT_WRITE);

	if (!pages)
		return NULL;
	if (slack) {
		u64 before = -(uintptr_t)pages % HUGE_PAGE_BYTES;

		if (before)
			munmap(pages, before);
		pages += before;
		munmap(pages + bytes, slack - before);
		madvise(pages, bytes, MADV_HUGEPAGE);
	}
	madvise(pages, bytes, MADV_DONTFORK);
	return pages;
}

int embedded_buffer_create(struct embedded *device, void *data)
{
	struct hetacc_buffer_create *args = data;
	u64 used = __atomic_load_n(&device->memory_used, __ATOMIC_RELAXED);
	struct buffer buffer = { .payer = device };
	int err;

	if (!args->bytes)
		return -EINVAL;
	if (args->bytes > device->info.memory_total - used)
		return -ENOMEM;
	buffer.bytes = ALIGN(args->bytes, PAGE_BYTES);
	buffer.host = pages_create(buffer.bytes);
	if (!buffer.host)
		return -ENOMEM;
	__atomic_add_fetch(&device->memory_used, buffer.bytes,
			   __ATOMIC_RELAXED);
	err = buffer_publish(device, buffer, &args->buffer);
	args->mmap_offset = args->buffer * PAGE_BYTES;
	return err;
}

int embedded_buffer_pin(struct embedded *device, void *data)
{
	struct hetacc_buffer_pin *args = data;
	struct buffer buffer = {
		.host = (u8 *)(uintptr_t)args->user_address,
		.bytes = args->bytes,
		.pinned = true,
		.read_only = args->flags & HETACC_PIN_READ_ONLY,
	};

	/* Find out now, as pinning would, whether a worker may touch them. */
	if (madvise(buffer.host, buffer.bytes,
		    buffer.read_only ? MADV_POPULATE_READ :
				       MADV_POPULATE_WRITE))
		return -EFAULT;
	return buffer_publish(device, buffer, &args->buffer);
}

static int write_all(int file, const u8 *bytes, u64 count)
{
	while (count) {
		ssize_t written = write(file, bytes, count);

		if (written < 0)
			return -errno;
		bytes += written;
		count -= written;
	}
	return 0;
}

/*
 * Moves a buffer into a memfd at the same address. Buffers do not start out
 * there, because shared memory seldom gets huge pages. No command may be writing
 * the buffer meanwhile.
 */
static int buffer_make_shared(struct buffer *buffer)
{
	int file = memfd_create("hetacc", MFD_CLOEXEC);
	int err;

	if (file < 0)
		return -errno;
	err = write_all(file, buffer->host, buffer->bytes);
	if (!err && mmap(buffer->host, buffer->bytes, PROT_READ | PROT_WRITE,
			 MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
		err = -errno;
	if (err)
		close(file);
	else
		buffer->file = file;
	return err;
}

int embedded_buffer_export(struct embedded *device, void *data)
{
	struct hetacc_buffer_export *args = data;
	struct buffer *buffer =
		id_find(&device->ids, OBJECT_BUFFER, args->buffer);

	if (!buffer)
		return -ENOENT;
	if (!buffer->payer)
		return -EINVAL;
	if (buffer->file < 0) {
		int err = buffer_make_shared(buffer);

		if (err)
			return err;
	}
	args->fd = fcntl(buffer->file, F_DUPFD_CLOEXEC, 0);
	return args->fd < 0 ? -errno : 0;
}

int embedded_buffer_import(struct embedded *device, void *data)
{
	struct hetacc_buffer_import *args = data;
	struct buffer buffer = {};
	struct stat file;
	int err;

	if (fstat(args->fd, &file) || file.st_size % PAGE_BYTES)
		return -EINVAL;
	buffer.bytes = file.st_size;
	buffer.host = mmap(NULL, buffer.bytes, PROT_READ | PROT_WRITE,
			   MAP_SHARED, args->fd, 0);
	if (buffer.host == MAP_FAILED)
		return -errno;
	err = buffer_publish(device, buffer, &args->buffer);
	args->bytes = buffer.bytes;
	args->mmap_offset = args->buffer * PAGE_BYTES;
	return err;
}

static struct buffer *buffer_find_unlocked(struct embedded *device, u32 id)
{
	struct buffer *buffer;

	pthread_mutex_lock(&device->lock);
	buffer = id_find(&device->ids, OBJECT_BUFFER, id);
	pthread_mutex_unlock(&device->lock);
	return buffer;
}

void *embedded_mmap(struct client *client, u64 offset, u64 bytes)
{
	struct embedded *device = to_embedded(client);
	struct buffer *buffer;

	if (!offset)
		return device->timelines;
	buffer = buffer_find_unlocked(device, offset / PAGE_BYTES);
	return buffer && bytes <= buffer->bytes ? buffer->host : NULL;
}

int embedded_share(struct client *from, u32 id, struct client *to, u32 *copy)
{
	struct buffer *buffer = buffer_find_unlocked(to_embedded(from), id);
	struct embedded *device = to_embedded(to);
	int err;

	if (!buffer)
		return -ENOENT;
	pthread_mutex_lock(&device->lock);
	err = id_add(&device->ids, OBJECT_BUFFER, buffer, copy);
	if (!err)
		buffer_get(buffer);
	pthread_mutex_unlock(&device->lock);
	return err;
}

int embedded_map(struct embedded *device, void *data)
{
	const struct hetacc_map *args = data;
	struct buffer *buffer =
		id_find(&device->ids, OBJECT_BUFFER, args->buffer);
	struct mapping *mapping;
	int err;

	if (!buffer)
		return -ENOENT;
	if (buffer->read_only && !(args->flags & HETACC_MAP_READ_ONLY))
		return -EINVAL;
	mapping = calloc(1, sizeof(*mapping));
	if (!mapping)
		return -ENOMEM;
	err = hetacc_mapping_init(&mapping->core, args, buffer->host,
				  buffer->bytes);
	if (!err)
		err = hetacc_space_insert(&device->context.space,
					  &mapping->core,
					  rand_r(&device->random));
	if (err) {
		free(mapping);
		return err;
	}
	mapping->buffer = buffer;
	buffer_get(buffer);
	return 0;
}

int embedded_unmap(struct embedded *device, void *data)
{
	const struct hetacc_unmap *args = data;
	struct hetacc_mapping *core =
		hetacc_space_remove(&device->context.space, args->address);
	struct mapping *mapping;

	if (!core)
		return -ENOENT;
	embedded_quiesce(device);
	mapping = container_of(core, struct mapping, core);
	embedded_buffer_destroy(mapping->buffer);
	free(mapping);
	return 0;
}
