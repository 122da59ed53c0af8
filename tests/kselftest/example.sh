#!/bin/sh
# SPDX-License-Identifier: MIT
# The example that uses the bare ioctls gets the right answer.
set -eu

squares=$("${B:-build}/examples/square")
echo "$squares"
[ "$squares" = '1 4 9 16 25 36 49 64' ]
