# SPDX-License-Identifier: MIT
# The checker reads the engine's state, and must see it as the engine does.

$(B)/obj/libuser/check/%.o: ALL_CFLAGS += -fno-strict-aliasing
