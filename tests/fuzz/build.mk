# SPDX-License-Identifier: MIT
# The fuzzers: each tests/fuzz/NAME.c, in a tree of its own that clang builds with
# the sanitizers.

FUZZERS := $(patsubst tests/fuzz/%.c,$(B)/fuzzers/%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 900
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined \
	      -fno-sanitize-recover=all

$(FUZZERS): $(B)/fuzzers/%: $(B)/obj/tests/fuzz/%.o \
		$(call objects,tests/fuzz/lib/*.c) $(B)/lib/libfuzzed.a
	$(call step,LD,$@) $(CLANG) $(CFLAGS) -fsanitize=fuzzer $^ -o $@ $(LIBS)

$(B)/lib/libfuzzed.a: $(call objects,kernels/*.c libuser/translate/*.c)
	$(call step,AR,$@) rm -f $@ && $(AR) rcs $@ $^

fuzz-targets: $(FUZZERS)

fuzzers:
	@$(MAKE) B=$(B)/fuzz CC=$(CLANG) WARNINGS= \
		CFLAGS='$(FUZZ_FLAGS)' fuzz-targets

test-programs: fuzzers

fuzz:
	@tools/deps build fuzz
	@$(MAKE) $(PARALLEL) fuzzers
	@for name in $(or $(T),$(notdir $(FUZZERS))); do \
		B=$(B) tests/fuzz/run $$name $(B)/fuzz/corpus/$$name \
			-max_total_time=$(FUZZ_SECONDS) || exit; \
	done

.PHONY: fuzz fuzz-targets fuzzers
