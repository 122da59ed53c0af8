# SPDX-License-Identifier: MIT
# The benchmarks. The guest for the module's speed needs what the tests' guests do.

bench:
	@tools/deps build test bench
	@$(MAKE) $(PARALLEL) all
	@B=$(B) tests/bench/run $(S)

.PHONY: bench
