# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# What `hetacc env` says for BANG C. The search paths serve the many scripts that
# name /usr/local/neuware outright.
export NEUWARE_HOME="$HETACC_ROOT/share/hetacc/neuware"
export PATH="$NEUWARE_HOME/bin:$PATH"
export CPATH="$NEUWARE_HOME/include${CPATH:+:$CPATH}"
export LIBRARY_PATH="$NEUWARE_HOME/lib64${LIBRARY_PATH:+:$LIBRARY_PATH}"
export LD_LIBRARY_PATH="$NEUWARE_HOME/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
