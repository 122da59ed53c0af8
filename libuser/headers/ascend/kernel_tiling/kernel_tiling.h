/* SPDX-License-Identifier: MIT */
/* How a matrix product is divided, as the host hands it to a kernel. */
#ifndef HETACC_KERNEL_TILING_H
#define HETACC_KERNEL_TILING_H

#include <stdint.h>

/* Those from depthA1 on tune a card's buffers, and change no result. */
/* clang-format off */
#define HETACC_CUBE_TILING_FIELDS(X) \
	X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) \
	X(singleCoreM) X(singleCoreN) X(singleCoreK) \
	X(baseM) X(baseN) X(baseK) X(isBias) \
	X(iterateOrder) /* 0: the tiles' M index moves fastest; 1: their N index */ \
	X(depthA1) X(depthB1) X(stepM) X(stepN) X(stepKa) X(stepKb) \
	X(dbL0A) X(dbL0B) X(dbL0C) X(transLength) \
	X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize)
/* clang-format on */

/* Programs copy exactly 48 words. */
struct TCubeTiling {
#define HETACC_CUBE_TILING_FIELD(name) int32_t name;
	HETACC_CUBE_TILING_FIELDS(HETACC_CUBE_TILING_FIELD)
#undef HETACC_CUBE_TILING_FIELD
	int32_t reserved[21];
};

static_assert(sizeof(TCubeTiling) == 48 * sizeof(int32_t), "");

namespace AscendC
{
namespace tiling
{
using ::TCubeTiling;
}
} // namespace AscendC

#endif /* HETACC_KERNEL_TILING_H */
