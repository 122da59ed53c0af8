/* SPDX-License-Identifier: MIT */
/*
 * hetcc includes this in a host pass. It names a file of symbol directives that
 * hetcc fills in from the PTX, before the host pass gets to assembling.
 */
__asm__(".include \"" HETACC_EXPORTS "\"");

/* clang embeds no PTX in a file that has neither a kernel nor a variable. */
static __attribute__((device, used)) char __hetacc_anchor;
