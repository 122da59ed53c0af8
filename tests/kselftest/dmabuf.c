// SPDX-License-Identifier: MIT
/*
 * Sharing a buffer: with another client, through mmap(), and with a DRM driver.
 */
#include <linux/dma-buf.h>
#include <sys/resource.h>
#include <xf86drm.h>

#include "fixture.h"

#define READ_WRITE (PROT_READ | PROT_WRITE)
#define BYTES ((size_t)5 * PAGE)

static int export(const struct client *client, const struct buffer *buffer)
{
	return DO(client, buffer_export, .buffer = buffer->id).fd;
}

/* Returns -1 if vgem is not loaded. */
static int open_vgem(void)
{
	for (int minor = 0; minor < 16; minor++) {
		drmVersionPtr version;
		char path[32];
		bool found;
		int fd;

		snprintf(path, sizeof(path), DRM_DEV_NAME, DRM_DIR_NAME, minor);
		fd = open(path, O_RDWR);
		version = fd < 0 ? NULL : drmGetVersion(fd);
		found = version && !strcmp(version->name, "vgem");
		drmFreeVersion(version);
		if (found)
			return fd;
		close(fd);
	}
	return -1;
}

CLIENT_TEST(a_dmabuf_maps_in_whole_or_part)
{
	struct buffer buffer = buffer_create(client, BYTES);
	int fd = export(client, &buffer);
	struct dma_buf_sync sync = { DMA_BUF_SYNC_START | DMA_BUF_SYNC_RW };
	__u32 *last =
		mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, fd, BYTES - PAGE);

	EXPECT_EQ(FD_CLOEXEC, fcntl(fd, F_GETFD));
	EXPECT_EQ(BYTES, lseek(fd, 0, SEEK_END));
	EXPECT_EQ(0, drmIoctl(fd, DMA_BUF_IOCTL_SYNC, &sync));
	ASSERT_NE(MAP_FAILED, last);
	*last = 99;
	EXPECT_EQ(99, buffer.words[(BYTES - PAGE) / 4]);
	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, BYTES, READ_WRITE, MAP_SHARED, fd, PAGE));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, PAGE, READ_WRITE, MAP_PRIVATE, fd, 0));
}

CLIENT_TEST(memory_outlives_its_exporter)
{
	struct client exporter = client_open("/dev/hetacc");
	struct buffer buffer = buffer_create(&exporter, BYTES);
	struct queue queue = queue_create(client, 0);
	struct hetacc_buffer_import taken;
	int fd = export(&exporter, &buffer);
	__u64 address;
	char *view;

	memset(buffer.words, 3, BYTES);
	ASSERT_EQ(0, munmap(buffer.words, BYTES));
	ASSERT_EQ(0, close(exporter.fd));
	EXPECT_EQ(1, read_number(SYSFS "clients"));

	taken = DO(client, buffer_import, .fd = fd);
	ASSERT_EQ(0, close(fd));
	EXPECT_EQ(BYTES, taken.bytes);
	view = client_mmap(client, taken.mmap_offset, BYTES, READ_WRITE);
	ASSERT_NE(NULL, view);
	EXPECT_TRUE(all_bytes_are(view, BYTES, 3));
	address = map_buffer(client, taken.buffer, BYTES, 0);
	ASSERT_EQ(0, run(&queue, &FILL(address, 4, BYTES)));
	EXPECT_TRUE(all_bytes_are(view, BYTES, 4));

	/* It is counted once, and not against the importer. */
	EXPECT_EQ(BYTES, read_number(SYSFS "memory_used"));
	EXPECT_EQ(0, fdinfo_number(client->fd, "drm-total-memory:"));
}

CLIENT_TEST(bad_descriptors)
{
	struct buffer buffer = buffer_create(client, PAGE);

	EXPECT_EQ(EBADF, TRY(client, buffer_import, .fd = -1));
	EXPECT_EQ(EINVAL, TRY(client, buffer_import, .fd = client->fd));

	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, 0 }));
	EXPECT_EQ(EMFILE, TRY(client, buffer_export, .buffer = buffer.id));
}

CLIENT_TEST(vgem_sees_the_same_bytes)
{
	struct buffer buffer = buffer_create(client, BYTES);
	struct queue queue = queue_create(client, 0);
	int fd = export(client, &buffer), vgem = open_vgem(), again;
	__u32 handle, *view;

	if (vgem < 0)
		SKIP(return, "vgem is not loaded");
	ASSERT_EQ(0, drmPrimeFDToHandle(vgem, fd, &handle));
	ASSERT_EQ(0, close(fd));
	ASSERT_EQ(0, run(&queue,
			 &LAUNCH(load(client, count_image()), BYTES / 4 / 64,
				 64, .dst = buffer.address, .value = 3)));
	buffer_free(client, &buffer);

	/* Now only vgem's handle leads to the memory. */
	EXPECT_EQ(BYTES, read_number(SYSFS "memory_used"));
	ASSERT_EQ(0, drmPrimeHandleToFD(vgem, handle, DRM_RDWR, &again));
	view = mmap(NULL, BYTES, READ_WRITE, MAP_SHARED, again, 0);
	ASSERT_NE(MAP_FAILED, view);
	for (__u32 i = 0; i < BYTES / 4; i++)
		ASSERT_EQ(3 * i, view[i]);

	ASSERT_EQ(0, munmap(view, BYTES));
	ASSERT_EQ(0, close(again));
	ASSERT_EQ(0, drmCloseBufferHandle(vgem, handle));
	EXPECT_TRUE(EVENTUALLY(!read_number(SYSFS "memory_used")));
}

CLIENT_TEST(another_drivers_dmabuf_is_refused)
{
	struct drm_mode_create_dumb dumb = { .width = 64,
					     .height = 64,
					     .bpp = 32 };
	int vgem = open_vgem(), fd;

	if (vgem < 0)
		SKIP(return, "vgem is not loaded");
	ASSERT_EQ(0, drmIoctl(vgem, DRM_IOCTL_MODE_CREATE_DUMB, &dumb));
	ASSERT_EQ(0, drmPrimeHandleToFD(vgem, dumb.handle, DRM_RDWR, &fd));
	EXPECT_EQ(EINVAL, TRY(client, buffer_import, .fd = fd));
}

TEST_HARNESS_MAIN
