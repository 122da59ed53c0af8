#!/bin/bash
# SPDX-License-Identifier: MIT
# Two ranks of Open MPI each use their own device, and exchange results.
set -euo pipefail
. tests/tools/common

# The sum of the squares below $1.
squares() {
	echo $((($1 - 1) * $1 * (2 * $1 - 1) / 6))
}

read -ra flags <<<"$(mpicc --showme:compile) $(mpicc --showme:link)"
exits 0 hetcc examples/mpi/sum.cu "${flags[@]}" -o "$TMPDIR/sum"
HETACC_DEVICES=2 exits 0 mpirun --allow-run-as-root --oversubscribe \
	--mca plm isolated --mca btl self,vader -n 2 "$TMPDIR/sum"
first=$(squares 4096) total=$(squares 8192)
says out "rank 0 on device 0: $first of $total"
says out "rank 1 on device 1: $((total - first)) of $total"
