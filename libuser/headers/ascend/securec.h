/* SPDX-License-Identifier: MIT */
/* The bounded memory functions that Ascend projects' host code uses. */
#ifndef HETACC_SECUREC_H
#define HETACC_SECUREC_H

#include <errno.h>
#include <string.h>

#define EOK 0

typedef int errno_t;

static inline errno_t memcpy_s(void *dst, size_t room, const void *src,
			       size_t count)
{
	if (!dst || !src)
		return EINVAL;
	if (count > room)
		return ERANGE;
	memcpy(dst, src, count);
	return EOK;
}

static inline errno_t memset_s(void *dst, size_t room, int byte, size_t count)
{
	if (!dst)
		return EINVAL;
	if (count > room)
		return ERANGE;
	memset(dst, byte, count);
	return EOK;
}

#endif /* HETACC_SECUREC_H */
