# SPDX-License-Identifier: MIT
# The generator of random kernels, and the program that launches them.

RANDOM_TOOLS := $(B)/tests/random/generate $(B)/tests/random/launch

$(RANDOM_TOOLS): $(B)/%: $(B)/obj/%.o $(B)/obj/internal.a
	$(call step,LD,$@) $(CC) $(LDFLAGS) $^ -o $@ $(LIBS)

test-programs: $(RANDOM_TOOLS)
