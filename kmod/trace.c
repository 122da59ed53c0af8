// SPDX-License-Identifier: GPL-2.0
/* The one file that turns the declarations in trace.h into tracepoints. */
#ifndef __CHECKER__
#define CREATE_TRACE_POINTS
#include "trace.h"
#endif
