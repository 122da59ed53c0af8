/* SPDX-License-Identifier: MIT */
/* Text of other people's choosing, in JSON and on a terminal. */
#ifndef HETACC_JSON_H
#define HETACC_JSON_H

#include <stdio.h>

/* Prints @text with its quotes. Bytes that are not UTF-8 become U+FFFD. */
void json_string(FILE *out, const char *text);

/* Prints @text with a '?' for each control character. */
void print_harmless(FILE *out, const char *text);

#endif /* HETACC_JSON_H */
