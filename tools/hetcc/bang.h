/* SPDX-License-Identifier: MIT */
/* What the two files for BANG C share. */
#ifndef HETCC_BANG_H
#define HETCC_BANG_H

#include "tools/hetcc/language.h"

/* The abi_tags by which the PTX tells on-chip variables apart. */
#define TAG_NRAM "hetacc_nram"
#define TAG_WRAM "hetacc_wram"
#define TAG_LDRAM "hetacc_ldram"
#define TAG_SRAM "hetacc_cluster"

void bang_rewrite(struct tokens *source);

#endif /* HETCC_BANG_H */
