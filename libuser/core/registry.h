/* SPDX-License-Identifier: MIT */
/*
 * What the constructor and destructor that clang adds to each object call. The
 * parameters that hetacc has no use for come last, and are left out.
 */
#ifndef CORE_REGISTRY_H
#define CORE_REGISTRY_H

#include <stddef.h>

/* Where a card's code would be, hetcc puts PTX. */
struct fat_binary {
	int magic;
	int version;
	const char *ptx;
	const void *unused;
};

struct binary;

struct binary *__cudaRegisterFatBinary(const struct fat_binary *wrapper);
void __cudaRegisterFatBinaryEnd(struct binary *binary);
void __cudaUnregisterFatBinary(struct binary *binary);
void __cudaRegisterFunction(struct binary *binary, const void *stub,
			    const char *name);
void __cudaRegisterVar(struct binary *binary, void *shadow, const char *name);
void __cudaRegisterTexture(struct binary *binary, void *shadow,
			   const char *name);
void __cudaRegisterSurface(struct binary *binary, void *shadow,
			   const char *name);

#endif /* CORE_REGISTRY_H */
