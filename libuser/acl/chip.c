// SPDX-License-Identifier: MIT
/*
 * Which chip the devices stand for: the one that the program's kernels were
 * built for, unless SOC_VERSION names another that could run them.
 */
#include <stdlib.h>
#include <strings.h>

#include "libuser/acl/runtime.h"

#define CHIP_NAME(name, ...) " " #name
#define CHIP_COUNT (sizeof(chips) / sizeof(chips[0]))

static const struct hetacc_ascend_chip chips[] = { HETACC_ASCEND_CHIPS(
	HETACC_ASCEND_CHIP_ROW) };

static _Atomic int program_chip = -1;

static const struct hetacc_ascend_chip *find(const char *name)
{
	for (size_t i = 0; i < CHIP_COUNT; i++)
		if (!strcasecmp(name, chips[i].name))
			return &chips[i];
	return NULL;
}

const struct hetacc_ascend_chip *ascend_chip_for(unsigned int built_for)
{
	const char *name = getenv("SOC_VERSION");
	const struct hetacc_ascend_chip *named = name ? find(name) : NULL;

	if (built_for >= CHIP_COUNT)
		return NULL;
	if (named && named->arch == chips[built_for].arch)
		return named;
	return &chips[built_for];
}

void __hetacc_acl_built_for(unsigned int chip)
{
	if (chip < CHIP_COUNT)
		program_chip = (int)chip;
}

const struct hetacc_ascend_chip *__hetacc_acl_chip(const char *name)
{
	const struct hetacc_ascend_chip *chip;

	if (!name && program_chip >= 0)
		return ascend_chip_for(program_chip);
	if (!name)
		name = getenv("SOC_VERSION");
	chip = name && *name ? find(name) : &chips[0];
	if (!chip)
		ascend_error("SOC_VERSION", ACL_ERROR_INVALID_DEVICE,
			     "%s is not among%s", name,
			     HETACC_ASCEND_CHIPS(CHIP_NAME));
	return chip;
}

const char *aclrtGetSocName(void)
{
	const struct hetacc_ascend_chip *chip = __hetacc_acl_chip(NULL);

	return chip ? chip->name : NULL;
}
