/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Loading a large program takes milliseconds, and many kernels preempt a system
 * call only where it says so. Never call this in a slice.
 */
#ifndef HETACC_RELAX_H
#define HETACC_RELAX_H

#ifdef __KERNEL__
#include <linux/sched.h>
#endif

static inline void hetacc_relax(void)
{
#ifdef __KERNEL__
	cond_resched();
#endif
}

#endif /* HETACC_RELAX_H */
