/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The DMA engine: copies, fills and time stamps, in pieces that workers share. */
#ifndef HETACC_COPY_H
#define HETACC_COPY_H

#include "sched.h"

/* How many pieces a copy or fill has. */
u64 hetacc_copy_pieces(const struct hetacc_job *job);

/* Does piece @work->part of a copy or fill. */
void hetacc_copy_run(struct hetacc_work *work);

void hetacc_stamp_run(struct hetacc_work *work);

#endif /* HETACC_COPY_H */
