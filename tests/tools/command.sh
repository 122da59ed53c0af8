#!/bin/bash
# SPDX-License-Identifier: MIT
# hetacc's help, run, disasm and env.
set -euo pipefail
. tests/tools/common

exits 0 hetacc --version
says out "hetacc "
exits 0 hetacc --help
mapfile -t commands < <(awk '/^  [a-z]/ { print $1 }' "$TMPDIR/out")
((${#commands[@]} >= 4)) || fail "--help lists too few commands"
for command in "${commands[@]}"; do
	exits 0 hetacc "$command" --help
	says out "Usage: hetacc $command"
done
exits 2 hetacc
exits 2 hetacc fly
says err "unknown command 'fly'"

tree=$(dirname "$(dirname "$(command -v hetacc)")")
mkdir "$TMPDIR/it's here"
cd "$TMPDIR/it's here"
cat >'a b.cu' <<'END'
#include <cstdio>
__global__ void triple(int n) { printf("%d\n", 3 * n); }
__global__ void idle() {}
int main(int argc, char **argv)
{
	triple<<<1, 1>>>(N);
	cudaDeviceSynchronize();
	while (*++argv)
		puts(*argv);
	return argc;
}
END
exits 3 hetacc run -DN=14 'a b.cu' -- -o 'x y'
printf '%s\n' 42 -o 'x y' | prints out
exits 1 hetacc run 'a b.cu'
says err 'a b.cu:6:'
exits 2 hetacc run -- 1
! compgen -G "$TMPDIR/hetacc.*" || fail "run left its files"

exits 0 hetacc disasm -O2 -DN=1 --kernel idle 'a b.cu'
says out 'idle():'
! grep triple "$TMPDIR/out" || fail "--kernel kept another kernel"
hetcc -DN=1 'a b.cu' -o program
exits 0 hetacc disasm program
says out 'triple(int):'
says out 'a b.cu:2'
exits 1 hetacc disasm --kernel absent program
says err 'program has no kernel named like absent'
head -c 5000 program >short
exits 1 hetacc disasm short
says err 'short is damaged'
exits 1 hetacc disasm /bin/sh
says err 'has no device code'
printf '.version 7.0\n.target sm_70\n.address_size 64\n.entry k() { ret; }\n' >k.ptx
exits 0 hetacc disasm k.ptx
says out 'k:'
sed -i 's/ret/fly/' k.ptx
exits 1 hetacc disasm k.ptx
says err 'fly'

# A moved tree describes itself.
cp -a "$tree"/{bin,lib,share} .
eval "$(bin/hetacc env)"
[[ $(command -v hetcc) == "$PWD/bin/hetcc" ]] || fail "env does not put hetcc on PATH"
[[ $(command -v nvcc) == "$PWD"/* ]] || fail "env does not put nvcc on PATH"
