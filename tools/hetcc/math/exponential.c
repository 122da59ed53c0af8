// SPDX-License-Identifier: MIT
/*
 * Exponentials, logarithms and what is made of them, for doubles. They use
 * Taylor series and no tables: the engine does a multiplication for a whole wave
 * sooner than it looks up a different entry for each lane.
 */
#include "wide.h"

#define WIDE_LN10 ((struct wide){ 2.302585092994046, -2.1707562233822494e-16 })
#define WIDE_LOG2_E ((struct wide){ LOG2_E, 2.0355273740931033e-17 })
#define WIDE_LOG10_E \
	((struct wide){ 0.4342944819032518, 1.098319650216765e-17 })

/* e to the @x, divided by 2 to the *@twos. Beyond 800, @x counts as 800. */
static inline HOT struct wide exp_parts(struct wide x, int *twos)
{
	double high = fabs(x.high) > 800 ? copysign(800, x.high) : x.high;
	double n = rint(high * LOG2_E), r = fma(-n, WIDE_LN2.high, high);
	double low = fma(-n, WIDE_LN2.low, high == x.high ? x.low : 0);
	double factorial = 87178291200, sum = 1 / factorial, one = 1 + r;

#pragma unroll
	for (int k = 14; k > 2; k--)
		sum = fma(sum, r, 1 / (factorial /= k));
	sum *= r * r;
	*twos = __nvvm_d2i_rz(n);
	return (struct wide){ one, fma(low, one + sum, sum) + (1 - one + r) };
}

static inline HOT double scaled(struct wide x, int twos)
{
	return (x.high + x.low) * power_of_two(twos >> 1) *
	       power_of_two(twos - (twos >> 1));
}

static inline HOT double exp_of(struct wide x)
{
	int twos;
	struct wide y = exp_parts(x, &twos);

	return scaled(y, twos);
}

/* A product whose high part is right even if it is not finite. */
static inline HOT struct wide times(double a, struct wide b)
{
	double high = rounded_product(a, b.high);

	return (struct wide){ high, fma(a, b.low, fma(a, b.high, -high)) };
}

RETURNS(double, exp, (double x), exp_of(WIDE(x)))
RETURNS(double, exp2, (double x), exp_of(times(x, WIDE_LN2)))
RETURNS(double, exp10, (double x), exp_of(times(x, WIDE_LN10)))

/* For @x of moderate size */
static struct wide wide_exp(double x)
{
	int twos;
	struct wide y = exp_parts(WIDE(x), &twos);

	return exact_sum(y.high * power_of_two(twos),
			 y.low * power_of_two(twos));
}

double expm1(double x)
{
	if (!(fabs(x) < 40))
		return exp(x) - 1;
	return fabs(x) < 0x1p-54 ? x : wide_add(wide_exp(x), WIDE(-1)).high;
}

/* (e to the @x, plus @sign times its reciprocal) / 2, for positive @x */
static double hyperbolic(double x, double sign)
{
	struct wide y;
	int twos;

	if (x < 40) {
		y = wide_exp(x);
		return wide_add(y, wide_div(WIDE(sign), y)).high / 2;
	}
	y = exp_parts(WIDE(x), &twos);
	return scaled(y, twos - 1);
}

RETURNS(double, cosh, (double x), hyperbolic(fabs(x), 1))
RETURNS(double, sinh, (double x),
	fabs(x) < 0x1p-27 ? x : copysign(hyperbolic(fabs(x), -1), x))

double tanh(double x)
{
	struct wide y = wide_exp(2 * fmin(fabs(x), 20));

	y = wide_div(wide_add(y, WIDE(-1)), wide_add(y, WIDE(1)));
	return fabs(x) > 0x1p-27 ? copysign(y.high, x) : x;
}

/* log(@x), to 57 bits or if @precise to 64, as twice the series of atanh. */
static inline HOT struct wide log_of(double x, _Bool precise)
{
	const struct wide two_thirds = { 2.0 / 3, 3.700743415417188e-17 };
	_Bool subnormal = x < 0x1p-1022;
	int twos;
	double m = near_one(subnormal ? x * 0x1p54 : x, &twos), f = m - 1;
	double s = f / (m + 1), z = s * s, sum = 2.0 / 25;
	double s_low = fma(-s, f, fma(-2, s, f)) / (m + 1);
	struct wide rest, y = times(twos - 54 * subnormal, WIDE_LN2), head;

#pragma unroll
	for (int k = 23; k > 3; k -= 2)
		sum = fma(sum, z, 2.0 / k);
	head = exact_sum(y.high, 2 * s);
	head.low += fma(2 * s_low, 1 + z, y.low);
	if (precise) {
		rest = wide_mul(times(s, times(s, WIDE(s))),
				wide_add(two_thirds, WIDE(sum * z)));
		y = wide_add(head, rest);
	} else {
		y = (struct wide){ head.high,
				   fma(s * z, fma(sum, z, 2.0 / 3), head.low) };
	}
	return y;
}

/* @y is the logarithm of @x, unless that is not positive and finite. */
static inline HOT double if_regular(double x, struct wide y)
{
	return x > 0 && x < INFINITY ? y.high + y.low :
	       x == 0		     ? -INFINITY :
	       x > 0		     ? x :
				       NAN;
}

static inline HOT double log_times(double x, struct wide factor)
{
	struct wide y = log_of(x, 0);

	return if_regular(x, wide_mul(exact_sum(y.high, y.low), factor));
}

RETURNS(double, log, (double x), if_regular(x, log_of(x, 0)))
RETURNS(double, log2, (double x), log_times(x, WIDE_LOG2_E))
RETURNS(double, log10, (double x), log_times(x, WIDE_LOG10_E))

double log1p(double x)
{
	struct wide sum = exact_sum(1, x), y = log_of(sum.high, 0);

	y.low += sum.low / sum.high;
	return x == 0 ? x : if_regular(sum.high, y);
}

double acosh(double x)
{
	if (x > 0x1p27)
		return log(x) + WIDE_LN2.high;
	return x < 1 ? NAN : log1p(x - 1 + sqrt(fma(x, x, -1)));
}

double asinh(double x)
{
	double a = fabs(x);

	if (a > 0x1p27)
		return copysign(acosh(a), x);
	return copysign(log1p(fma(a, a / (1 + sqrt(fma(a, a, 1))), a)), x);
}

double atanh(double x)
{
	double a = fabs(x), twice = 2 * a;

	return copysign(log1p(a < 0.5 ? fma(twice, a / (1 - a), twice) :
					twice / (1 - a)) /
				2,
			x);
}

static double general_pow(double x, double y)
{
	double size = fabs(x);
	struct wide logarithm = log_of(size, 1);

	logarithm.high = if_regular(size, logarithm);
	return signed_power(x, y, exp_of(times(y, logarithm)));
}

/* Most powers in programs are squares, and then the test folds away. */
HOT double pow(double x, double y)
{
	return y == 2 ? x * x : general_pow(x, y);
}
