/* SPDX-License-Identifier: GPL-2.0 */
/* Buffers made of a process's own pages. */
#ifndef HDRV_PIN_H
#define HDRV_PIN_H

struct hdrv_call;

int hdrv_pin_ioctl(struct hdrv_call *call);

#endif /* HDRV_PIN_H */
