/* SPDX-License-Identifier: GPL-2.0 */
/* A device's attributes. */
#ifndef HDRV_SYSFS_H
#define HDRV_SYSFS_H

#include <linux/sysfs.h>

extern const struct attribute_group *hdrv_sysfs_groups[];

#endif /* HDRV_SYSFS_H */
