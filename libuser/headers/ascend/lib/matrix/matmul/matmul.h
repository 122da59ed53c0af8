/* SPDX-License-Identifier: MIT */
/* The older name of the Matmul object's header. */
#include "../../matmul_intf.h"
