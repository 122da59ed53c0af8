# SPDX-License-Identifier: MIT
# The example that needs only the uapi headers.

all: $(B)/examples/square

$(B)/examples/square: examples/ioctl/square.c $(HEADERS)
	$(call step,CC,$<) $(CC) $(ALL_CFLAGS) -I$(B)/include $(LDFLAGS) $< -o $@
