# SPDX-License-Identifier: MIT
# The hetacc command.

all: $(B)/bin/hetacc

$(B)/obj/tools/hetacc/main.o: ALL_CFLAGS += -DHETACC_VERSION='"$(VERSION)"'

$(B)/bin/hetacc: $(call objects,tools/hetacc/*.c) $(B)/lib/libhetacc.so
	$(call step,LD,$@) $(CC) $(LDFLAGS) $(filter %.o,$^) -o $@ \
		-L$(B)/lib -Wl,-rpath,'$$ORIGIN/../lib' -lhetacc
