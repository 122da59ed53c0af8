/* SPDX-License-Identifier: MIT */
/* A name that programs include. hetcc has given them the language already. */
#ifndef HETACC_BANG_DEVICE_FUNCTIONS_H
#define HETACC_BANG_DEVICE_FUNCTIONS_H

#include "cnrt.h"

#endif /* HETACC_BANG_DEVICE_FUNCTIONS_H */
