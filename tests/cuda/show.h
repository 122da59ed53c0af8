/* SPDX-License-Identifier: MIT */
/* For tests whose expected output was recorded on a card: an H200, CUDA 13.0. */
#ifndef TESTS_CUDA_SHOW_H
#define TESTS_CUDA_SHOW_H

#include "check.h"

#define H2D cudaMemcpyHostToDevice
#define D2H cudaMemcpyDeviceToHost
#define D2D cudaMemcpyDeviceToDevice

/* Prints a call and its error, then clears the error. */
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)

/* Prints an expression and its value. */
#define VALUE(...) value(#__VA_ARGS__, (long long)(__VA_ARGS__))

/* Without its spaces, the text is the same however the source is laid out. */
static inline void print_tight(const char *text)
{
	for (; *text; text++)
		if (*text != ' ')
			putchar(*text);
}

static inline void show(const char *text, cudaError_t err)
{
	print_tight(text);
	printf(" -> %s\n", cudaGetErrorName(err));
	fflush(stdout);
	cudaGetLastError();
}

static inline void value(const char *text, long long number)
{
	print_tight(text);
	printf(" = %lld\n", number);
	fflush(stdout);
}

template <class T>
T peek(const T *pointer)
{
	T result;

	CHECK(cudaMemcpy(&result, pointer, sizeof(T), cudaMemcpyDefault));
	return result;
}

#endif
