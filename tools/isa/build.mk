# SPDX-License-Identifier: MIT
# `make docs` brings the tables of docs/isa.md up to date with uapi/.

test-programs: $(B)/tests/isa-tables

$(B)/tests/isa-tables: $(call objects,tools/isa/*.c)
	$(call step,LD,$@) $(CC) $(LDFLAGS) $^ -o $@

docs: $(B)/tests/isa-tables
	$< <docs/isa.md >$(B)/isa.md && cp $(B)/isa.md docs/isa.md

.PHONY: docs
