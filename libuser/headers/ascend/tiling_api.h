/* SPDX-License-Identifier: MIT */
/* Some projects leave the folder out of the tiling header's name. */
#include "tiling/tiling_api.h"
