// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A module that makes the mistakes that a guest is meant to catch. */
#include <linux/module.h>
#include <linux/slab.h>

static bool warn;
module_param(warn, bool, 0);

/* Many, because a stale pointer on some stack can hide any one of them. */
static int leaks;
module_param(leaks, int, 0);

static int __init faulty_init(void)
{
	WARN(warn, "warning on request\n");
	while (leaks--)
		if (!kzalloc(64, GFP_KERNEL))
			return -ENOMEM;
	return 0;
}
module_init(faulty_init);

MODULE_DESCRIPTION("Warns or leaks on request");
MODULE_LICENSE("Dual MIT/GPL");
