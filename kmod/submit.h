/* SPDX-License-Identifier: GPL-2.0 */
/* Putting commands in a queue. */
#ifndef HDRV_SUBMIT_H
#define HDRV_SUBMIT_H

struct hdrv_call;

int hdrv_submit_ioctl(struct hdrv_call *call);

#endif /* HDRV_SUBMIT_H */
