/* SPDX-License-Identifier: GPL-2.0 */
/* A client's device addresses. */
#ifndef HDRV_MAP_H
#define HDRV_MAP_H

struct hdrv_call;
struct hdrv_client;

int hdrv_map_ioctl(struct hdrv_call *call);
int hdrv_unmap_ioctl(struct hdrv_call *call);
void hdrv_mappings_fini(struct hdrv_client *client);

#endif /* HDRV_MAP_H */
