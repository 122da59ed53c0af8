/* SPDX-License-Identifier: GPL-2.0 */
/* The driver's state, for people who debug it. */
#ifndef HDRV_DEBUGFS_H
#define HDRV_DEBUGFS_H

struct hdrv_device;

void hdrv_debugfs_init(void);
void hdrv_debugfs_fini(void);
void hdrv_debugfs_add(struct hdrv_device *dev);

#endif /* HDRV_DEBUGFS_H */
