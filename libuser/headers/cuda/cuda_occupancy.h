/* SPDX-License-Identifier: MIT */
/*
 * Thrust includes this, but asks about occupancy only through the runtime. The
 * stand-alone cudaOcc calculator models real cards, and is not provided.
 */
#include "cuda_runtime.h"
