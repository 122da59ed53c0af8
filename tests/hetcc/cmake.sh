#!/bin/bash
# SPDX-License-Identifier: MIT
# After `hetacc env`, CMake takes hetcc for nvcc.
set -euo pipefail
. tests/tools/common

eval "$(hetacc env)"
exits 0 nvcc --version
says out 'release 12.9'
exits 0 cmake -S tests/hetcc/cmake -B "$TMPDIR/build"
exits 0 cmake --build "$TMPDIR/build"
exits 0 "$TMPDIR/build/whole"
prints out <<<'early 42, later 60'
