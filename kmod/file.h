/* SPDX-License-Identifier: GPL-2.0 */
/* The file operations of /dev/hetacc. */
#ifndef HDRV_FILE_H
#define HDRV_FILE_H

#include <linux/fs.h>

extern const struct file_operations hdrv_file_ops;

#endif /* HDRV_FILE_H */
