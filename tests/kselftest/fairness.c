// SPDX-License-Identifier: MIT
/*
 * How one worker is shared out. Nothing here is timed: a fill of one-byte rows
 * writes the same number of them in every slice, so its progress counts its
 * slices.
 */
#include "fixture.h"

#define SLICE_ROWS 1024ull
#define TRACK_BYTES (256 * SLICE_ROWS) /* small enough to copy in one slice */
#define SLICES 64

static struct hetacc_cmd_fill slow_fill(__u64 address, __u8 byte, __u64 rows)
{
	struct hetacc_cmd_fill fill = FILL(address, byte, 1);

	fill.height = rows;
	fill.dst_pitch = 1;
	return fill;
}

/*
 * Starts a queue that raises each of @bytes by 1, and again, for a long time.
 */
static void start_rival(struct client *client, __u32 priority, __u64 address,
			__u64 bytes)
{
	struct queue queue = queue_create(client, priority);
	struct hetacc_cmd_fill laps[UINT8_MAX];

	for (size_t i = 0; i < COUNT(laps); i++)
		laps[i] = slow_fill(address, i + 1, bytes);
	MUST(!submit_bytes(&queue, laps, sizeof(laps), 0));
}

/*
 * Returns how many slices the rivals on @track get while a new queue has
 * SLICES.
 */
static __u64 rivals_slices(struct client *client, __u32 priority, __u64 track)
{
	struct buffer seen = buffer_create(client, 3 * TRACK_BYTES);
	const __u8 *before = (const __u8 *)seen.words,
		   *after = before + TRACK_BYTES;
	struct queue queue = queue_create(client, priority);
	const struct {
		struct hetacc_cmd_copy before;
		struct hetacc_cmd_fill work;
		struct hetacc_cmd_copy after;
	} batch = {
		COPY(seen.address, track, TRACK_BYTES),
		slow_fill(seen.address + 2 * TRACK_BYTES, 1,
			  SLICES * SLICE_ROWS),
		COPY(seen.address + TRACK_BYTES, track, TRACK_BYTES),
	};
	__u64 rows = 0;

	MUST(!submit_bytes(&queue, &batch, sizeof(batch), 0) &&
	     !finish(&queue));
	for (size_t i = 0; i < TRACK_BYTES; i++)
		rows += after[i] - before[i];
	return rows / SLICE_ROWS;
}

CLIENT_TEST(a_step_of_priority_is_four_times_the_share)
{
	struct buffer track = buffer_create(client, TRACK_BYTES);

	start_rival(client, 0, track.address, TRACK_BYTES);
	for (__u32 priority = 0; priority <= HETACC_MAX_PRIORITY; priority++) {
		__u64 slices = rivals_slices(client, priority, track.address);

		/* A turn also ends with each of the first two commands. */
		EXPECT_GE(slices, 1 + (SLICES >> 2 * priority));
		EXPECT_LE(slices, 2 + (SLICES >> 2 * priority));
	}
}

CLIENT_TEST(queues_and_priority_buy_a_client_nothing)
{
	struct client greedy = client_open("/dev/hetacc");
	struct buffer track = buffer_create(&greedy, TRACK_BYTES);
	int fd = DO(&greedy, buffer_export, .buffer = track.id).fd;
	__u64 ours = map_buffer(client,
				DO(client, buffer_import, .fd = fd).buffer,
				TRACK_BYTES, 0);
	const __u64 part = TRACK_BYTES / 4;

	for (__u64 at = 0; at < TRACK_BYTES; at += part)
		start_rival(&greedy, HETACC_MAX_PRIORITY, track.address + at,
			    part);
	EXPECT_EQ(1 + SLICES, rivals_slices(client, 0, ours));
}

CLIENT_TEST(an_endless_kernel_holds_up_nobody)
{
	struct client other = client_open("/dev/hetacc");
	struct buffer beats;

	ASSERT_EQ(1, client->info.workers);
	start_endless(client, &beats, HETACC_MAX_PRIORITY);
	check_add(&other, 1);
	check_add(client, 2);
}

static void reload(const char *parameters)
{
	MUST(!unload_module() && !load_module(parameters));
}

static void __attribute__((destructor)) restore_module(void)
{
	reload("");
}

int main(int argc, char **argv)
{
	reload("workers=1");
	return test_harness_run(argc, argv);
}
