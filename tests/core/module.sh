#!/bin/bash
# SPDX-License-Identifier: MIT
# The library's unit tests again, through the module with two devices.
set -euo pipefail

unit=${B:-build}/tests/unit
hetacc vm --param devices=2 -- sh -c \
	"$unit/core_memory --quick && $unit/core_streams && $unit/core_launch"
