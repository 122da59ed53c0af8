# SPDX-License-Identifier: MIT
# hetcc, the vendors' names for it, and the device's maths library.

HETCC_OBJS := $(call objects,tools/hetcc/*.c)
MATH_PARTS := $(patsubst %.c,$(B)/obj/%.bc,$(wildcard tools/hetcc/math/*.c))
LIBCLC ?= /usr/lib/clc/nvptx64--nvidiacl.bc
MATH_CC = $(CLANG) --target=nvptx64-nvidia-cuda -march=sm_80 \
	  --cuda-path=/nonexistent -Xclang -target-feature -Xclang +ptx78 \
	  -O2 -emit-llvm -c

all: hetcc
hetcc: $(B)/bin/hetcc $(B)/lib/hetacc/math.bc $(HEADERS)
.PHONY: hetcc

$(HETCC_OBJS): ALL_CFLAGS += -DHETCC_CLANG='"$(CLANG)"'

$(B)/bin/hetcc: $(HETCC_OBJS)
	@mkdir -p $(@D)
	@echo "  LD      $@"
	@$(CC) $(LDFLAGS) $^ -o $@

$(B)/obj/%.bc: %.c
	@mkdir -p $(@D)
	@echo "  CLANG   $<"
	@$(MATH_CC) -I. -fmath-errno -ffp-contract=off \
		-Wall -Wextra -Werror -MMD -MP $< -o $@

$(B)/lib/hetacc/math.bc: $(MATH_PARTS)
	@mkdir -p $(@D)
	@echo "  LINK    $@"
	@$(MATH_CC) -w $(^:%=-Xclang -mlink-bitcode-file -Xclang %) \
		-Xclang -mlink-builtin-bitcode -Xclang $(LIBCLC) \
		-x c /dev/null -o $@
