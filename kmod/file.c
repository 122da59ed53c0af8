// SPDX-License-Identifier: GPL-2.0
/* The character device: where each system call enters the driver. */
#include <linux/module.h>
#include <linux/poll.h>

#include "buffer.h"
#include "client.h"
#include "file.h"
#include "ioctl.h"
#include "memory.h"
#include "usage.h"

static int hdrv_file_open(struct inode *inode, struct file *file)
{
	/* misc_open() put this here, and holds misc_deregister() off. */
	struct miscdevice *misc = file->private_data;
	struct hdrv_client *client;

	client = hdrv_client_open(container_of(misc, struct hdrv_device, misc));
	if (IS_ERR(client))
		return PTR_ERR(client);

	file->private_data = client;
	return nonseekable_open(inode, file);
}

static int hdrv_file_release(struct inode *inode, struct file *file)
{
	hdrv_client_close(file->private_data);
	return 0;
}

static long hdrv_file_ioctl(struct file *file, unsigned int cmd,
			    unsigned long arg)
{
	return hdrv_ioctl(file->private_data, cmd, (void __user *)arg);
}

/* The page offset is a buffer's id, or 0 for the timelines' status. */
static int hdrv_file_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct hdrv_client *client = file->private_data;

	if (hdrv_device_removed(client->dev))
		return -ENODEV;
	if (vma->vm_pgoff)
		return hdrv_buffer_mmap(client, vma);
	return hdrv_memory_mmap(client->status, vma, 0, false);
}

static __poll_t hdrv_file_poll(struct file *file, poll_table *table)
{
	struct hdrv_client *client = file->private_data;
	struct hdrv_device *dev = client->dev;
	__poll_t events = 0;

	poll_wait(file, &client->poll_wait, table);

	hdrv_device_lock(dev);
	if (dev->removed)
		events = EPOLLERR | EPOLLHUP;
	else if (client->pollable)
		events = EPOLLIN | EPOLLRDNORM;
	hdrv_device_unlock(dev);
	return events;
}

static void hdrv_file_show_fdinfo(struct seq_file *out, struct file *file)
{
	hdrv_usage_show(out, file->private_data);
}

const struct file_operations hdrv_file_ops = {
	.owner = THIS_MODULE,
	.open = hdrv_file_open,
	.release = hdrv_file_release,
	.unlocked_ioctl = hdrv_file_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = hdrv_file_mmap,
	.poll = hdrv_file_poll,
	.show_fdinfo = hdrv_file_show_fdinfo,
};
