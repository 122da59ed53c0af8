#!/bin/bash
# SPDX-License-Identifier: MIT
# The examples are fit to copy: hetacc check has nothing to say of them, not even
# a warning, and checking does not change what they print.
set -euo pipefail
shopt -s nullglob extglob
# shellcheck source=tests/tools/common
. tests/tools/common

for example in $(tests/run --list '^examples/[^@]*$'); do
	echo "$example"
	hetcc -O2 "$example".@(cu|mlu|asc) "$example"/*.@(cu|mlu|asc|cpp) -o "$TMPDIR/example"
	exits 0 hetacc check --strict "$TMPDIR/example"
	says err '0 errors, 0 warnings'
	[[ ! -e $example.expected ]] || prints out <"$example.expected"
done
[[ -e $TMPDIR/example ]] || fail "no examples"
