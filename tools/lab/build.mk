# SPDX-License-Identifier: MIT
# The course. Its skeletons are cut from this checkout, so the tree links here.

all: $(B)/libexec/hetacc/lab

$(B)/libexec/hetacc/lab: tools/lab/lab
	$(call step,LN,$@) ln -sfr $< $@

test-exercises:
	@tools/deps build test
	@$(MAKE) $(PARALLEL) all
	@PATH="$$PWD/$(B)/bin:$$PATH" tests/exercises/all $(N)

.PHONY: test-exercises
