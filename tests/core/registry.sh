#!/bin/bash
# SPDX-License-Identifier: MIT
# Built-in device code links within its executable or shared object, starts
# afresh when that is loaded again, and runs before and after main().
set -euo pipefail
here=tests/core/registry

hetcc -O2 -rdc=true -shared -Xcompiler -fPIC $here/plugin.cu -o "$TMPDIR/plugin.so"
hetcc -O2 -rdc=true $here/{main,other}.cu -o "$TMPDIR/main"
"$TMPDIR/main" "$TMPDIR/plugin.so" >"$TMPDIR/out"
diff -u - "$TMPDIR/out" <<END
constructor 7 1000
managed 7
linked 1019
plugin 1106
plugin 1206
destructor 1038
END
