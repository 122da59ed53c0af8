#!/bin/bash
# SPDX-License-Identifier: MIT
# hello_cmake.sh FOLDER: builds the project beside this script in FOLDER, and runs
# it. Only the toolkit's path differs from what one would type for a card.
set -e

here=$(dirname "$(realpath "$0")")
toolkit=${ASCEND_HOME_PATH:-$here/../../build/share/hetacc/ascend}
folder=${1:?name a folder to build in}

# shellcheck source=/dev/null
source "$toolkit/bin/setenv.bash"
cmake -S "$here/hello_cmake" -B "$folder" \
	-DSOC_VERSION="${SOC_VERSION:-Ascend310P3}" \
	-DASCEND_CANN_PACKAGE_PATH="$toolkit"
cmake --build "$folder" -j
cmake --install "$folder"
"$folder/main"
