/* SPDX-License-Identifier: GPL-2.0 */
/* Sharing buffers as dma-bufs. */
#ifndef HDRV_DMABUF_H
#define HDRV_DMABUF_H

struct hdrv_call;

int hdrv_export_ioctl(struct hdrv_call *call);
int hdrv_import_ioctl(struct hdrv_call *call);

#endif /* HDRV_DMABUF_H */
