# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Source this to put the Ascend toolkit's look-alike in effect.
HETACC_ROOT=$(realpath "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../../../..")
export HETACC_ROOT
# shellcheck source=libuser/acl/toolkit/env.sh
. "$HETACC_ROOT/share/hetacc/ascend/env.sh"
