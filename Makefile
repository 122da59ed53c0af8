# SPDX-License-Identifier: MIT
# Builds everything into $(B), which has the layout of an installed tree.

-include config.mk
include kernels/sources.mk

B := build
CLANG ?= clang-19
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror -Wmissing-prototypes -Wstrict-prototypes
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -fPIC -pthread -I. $(WARNINGS) $(CFLAGS)
LIBS := -pthread -ldrm -lstdc++ -lm

all:

objects = $(patsubst %.c,$(B)/obj/%.o,$(wildcard $(1)))

LIB_OBJS := $(call objects,kernels/*.c libuser/*/*.c)
HEADERS := $(patsubst libuser/headers/%,$(B)/include/%, \
	     $(shell find libuser/headers -type f 2>/dev/null)) \
	   $(patsubst uapi/%,$(B)/include/hetacc/%,$(wildcard uapi/*.h))

include $(wildcard libuser/*/build.mk tools/*/build.mk tests/*/build.mk)

all: $(B)/lib/libhetacc.so $(HEADERS)

$(B)/obj/kernels/%.o: ALL_CFLAGS += -fno-strict-aliasing -fvisibility=hidden
$(B)/obj/%_portable.o: ALL_CFLAGS += $(hetacc-simd-flags) $(hetacc-portable-flags)
$(B)/obj/%_avx2.o: ALL_CFLAGS += $(hetacc-simd-flags) $(hetacc-avx2-flags)
$(B)/obj/%_avx512.o: ALL_CFLAGS += $(hetacc-simd-flags) $(hetacc-avx512-flags)

$(B)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CC      $<"
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(B)/lib/libhetacc.a: $(LIB_OBJS)
	@mkdir -p $(@D)
	@echo "  AR      $@"
	@rm -f $@ && $(AR) rcs $@ $^

$(B)/lib/libhetacc.so: $(LIB_OBJS)
	@mkdir -p $(@D)
	@echo "  LD      $@"
	@$(CC) -shared $(LDFLAGS) $^ -o $@ $(LIBS)

$(B)/include/hetacc/%.h: uapi/%.h
	@install -D -m 644 $< $@

$(B)/include/%: libuser/headers/%
	@install -D -m 644 $< $@

clean:
	rm -rf $(B)

-include $(shell find $(B)/obj -name '*.d' 2>/dev/null)

.PHONY: all clean
