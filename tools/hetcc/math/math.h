/* SPDX-License-Identifier: MIT */
/* What the files of the device's maths library share. */
#ifndef HETCC_MATH_H
#define HETCC_MATH_H

/* Short enough to be cheaper than a call, even in unoptimised code. */
#define HOT __attribute__((always_inline))

#endif /* HETCC_MATH_H */
