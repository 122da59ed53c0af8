# SPDX-License-Identifier: MIT

all: $(B)/bin/npu-smi

$(B)/bin/npu-smi: $(call objects,tools/npu-smi/*.c) $(B)/lib/libhetacc.so
	$(call step,LD,$@) $(CC) $(LDFLAGS) $^ -Wl,-rpath,'$$ORIGIN/../lib' -o $@
