/* SPDX-License-Identifier: MIT */
/* The MLU cards that a program can be built for, and how tasks map to blocks. */
#ifndef HETACC_BANG_CARDS_H
#define HETACC_BANG_CARDS_H

/* X(__BANG_ARCH__, name, NRAM KB, WRAM KB, SRAM KB, clusters) */
/* clang-format off */
#define HETACC_BANG_CARDS(X) \
X(220, "MLU220", 512,  512, 2048,  1) \
X(270, "MLU270", 512, 1024, 2048,  4) \
X(290, "MLU290", 512,  512, 2048, 16) \
X(372, "MLU370", 768, 1024, 4096,  8) \
X(592, "MLU590", 512,  512, 2048, 12)
/* clang-format on */

#define HETACC_BANG_DEFAULT_ARCH 372

/*
 * A core is a block of one thread. In a UNION launch each cluster is five
 * blocks along x: the memory core, and then the four that run tasks.
 */
#define HETACC_BANG_CORES 4
#define HETACC_BANG_CLUSTER_BLOCKS 5
#define HETACC_BANG_MEMORY_CORE 0x80 /* its coreId */

/* The abi_tags by which the PTX tells on-chip variables apart. */
#define HETACC_BANG_TAG_NRAM "hetacc_nram"
#define HETACC_BANG_TAG_WRAM "hetacc_wram"
#define HETACC_BANG_TAG_LDRAM "hetacc_ldram"
#define HETACC_BANG_TAG_SRAM "hetacc_cluster"

/* Filters are padded to a multiple of this many output channels. */
#define HETACC_BANG_FILTER_ROWS 64

#endif /* HETACC_BANG_CARDS_H */
