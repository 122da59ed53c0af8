// SPDX-License-Identifier: MIT
/*
 * Bessel functions, from their textbook series. Few programs use them, so they
 * trade speed for having no fitted tables: the power series are summed in wide
 * numbers, which survive the cancellation.
 */
#include "wide.h"

#define ASYMPTOTIC_FROM 20
#define ASYMPTOTIC_TERMS 36

enum kind {
	FIRST,
	SECOND,
	MODIFIED
};

/* log(x / 2) + Euler's constant */
static struct wide shifted_log(double x)
{
	const struct wide euler = { 0.5772156649015329,
				    -4.942915152430645e-18 };
	int exponent;
	double m = frexp(x, &exponent);
	struct wide s = wide_div(WIDE(m - 1), exact_sum(m, 1)), sum = WIDE(0);

	for (int k = 63; k > 0; k -= 2)
		sum = wide_add(wide_mul(sum, wide_mul(s, s)),
			       wide_div(WIDE(2), WIDE(k)));
	return wide_add(wide_add(wide_mul(sum, s), euler),
			wide_mul(WIDE_LN2, WIDE(exponent - 1)));
}

static double power_series(enum kind kind, int order, double x)
{
	struct wide term = WIDE(order ? x / 2 : 1), sum = WIDE(0);
	struct wide ratio =
		wide_mul(WIDE(x / 2), WIDE(kind == MODIFIED ? x / 2 : -x / 2));
	/* The second kind weighs term k by that less (H(k) + H(k + order)) / 2. */
	struct wide weight =
		kind == SECOND ? wide_add(shifted_log(x), WIDE(-0.5 * order)) :
				 WIDE(1);

	for (int k = 1; k < 2 * x + 16; k++) {
		double divisor = k * (k + order);

		sum = wide_add(sum, wide_mul(term, weight));
		term = wide_div(wide_mul(term, ratio), WIDE(divisor));
		if (kind == SECOND)
			weight = wide_add(weight,
					  wide_div(WIDE(-k - 0.5 * order),
						   WIDE(divisor)));
	}
	if (kind == SECOND && order)
		sum = wide_add(sum, wide_div(WIDE(-1), WIDE(x)));
	return kind == SECOND ? sum.high * (2 / PI) : sum.high;
}

/* Hankel's expansions */
static double asymptotic_series(enum kind kind, int order, double x)
{
	double term = 1, even = 0, odd = 0, s, c;

	for (int k = 1; k < ASYMPTOTIC_TERMS; k++) {
		term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
		if (k % 2)
			odd += term;
		else
			even += kind == MODIFIED ? term : (term = -term);
	}
	if (kind == MODIFIED)
		return exp(x / 2) * ((1 + (even - odd)) / sqrt(2 * PI * x)) *
		       exp(x / 2);
	/* The sine and cosine of x - pi/4 - order pi/2, times root 2 */
	s = order ? -sin(x) - cos(x) : sin(x) - cos(x);
	c = order ? sin(x) - cos(x) : sin(x) + cos(x);
	return (kind == FIRST ? (1 + even) * c - odd * s :
				(1 + even) * s + odd * c) /
	       (sqrt(PI) * sqrt(x));
}

/* For orders 0 and 1 */
static __attribute__((noinline)) double bessel(enum kind kind, int order,
					       double x)
{
	double size = fabs(x), y;

	if (__builtin_isnan(x) || (kind == SECOND && x < 0))
		return NAN;
	if (kind == SECOND && (x == 0 || (order && x < 0x1p-60)))
		return -2 / PI / size;
	if (size == INFINITY || (kind == MODIFIED && size > 720))
		y = kind == MODIFIED ? INFINITY : 0;
	else if (size < ASYMPTOTIC_FROM)
		y = power_series(kind, order, size);
	else
		y = asymptotic_series(kind, order, size);
	return order && __builtin_signbit(x) ? -y : y;
}

static double recur_upward(enum kind kind, int order, double x)
{
	double below = bessel(kind, 0, x), y = bessel(kind, 1, x);

	for (int k = 1; k < order && fabs(y) < INFINITY; k++) {
		double above = 2.0 * k / x * y - below;

		below = y;
		y = above;
	}
	return order ? y : below;
}

double yn(int order, double x)
{
	return order < 0 ? NAN : recur_upward(SECOND, order, x);
}

/* Past x, only the downward recurrence is stable; it gives J(k) / J(k - 1). */
double jn(int order, double x)
{
	double ratio = 0, product = 1;
	long k;

	if (order < 0)
		return NAN;
	if (order < 2 || !(fabs(x) < order))
		return recur_upward(FIRST, order, x);
	for (k = order + 24 + (long)(6 * sqrt(order)); k > (long)fabs(x); k--) {
		ratio = x / (2.0 * (double)k - x * ratio);
		if (k <= order)
			product *= ratio;
	}
	return product * recur_upward(FIRST, (int)k, x);
}

/* clang-format off */
#define BESSEL(name, kind, order) \
	RETURNS(double, name, (double x), bessel(kind, order, x)) \
	RETURNS(float, name##f, (float x), (float)name(x))
BESSEL(j0, FIRST, 0) BESSEL(y0, SECOND, 0) BESSEL(cyl_bessel_i0, MODIFIED, 0)
BESSEL(j1, FIRST, 1) BESSEL(y1, SECOND, 1) BESSEL(cyl_bessel_i1, MODIFIED, 1)
RETURNS(float, jnf, (int order, float x), (float)jn(order, x))
RETURNS(float, ynf, (int order, float x), (float)yn(order, x))
	/* clang-format on */
