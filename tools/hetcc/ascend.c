// SPDX-License-Identifier: MIT
/* Ascend C: its rewriting rules, and ccec's options. */
#include "tools/hetcc/language.h"

/* Whether the specifiers around @at, before the parameters, make a kernel. */
static bool declares_kernel(const struct tokens *source, size_t at)
{
	for (size_t i = tokens_statement_start(source, at); i < source->count;
	     i++) {
		if (token_is(source, i, "__global__"))
			return true;
		if (token_is(source, i, "__attribute__")) {
			if (token_is(source, i + 3, "global"))
				return true;
			i = tokens_closer(source, i + 1);
		} else if (i > at && is_one_of(source->items[i].text,
					       STRINGS("(", ";", "{"))) {
			break;
		}
	}
	return false;
}

/* Kernels are __aicore__ too, but clang refuses __global__ __device__. */
static void rewrite(struct tokens *source)
{
	for (size_t at = 0; at < source->count; at++) {
		if (token_is(source, at, "__aicore__"))
			source->items[at].text =
				declares_kernel(source, at) ?
					"" :
					"__attribute__((device))";
	}
}

/* clang-format off */
static const struct option_row ccec_options[] = {
	{ "--cce-build-static-lib",	FLAG,	set_goal, "-lib" },
	{ "--cce-aicore-arch --cce-soc-version --cce-soc-core-type --npu-arch "
	  "-mllvm",			VALUE,	NULL, NULL },
	{ "--cce-auto-sync --cce-fatobj-link",
					FLAG,	NULL, NULL },
	{ NULL },
};
/* clang-format on */

const struct language ascend_language = {
	.names = STRINGS("ascendc", "asc", "cce"),
	.extensions = STRINGS(".asc", ".cce"),
	.programs = STRINGS("ccec", "bisheng"),
	.version = "ccec look-alike\n",
	.options = ccec_options,
	.prelude = "ascend/hetacc_ascend_prelude.h",
	.rewrite = rewrite,
};
