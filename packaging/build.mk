# SPDX-License-Identifier: MIT
# What lets other builds find the library, the manual, and installing.

PREFIX ?= /usr/local
CMAKE_PACKAGE := $(B)/lib/cmake/hetacc
MANUAL := $(addprefix $(B)/share/man/,man1/hetacc.1 man1/hetcc.1 \
	    man3/libhetacc.3 man4/hetacc.4)

all: $(B)/lib/pkgconfig/hetacc.pc $(MANUAL) \
     $(CMAKE_PACKAGE)/hetacc-config.cmake \
     $(CMAKE_PACKAGE)/hetacc-config-version.cmake

fill-in = $(call step,GEN,$@) sed 's/@VERSION@/$(VERSION)/' $< >$@

$(B)/lib/pkgconfig/%: packaging/% Makefile
	$(fill-in)

$(CMAKE_PACKAGE)/%: packaging/% Makefile
	$(fill-in)

$(foreach page,$(MANUAL),$(eval $(page): packaging/man/$(notdir $(page))))

$(MANUAL): packaging/manual $(B)/bin/hetacc $(B)/bin/hetcc
	$(call step,MAN,$@) $< $(B)/bin <packaging/man/$(@F) >$@

# Through the environment, a folder's name stays text.
install uninstall: export HETACC_PREFIX := $(value DESTDIR)$(value PREFIX)

install:
	@$(MAKE) $(PARALLEL) all
	@packaging/install $(B) "$$HETACC_PREFIX"

uninstall:
	@packaging/install --remove "$$HETACC_PREFIX"

deb:
	@tools/deps build deb
	@$(MAKE) $(PARALLEL) all
	@packaging/deb $(B) $(B)/deb

.PHONY: deb install uninstall
