/* SPDX-License-Identifier: MIT */
/* Numbers of about 106 bits, each the unevaluated sum of two doubles. */
#ifndef HETCC_MATH_WIDE_H
#define HETCC_MATH_WIDE_H

#include "math.h"

struct wide {
	double high, low;
};

#define WIDE(x) ((struct wide){ (x), 0 })
#define WIDE_LN2 ((struct wide){ 0.6931471805599453, 2.3190468138462996e-17 })

/* The device pass fuses any other product with a sum, and so skips a rounding. */
static inline double rounded_product(double a, double b)
{
	asm("mul.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
	return a;
}

static inline struct wide exact_sum(double a, double b)
{
	double sum = a + b, from_b = sum - a;

	return (struct wide){ sum, (a - (sum - from_b)) + (b - from_b) };
}

static inline struct wide wide_add(struct wide a, struct wide b)
{
	struct wide sum = exact_sum(a.high, b.high);

	return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static inline struct wide wide_mul(struct wide a, struct wide b)
{
	double product = rounded_product(a.high, b.high);

	return exact_sum(product, fma(a.high, b.high, -product) +
					  fma(a.high, b.low, a.low * b.high));
}

static inline struct wide wide_div(struct wide a, struct wide b)
{
	double quotient = a.high / b.high;
	struct wide rest = wide_add(a, wide_mul(b, WIDE(-quotient)));

	return exact_sum(quotient, rest.high / b.high);
}

static inline struct wide wide_neg(struct wide a)
{
	return (struct wide){ -a.high, -a.low };
}

#endif /* HETCC_MATH_WIDE_H */
