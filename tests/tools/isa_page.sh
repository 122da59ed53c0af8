#!/bin/bash
# SPDX-License-Identifier: MIT
# docs/isa.md lists the instructions that uapi/ defines.
set -euo pipefail
. tests/tools/common

exits 0 "$B/tests/isa-tables" <docs/isa.md
diff -u docs/isa.md "$TMPDIR/out" ||
	fail "docs/isa.md is out of date; run 'make docs'"
