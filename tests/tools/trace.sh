#!/bin/bash
# SPDX-License-Identifier: MIT
# hetacc trace records calls, copies and kernels as valid JSON, whatever they are
# called, and passes the program's output and status through. hetacc info too.
set -euo pipefail

hetcc -O2 tests/tools/trace/traced.cu -o "$TMPDIR/traced"
cd "$TMPDIR"

holds() {
	jq -e "def named(\$name): [.traceEvents[] | select(.name == \$name)]; $1" \
		trace.json >/dev/null || { echo "does not hold: $1" && exit 1; }
}

status=0
hetacc trace ./traced >out 2>summary || status=$?
[[ $status == 3 && $(<out) == '0 6' ]]
grep -E '^ +3 .* void add<2>\(int\*\)$' summary
holds 'named("void add<2>(int*)") | length == 3 and .[0].args.block == [64, 1, 1]'
holds 'named("void add<2>(int*)") | .[0].ts + .[0].dur <= .[1].ts + 0.002'
holds 'named("void add<2>(int*)")[0].tid != named("fill")[0].tid'
holds 'named("void add<1>(int*)")[0].args.unfinished'
holds 'named("copy device to host")[0].args.bytes == 256'
holds 'named("cudaMemcpy") | length == 2'
holds 'named("thread_name") | any(.args.name == "device 0, default stream")'

# A child's spans are collected too, and so is any name.
cat >names.c <<'END'
#include <hetacc/trace.h>
int main(void)
{
	struct hetacc_span span = { .start_ns = ~0ull, .end_ns = ~0ull };
	const char *name = "\"\\\n\xc3\xa9\xff\xf0\x9f\x98\x80\x1b";

	return hetacc_span_write(hetacc_span_open(), span, name) < 0;
}
END
cc -D_GNU_SOURCE -I"$(dirname "$(command -v hetacc)")/../include" names.c -o names
hetacc trace sh -c './names && true' 2>summary
holds 'named("\"\\\n\u00e9\ufffd\ud83d\ude00\u001b") | length == 1'
if grep -q $'\x1b' summary; then exit 1; fi

# A program that cannot start costs no older trace.
cp trace.json before
hetacc trace ./missing 2>summary || status=$?
[[ $status == 127 ]]
cmp trace.json before

HETACC_DEVICES=2 HETACC_WORKERS=3 HETACC_MEMORY_MB=64 hetacc info --json |
	jq -e '[.devices[] | [.workers, .memory_total]] == [[3, 67108864], [3, 67108864]]'
HETACC_SIMD=portable hetacc info | grep -E '^ +0 +embedded +portable '
