/* SPDX-License-Identifier: MIT */
/* NVTX, under its newer name. */
#include "../nvToolsExt.h"
