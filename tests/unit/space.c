// SPDX-License-Identifier: MIT
/* The address space: what may be mapped, and look-ups against a plain array. */
#include "rig.h"

#define BASE 0x100000000ull
#define STEP HETACC_MAP_ALIGN
#define PLACES 2048

static u8 memory[16 * STEP];

static void test_arguments(void)
{
	static const struct {
		struct hetacc_map args;
		int result;
	} cases[] = {
		{ { .address = BASE, .bytes = sizeof(memory) }, 0 },
		{ { .address = BASE, .bytes = sizeof(memory) + 1 }, -EINVAL },
		{ { .address = BASE, .bytes = sizeof(memory), .padding = 1 },
		  -EINVAL },
		{ { .address = BASE, .bytes = 1, .offset = sizeof(memory) },
		  -EINVAL },
		{ { .address = BASE, .padding = 1 }, -EINVAL },
		{ { .bytes = 1 }, -EINVAL },
		{ { .address = BASE + 1, .bytes = 1 }, -EINVAL },
		{ { .address = BASE + 1, .bytes = 1, .offset = 1 }, 0 },
		{ { .address = BASE, .bytes = 1, .flags = 2 }, -EOPNOTSUPP },
		{ { .address = -STEP, .bytes = STEP }, -EOVERFLOW },
		{ { .address = BASE, .bytes = -1, .padding = 2 }, -EOVERFLOW },
		{ { .address = BASE, .bytes = STEP, .offset = -STEP },
		  -EOVERFLOW },
		{ { .address = HETACC_WINDOWS_START - STEP, .bytes = STEP },
		  0 },
		{ { .address = HETACC_WINDOWS_START - STEP, .bytes = STEP + 1 },
		  -EINVAL },
		{ { .address = HETACC_WINDOWS_END - STEP, .bytes = 1 },
		  -EINVAL },
		{ { .address = HETACC_WINDOWS_END, .bytes = 1 }, 0 },
	};
	struct hetacc_mapping mapping;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct hetacc_map *args = &cases[i].args;

		fprintf(stderr, "case %zu\n", i);
		REQUIRE(hetacc_mapping_init(&mapping, args, memory,
					    sizeof(memory)) == cases[i].result);
		REQUIRE(cases[i].result ||
			mapping.host == memory + args->offset);
	}
}

/* Mapping i starts at step i, and lasts while its size is not 0. */
static struct hetacc_mapping mappings[PLACES];

static const struct hetacc_mapping *first_overlap(u64 address, u64 bytes)
{
	for (size_t i = 0; i < PLACES; i++)
		if (mappings[i].padded &&
		    mappings[i].address < address + bytes &&
		    mappings[i].address + mappings[i].padded > address)
			return &mappings[i];
	return NULL;
}

static void toggle(struct hetacc_space *space, size_t place)
{
	struct hetacc_mapping *mapping = &mappings[place];
	struct hetacc_map args = {
		.address = BASE + place * STEP,
		.bytes = 1 + random() % 3 * STEP,
		.padding = random() % 2 * (STEP - 1),
	};
	bool taken;

	REQUIRE(!hetacc_space_remove(space, args.address + 1));
	if (mapping->padded) {
		REQUIRE(hetacc_space_remove(space, args.address) == mapping);
		mapping->padded = 0;
		return;
	}
	REQUIRE(!hetacc_space_remove(space, args.address));
	taken = first_overlap(args.address, args.bytes + args.padding);
	REQUIRE(!hetacc_mapping_init(mapping, &args, memory, sizeof(memory)));
	/* 0 asks for every level. */
	REQUIRE(hetacc_space_insert(space, mapping,
				    place % 64 ? random() : 0) ==
		(taken ? -EEXIST : 0));
	if (taken)
		mapping->padded = 0;
}

static void test_against_array(void)
{
	struct hetacc_space space = { 0 };

	for (int round = 0; round < 20000; round++) {
		u64 edge = BASE + random() % PLACES * STEP;

		toggle(&space, random() % PLACES);
		for (u64 address = edge - 1; address <= edge + 1; address++)
			REQUIRE(hetacc_space_find(&space, address) ==
				first_overlap(address, 1));
	}
	REQUIRE(!hetacc_space_find(&space, 0) &&
		!hetacc_space_find(&space, -1));
}

int main(void)
{
	test_arguments();
	test_against_array();
	return 0;
}
