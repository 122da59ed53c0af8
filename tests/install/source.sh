#!/bin/bash
# SPDX-License-Identifier: MIT
# From a clone, `make install` gives a tree that works after it has been moved and
# the clone removed, and `make uninstall` takes all of it away.
set -euo pipefail
. tests/install/common

checkout=$PWD prefix=$TMPDIR/moved
unset MAKEFLAGS "${!GIT_@}"
chmod a+rx "$TMPDIR" "$TMPDIR/.."

mkdir "$TMPDIR/origin"
git ls-files -co --exclude-standard | tar -c -T - | tar -x -C "$TMPDIR/origin"
cd "$TMPDIR/origin"
git init -q
git add .
git -c user.name=test -c user.email=test@localhost commit -qm test
git clone -q "file://$PWD" ../clone
cd ../clone
# The device is slow to compile, and has just been compiled from the same source.
mkdir -p build/obj
cp -r "$checkout/$B/obj/kernels" build/obj
umask 077
exits 0 make install CFLAGS=-O0 DESTDIR="$TMPDIR/it's \$here" PREFIX=/opt
umask 022
mv "$TMPDIR/it's \$here/opt" "$prefix"
mkdir -m 777 "$TMPDIR/work"
cd "$TMPDIR/work"
rm -rf ../origin ../clone
PATH=$prefix/bin:/usr/bin:/bin

three_languages "$prefix"
[[ $(cd "$prefix" && echo bin/* include/* lib/*.*) == \
	'bin/hetacc bin/hetcc include/hetacc include/hetacc.h lib/libhetacc.a lib/libhetacc.so lib/libhetacc.so.0' ]] ||
	fail "something could shadow a vendor's toolkit"
[[ -z $(find "$prefix" -xtype l) ]] || fail "a link leads nowhere"
for command in hetacc hetcc "$prefix/lib/hetacc/bin/npu-smi"; do
	exits 0 "$command" --help
	exits 0 "$command" --version
	says out "$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --modversion hetacc)"
done
grep -qF 'Usage: hetacc lab' "$prefix/share/man/man1/hetacc.1" || fail "the man page lacks a command"
exits 0 as_user hetacc lab start 1 lab

cp "$checkout"/tests/install/client/* "$checkout/examples/cuda/vector_add.cu" .
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs hetacc)
exits 0 gcc -std=c99 -Wall -Werror client.c "${flags[@]}" -o client
exits 0 cmake -B out -DCMAKE_PREFIX_PATH="$prefix"
exits 0 cmake --build out
for program in ./client out/shared out/static; do
	exits 0 as_user "$program"
	prints out <<<'1 2 3 4'
done
! ldd out/static | grep libhetacc || fail "the static library is not static"

(eval "$(hetacc env)" && exits 0 make)
exits 0 as_user ./vector_add
prints out <"$checkout/examples/cuda/vector_add.expected"

cd "$checkout"
touch "$prefix/bin/another"
exits 0 make uninstall PREFIX="$prefix"
[[ $(find "$prefix" ! -type d) == "$prefix/bin/another" ]] || fail "uninstall did too much or too little"
exits 2 make uninstall PREFIX="$prefix"
says err "nothing is installed"
touch "$prefix/bin/hetcc"
exits 1 packaging/install "$B" "$prefix"
says err "bin/hetcc is in the way"
