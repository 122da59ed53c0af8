#!/bin/bash
# SPDX-License-Identifier: MIT
# The library's unit tests again, through the module with two devices, and what
# hetacc info says of a client there.
set -euo pipefail

unit=${B:-build}/tests/unit
hetacc vm --param devices=2 -- sh -c \
	"$unit/core_memory --quick && $unit/core_streams && $unit/core_launch &&
	exec 3</dev/hetacc1 4<&3 && hetacc info --json && true" >"$TMPDIR/info" ||
	{ cat "$TMPDIR/info" && exit 1; }
jq -e '[.devices[].backend] == ["kernel", "kernel"] and
	[.clients[] | [.command, .device]] == [["sh", "hetacc1"]]' "$TMPDIR/info"
