// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A piece is part of one long row, or several short rows. */
#include "copy.h"

#define PIECE_BYTES (256 * 1024)
#define ROW_COST 256 /* starting a row takes about as long as this many bytes */

/* A fill is a copy whose source is its pattern. */
_Static_assert(offsetof(struct hetacc_cmd_fill, dst_pitch) ==
		       offsetof(struct hetacc_cmd_copy, dst_pitch),
	       "copies and fills describe their rows alike");

static u64 pieces_per_row(const struct hetacc_cmd_copy *copy)
{
	return (copy->width - 1) / PIECE_BYTES + 1;
}

static u64 rows_per_piece(const struct hetacc_cmd_copy *copy)
{
	return PIECE_BYTES / max_t(u64, copy->width, ROW_COST) ?: 1;
}

u64 hetacc_copy_pieces(const struct hetacc_job *job)
{
	const struct hetacc_cmd_copy *copy = &job->cmd.copy;

	return ((copy->height - 1) / rows_per_piece(copy) + 1) *
	       pieces_per_row(copy);
}

/* Cuts @bytes down to what lies in one mapping. Returns NULL after a fault. */
static u8 *reach(struct hetacc_work *work, u64 address, u64 *bytes, bool write)
{
	const struct hetacc_mapping *mapping =
		hetacc_space_find(&work->queue->context->space, address);
	u64 offset;

	if (!mapping || (write && mapping->read_only)) {
		work->fault.kind = mapping ? HETACC_FAULT_READ_ONLY :
					     HETACC_FAULT_ADDRESS;
		work->fault.flags = write ? HETACC_FAULT_WRITE : 0;
		work->fault.address = address;
		work->fault.size = *bytes;
		return NULL;
	}
	offset = hetacc_nospec(address - mapping->address, mapping->padded);
	*bytes = min_t(u64, *bytes, mapping->padded - offset);
	return mapping->host + offset;
}

static void fill(u8 *to, u64 bytes, u64 pattern, u64 column)
{
	u64 done = min_t(u64, bytes, sizeof(pattern));

	if (pattern == (pattern << 8 | pattern >> 56)) {
		memset(to, (u8)pattern, bytes);
		return;
	}
	for (u64 i = 0; i < done; i++)
		to[i] = pattern >> (column + i) % 8 * 8;
	for (; done < bytes; done *= 2)
		memcpy(to + done, to, min_t(u64, done, bytes - done));
}

static bool run_row(struct hetacc_work *work, u64 row, u64 column, u64 end)
{
	const union hetacc_command *cmd = &work->job->cmd;
	const struct hetacc_cmd_copy *copy = &cmd->copy;

	while (column < end) {
		u64 bytes = end - column;
		const u8 *from;
		u8 *to = reach(work, copy->dst + row * copy->dst_pitch + column,
			       &bytes, true);

		if (!to)
			return false;
		if (cmd->header.type == HETACC_CMD_FILL) {
			fill(to, bytes, cmd->fill.pattern, column);
		} else {
			from = reach(work,
				     copy->src + row * copy->src_pitch + column,
				     &bytes, false);
			if (!from)
				return false;
			memmove(to, from, bytes);
		}
		column += bytes;
	}
	return true;
}

void hetacc_copy_run(struct hetacc_work *work)
{
	const struct hetacc_cmd_copy *copy = &work->job->cmd.copy;
	u64 row = work->part / pieces_per_row(copy) * rows_per_piece(copy);
	u64 rows = min_t(u64, rows_per_piece(copy), copy->height - row);
	u64 column = work->part % pieces_per_row(copy) * PIECE_BYTES;
	u64 end = column + min_t(u64, PIECE_BYTES, copy->width - column);

	while (rows-- && run_row(work, row, column, end))
		row++;
}

void hetacc_stamp_run(struct hetacc_work *work)
{
	u64 address = work->job->cmd.stamp.dst, bytes = sizeof(u64);
	u64 *to = (u64 *)reach(work, address, &bytes, true);

	if (to && bytes == sizeof(u64)) {
		__atomic_store_n(to, work->now_ns, __ATOMIC_RELAXED);
	} else if (to) {
		work->fault.kind = HETACC_FAULT_ADDRESS;
		work->fault.flags = HETACC_FAULT_WRITE;
		work->fault.address = address;
		work->fault.size = sizeof(u64);
	}
}
