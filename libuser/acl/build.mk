# SPDX-License-Identifier: MIT
# A tree that Ascend projects take for the CANN toolkit. All but a few scripts
# are relative links, because projects look for one thing in several places.

ASCEND := $(B)/share/hetacc/ascend
ASCEND_CMAKE := $(ASCEND)/compiler/tikcpp/ascendc_kernel_cmake
ASCEND_DEBUG := $(ASCEND)/tools/tikicpulib/lib/cmake
ASCEND_LIBRARIES := ascendcl runtime runtime_camodel tiling_api register \
		    platform ascendalog c_sec graph

ASCEND_SCRIPTS := $(ASCEND)/env.sh $(ASCEND)/bin/setenv.bash \
		  $(ASCEND_CMAKE)/ascendc.cmake $(ASCEND_CMAKE)/launchers.cmake \
		  $(ASCEND_DEBUG)/tikicpulib-config.cmake $(ASCEND_DEBUG)/compile

# PLACE=TARGET, both within the tree.
ASCEND_LINKS := bin/ccec=../../../bin/hetcc bin/bisheng=../../../bin/hetcc \
	bin/npu-smi=../../../bin/npu-smi set_env.sh=bin/setenv.bash \
	include=../../../include/ascend acllib/include=include \
	runtime/include=include runtime/lib64=lib64 atc/lib64=lib64 \
	compiler/tikcpp/tikcfw=include tools/tikcpp=compiler/tikcpp \
	lib64/$(SONAME)=../../../lib/$(SONAME) \
	$(ASCEND_LIBRARIES:%=lib64/lib%.so=lib64/$(SONAME))

all: $(ASCEND_SCRIPTS) $(B)/obj/ascend-links

$(foreach script,$(ASCEND_SCRIPTS), \
	$(eval $(script): libuser/acl/toolkit/$(notdir $(script))))

$(ASCEND_SCRIPTS):
	@mkdir -p $(@D) && cp $< $@

$(B)/obj/ascend-links: libuser/acl/build.mk
	$(call step,LINKS,$(ASCEND)) for link in $(ASCEND_LINKS); do \
		place=$(ASCEND)/$${link%=*}; mkdir -p $${place%/*} && \
		ln -sfn $$(realpath -ms --relative-to=$${place%/*} \
			$(ASCEND)/$${link#*=}) $$place || exit; \
	done && touch $@
