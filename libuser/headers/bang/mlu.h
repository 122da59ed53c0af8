/* SPDX-License-Identifier: MIT */
/* A name that programs include. hetcc has given them the language already. */
#ifndef HETACC_MLU_H
#define HETACC_MLU_H

#include "cnrt.h"

#endif /* HETACC_MLU_H */
