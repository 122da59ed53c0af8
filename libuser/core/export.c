// SPDX-License-Identifier: MIT
/*
 * Sharing device memory between processes.
 *
 * A token names a descriptor of the exporting process, so the system's rules for
 * who may look into that process decide who may import. The importer gets the
 * whole chunk, though only the one allocation is given an address.
 */
#include <sys/stat.h>
#include <unistd.h>

#include "libuser/check/check.h"
#include "memory.h"
#include "stream.h"

#define TOKEN_MAGIC 0x6e656b6f74636168ull /* "hactoken" */

/* @inode tells the descriptor from a later one with the same number. */
struct token {
	u64 magic;
	s32 pid;
	s32 fd;
	u64 inode;
	u64 offset;
	u64 bytes;
	u32 padding;
	u32 reserved[5];
};

_Static_assert(sizeof(struct token) == sizeof(struct hetacc_token),
	       "a token fills its public form");

static u64 inode_of(int fd)
{
	struct stat file;

	return fstat(fd, &file) ? 0 : file.st_ino;
}

static enum hetacc_status find_to_export(const void *pointer,
					 struct allocation **allocation)
{
	*allocation = allocation_find(pointer);
	if (!*allocation || (*allocation)->owned ||
	    (*allocation)->info.kind != HETACC_MEMORY_DEVICE)
		return hetacc_error(HETACC_ERROR_POINTER,
				    "%p is not allocated device memory",
				    pointer);
	return library_check_fork();
}

static enum hetacc_status chunk_export(struct chunk *chunk)
{
	struct hetacc_buffer_export args = {
		.buffer = chunk->ids[chunk->device->ordinal],
	};
	int err;

	if (chunk->exported >= 0)
		return HETACC_OK;
	err = client_ioctl(chunk->device->client, HETACC_BUFFER_EXPORT, &args);
	if (!err)
		chunk->exported = args.fd;
	return error_from_errno(err, "export memory");
}

enum hetacc_status hetacc_export(const void *pointer,
				 struct hetacc_token *token)
{
	GUARD_LIBRARY();
	struct allocation *allocation;
	enum hetacc_status status;
	struct chunk *chunk;
	struct token fields;

	/* The embedded backend moves the pages, so nothing may be writing them. */
	status = find_to_export(pointer, &allocation);
	status = status ?: devices_drain(ALL_DEVICES);
	status = status ?: find_to_export(pointer, &allocation);
	status = status ?: chunk_export(allocation->piece.chunk);
	if (status)
		return status;
	check_written(allocation->info.base, allocation->info.bytes, 1, 0);
	chunk = allocation->piece.chunk;
	fields = (struct token){
		.magic = TOKEN_MAGIC,
		.pid = getpid(),
		.fd = chunk->exported,
		.inode = inode_of(chunk->exported),
		.offset = allocation->piece.host - chunk->host,
		.bytes = allocation->info.bytes,
		.padding = allocation->padding,
	};
	memcpy(token, &fields, sizeof(fields));
	return HETACC_OK;
}

enum hetacc_status hetacc_import(int ordinal, const struct hetacc_token *token,
				 const char *origin, void **pointer)
{
	GUARD_LIBRARY();
	struct allocation model = {
		.info = { NULL, 0, HETACC_MEMORY_IMPORTED, ordinal,
			  origin ?: __func__, 0 },
	};
	struct allocation *allocation;
	struct device *device;
	enum hetacc_status status = device_get(ordinal, &device);
	struct token fields;
	int fd;

	if (status)
		return status;
	memcpy(&fields, token, sizeof(fields));
	if (fields.magic != TOKEN_MAGIC || !fields.bytes)
		return hetacc_error(HETACC_ERROR_HANDLE,
				    "that is no token of exported memory");
	fd = device->client->backend->fetch(fields.pid, fields.fd);
	if (fd < 0)
		return hetacc_error(HETACC_ERROR_HANDLE,
				    "cannot reach the memory of process %d: %s",
				    fields.pid, strerror(-fd));
	if (inode_of(fd) == fields.inode)
		status = piece_import(device, fd, fields.offset, fields.bytes,
				      &model.piece);
	else
		status = hetacc_error(HETACC_ERROR_HANDLE,
				      "process %d has freed that memory",
				      fields.pid);
	close(fd);
	model.info.bytes = fields.bytes;
	model.padding = fields.padding;
	status = status ?: allocation_create(&model, &allocation);
	if (!status)
		*pointer = allocation->info.base;
	return status;
}
