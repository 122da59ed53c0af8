// SPDX-License-Identifier: MIT
/* The gamma function. libclc's is exp(lgamma(x)), which loses ten bits. */
#include "wide.h"

#define STIRLING_FROM 12

/* Gamma of positive @x is the product of the result and *@factor. */
static double split_gamma(double x, double *factor)
{
	/* B(2k) / (2k (2k - 1)), for the Bernoulli numbers B */
	static const double series[] = {
		1.0 / 156,  -691.0 / 360360, 1.0 / 1188, -1.0 / 1680,
		1.0 / 1260, -1.0 / 360,	     1.0 / 12,
	};
	struct wide z = WIDE(x), rising = WIDE(1);
	double sum = 0;

	for (; z.high < STIRLING_FROM; z = wide_add(z, WIDE(1)))
		rising = wide_mul(rising, z);
	for (unsigned int i = 0; i < sizeof(series) / sizeof(*series); i++)
		sum = sum / (z.high * z.high) + series[i];
	sum = expm1(sum / z.high + z.low * log(z.high));
	*factor = pow(z.high, (z.high - 0.5) / 2);
	return fma(sum, 2.50662827463100050242, 2.50662827463100050242) *
	       (*factor * exp(-z.high)) / rising.high;
}

double tgamma(double x)
{
	double y = 1, factor;

	if (!(fabs(x) > 0x1p-60))
		return 1 / x;
	if (x > 172)
		return INFINITY;
	if (x == trunc(x) && x <= 23) { /* these factorials are exact */
		for (int k = 2; k < x; k++)
			y *= k;
		return x < 0 ? NAN : y;
	}
	if (x < -190)
		return copysign(0, sinpi(x));
	y = split_gamma(fabs(x), &factor);
	return x > 0 ? y * factor : -PI / (x * sinpi(x) * y) / factor;
}
