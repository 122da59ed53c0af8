#!/bin/bash
# SPDX-License-Identifier: MIT
# Objects that the first release of hetcc compiled still link and run. They are
# never rebuilt: objects/README.md says what each was made from.
set -euo pipefail
. tests/tools/common

for expected in tests/abi/objects/*.expected; do
	exits 0 hetcc "${expected%.expected}".*o -o "$TMPDIR/program"
	exits 0 "$TMPDIR/program"
	prints out <"$expected"
done
