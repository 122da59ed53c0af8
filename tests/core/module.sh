#!/bin/bash
# SPDX-License-Identifier: MIT
# The library's unit tests again, through the module with two devices. Then what
# hetacc info says of a client there, and of a node that it may not open.
set -euo pipefail

unit=${B:-build}/tests/unit
hetacc vm --param devices=2 -- sh -ec "
	$unit/core_memory --quick >&2
	$unit/core_streams >&2
	$unit/core_launch >&2
	exec 3</dev/hetacc1 4<&3
	hetacc info --json
	unset HETACC_BACKEND
	chmod 0 /dev/hetacc
	setpriv --bounding-set -dac_override hetacc info --json 2>&1
" >"$TMPDIR/out"

cat "$TMPDIR/out"
sed -n 1p "$TMPDIR/out" | jq -e '[.devices[].backend] == ["kernel", "kernel"] and
	[.clients[] | [.command, .device]] == [["sh", "hetacc1"]]'
sed -n 2p "$TMPDIR/out" | grep -x \
	'hetacc: cannot open /dev/hetacc: Permission denied; using the embedded backend'
sed -n 3p "$TMPDIR/out" | jq -e '.devices[0].backend == "embedded"'
