#!/bin/bash
# SPDX-License-Identifier: MIT
# docs/isa.md lists the instructions that uapi/ defines.
set -euo pipefail
. tests/tools/common

"$B/tests/isa-tables" <docs/isa.md | diff -u docs/isa.md - ||
	fail "docs/isa.md is out of date; run 'make docs'"
