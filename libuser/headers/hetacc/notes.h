/* SPDX-License-Identifier: MIT */
/* What the languages' headers tell `hetacc check`, beyond &enum hetacc_note. */
#ifndef HETACC_NOTES_H
#define HETACC_NOTES_H

enum hetacc_language_note {
	/* A memory core passes over work on NRAM or WRAM. */
	HETACC_NOTE_SKIPPED = 0x100,
	/* A core comes to a copy that is the memory core's; a: if it is that. */
	HETACC_NOTE_SRAM_COPY,
	/*
	 * The row at a is to lie between the floats in c's low and high halves.
	 * b is its length, with its &enum hetacc_tensor_type in the high half.
	 */
	HETACC_NOTE_DOMAIN,
	/* A copy in whole blocks was asked for a bytes. */
	HETACC_NOTE_BLOCKS,
	/* Queue buffer a, of c bytes at b, is handed out. */
	HETACC_NOTE_ALLOC,
	/* Queue buffer a is given back. */
	HETACC_NOTE_FREE,
	/* All queue buffers cease to be. */
	HETACC_NOTE_RESET,
};

#endif /* HETACC_NOTES_H */
