/* SPDX-License-Identifier: MIT */
/*
 * Atomics. Each is atomic for the whole system, so the _block and _system forms
 * are the same operations.
 */
#ifndef __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#ifdef __CUDA__

#include "hetacc_cuda_define.h"

#define HETACC_ATOMIC_SCOPES(T, name, params, result) \
	HETACC_REPLACEABLE                            \
	HETACC_DEVICE T name params                   \
	{                                             \
		return result;                        \
	}                                             \
	HETACC_DEVICE T name##_block params           \
	{                                             \
		return result;                        \
	}                                             \
	HETACC_DEVICE T name##_system params          \
	{                                             \
		return result;                        \
	}

/* The builtin works on the type Raw, which has the size of T. */
#define HETACC_ATOMIC(name, builtin, T, Raw)             \
	HETACC_ATOMIC_SCOPES(T, name, (T * at, T value), \
			     __nvvm_atom_##builtin((Raw *)at, value))
#define HETACC_ATOMIC_INTEGERS(name, op)                   \
	HETACC_ATOMIC(name, op##_gen_i, int, int)          \
	HETACC_ATOMIC(name, op##_gen_i, unsigned int, int) \
	HETACC_ATOMIC(name, op##_gen_ll, unsigned long long, long long)
#define HETACC_ATOMIC_ORDERED(name, op)                              \
	HETACC_ATOMIC(name, op##_gen_i, int, int)                    \
	HETACC_ATOMIC(name, op##_gen_ui, unsigned int, unsigned int) \
	HETACC_ATOMIC(name, op##_gen_ll, long long, long long)       \
	HETACC_ATOMIC(name, op##_gen_ull, unsigned long long,        \
		      unsigned long long)
#define HETACC_ATOMIC_CAS(T, result)                                      \
	HETACC_ATOMIC_SCOPES(T, atomicCAS, (T * at, T expected, T value), \
			     result)

HETACC_ATOMIC_INTEGERS(atomicAdd, add)
HETACC_ATOMIC_INTEGERS(atomicExch, xchg)
HETACC_ATOMIC_INTEGERS(atomicAnd, and)
HETACC_ATOMIC_INTEGERS(atomicOr, or)
HETACC_ATOMIC_INTEGERS(atomicXor, xor)
HETACC_ATOMIC_ORDERED(atomicMin, min)
HETACC_ATOMIC_ORDERED(atomicMax, max)
HETACC_ATOMIC(atomicAnd, and_gen_ll, long long, long long)
HETACC_ATOMIC(atomicOr, or_gen_ll, long long, long long)
HETACC_ATOMIC(atomicXor, xor_gen_ll, long long, long long)
HETACC_ATOMIC(atomicSub, sub_gen_i, int, int)
HETACC_ATOMIC(atomicSub, sub_gen_i, unsigned int, int)
HETACC_ATOMIC(atomicInc, inc_gen_ui, unsigned int, unsigned int)
HETACC_ATOMIC(atomicDec, dec_gen_ui, unsigned int, unsigned int)
HETACC_ATOMIC(atomicAdd, add_gen_f, float, float)
HETACC_ATOMIC(atomicAdd, add_gen_d, double, double)
HETACC_ATOMIC_SCOPES(
	float, atomicExch, (float *at, float value),
	__builtin_bit_cast(float, atomicExch((int *)at,
					     __builtin_bit_cast(int, value))))

HETACC_DEVICE unsigned short __hetacc_cas16(unsigned short *at,
					    unsigned short expected,
					    unsigned short value)
{
	asm volatile("atom.cas.b16 %0, [%1], %2, %0;"
		     : "+h"(value)
		     : "l"(at), "h"(expected)
		     : "memory");
	return value;
}

HETACC_ATOMIC_CAS(unsigned short, __hetacc_cas16(at, expected, value))
HETACC_ATOMIC_CAS(int, __nvvm_atom_cas_gen_i(at, expected, value))
HETACC_ATOMIC_CAS(unsigned int,
		  __nvvm_atom_cas_gen_i((int *)at, expected, value))
HETACC_ATOMIC_CAS(unsigned long long,
		  __nvvm_atom_cas_gen_ll((long long *)at, expected, value))

#undef HETACC_ATOMIC_CAS
#undef HETACC_ATOMIC_ORDERED
#undef HETACC_ATOMIC_INTEGERS
#undef HETACC_ATOMIC
#undef HETACC_ATOMIC_SCOPES

#endif /* __CUDA__ */
#endif /* __DEVICE_ATOMIC_FUNCTIONS_H__ */
