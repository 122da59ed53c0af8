/* SPDX-License-Identifier: MIT */
/* The matrix that the kernel has room for. */
#ifndef SHAPE_H
#define SHAPE_H

#define ROWS 4
#define COLUMNS 64

#endif /* SHAPE_H */
