/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the kernels that the driver builds for. */
#ifndef HDRV_COMPAT_H
#define HDRV_COMPAT_H

#include <asm/fpu/api.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
#define HDRV_IMPORT_NS(name) MODULE_IMPORT_NS(name)
#else
#define HDRV_IMPORT_NS(name) MODULE_IMPORT_NS(#name)
#endif

/* User-Mode Linux is a process, and its host looks after vector registers. */
#ifdef CONFIG_UML
#define cpu_has_xfeatures(mask, name) true
#endif

#endif /* HDRV_COMPAT_H */
