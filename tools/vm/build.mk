# SPDX-License-Identifier: MIT
# The guest runner. Its scripts build the module from this checkout, so that an
# edit to the driver is in the next guest; the tree therefore links to them.

all: $(B)/libexec/hetacc/agent $(B)/libexec/hetacc/boot

$(B)/libexec/hetacc/agent: $(call objects,tools/vm/*.c)
	$(call step,LD,$@) $(CC) -static -s $^ -o $@

$(B)/libexec/hetacc/boot: tools/vm/boot
	$(call step,LN,$@) ln -sfr $< $@
