/* SPDX-License-Identifier: MIT */
/* Shorthand that lets a family of intrinsics be a table of one-line rows. */
#ifndef HETACC_CUDA_DEFINE_H
#define HETACC_CUDA_DEFINE_H

#include "host_defines.h"

/* A device function whose body is one expression. */
#define HETACC_RETURNS(T, name, params, ...) \
	HETACC_DEVICE T name params          \
	{                                    \
		return __VA_ARGS__;          \
	}

/* The same for host and device. */
#define HETACC_BOTH_RETURN(T, name, params, ...) \
	HETACC_HOST_DEVICE T name params         \
	{                                        \
		return __VA_ARGS__;              \
	}

/*
 * Older programs define for themselves what their cards lacked. A function of
 * theirs wins over a template, and so does not clash with one of ours.
 */
#define HETACC_REPLACEABLE template <class = void>

/* A device function that is one PTX instruction; @out is T's constraint. */
#define HETACC_PTX(T, name, params, text, out, ...)          \
	HETACC_DEVICE T name params                          \
	{                                                    \
		T __result;                                  \
		asm(text ";" : out(__result) : __VA_ARGS__); \
		return __result;                             \
	}

#endif /* HETACC_CUDA_DEFINE_H */
