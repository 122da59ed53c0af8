/* SPDX-License-Identifier: GPL-2.0 */
/* What a client has used, as fdinfo shows it. */
#ifndef HDRV_USAGE_H
#define HDRV_USAGE_H

struct hdrv_client;
struct seq_file;

void hdrv_usage_show(struct seq_file *out, struct hdrv_client *client);

#endif /* HDRV_USAGE_H */
