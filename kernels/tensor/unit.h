/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The tensor unit, whole. Each kernels/tensor_LEVEL.c includes this once, and so
 * compiles the same source for its own width of vector.
 */
#ifndef HETACC_TENSOR_UNIT_H
#define HETACC_TENSOR_UNIT_H

#include "atomic.h"
#include "decode.h"
#include "map.h"
#include "matmul.h"
#include "merge.h"
#include "move.h"
#include "reduce.h"

#define CALL_FUEL 40

static enum hetacc_tensor_result run_family(struct run *run)
{
	switch ((enum family)rule_of(run->work->desc.op)->family) {
	case FAMILY_COPY:
		return run_copy(run);
	case FAMILY_FILL:
		return run_fill(run);
	case FAMILY_INDEXED:
		return run_indexed(run);
	case FAMILY_COMPACT:
		return run_compact(run);
	case FAMILY_ATOMIC:
		return run_atomic(run);
	case FAMILY_REDUCE:
		return run_reduce(run);
	case FAMILY_FIND:
		return run_find(run);
	case FAMILY_POOL:
		return run_pool(run);
	case FAMILY_MATMUL:
		return run_matmul(run);
	case FAMILY_MAP:
		return run_map(run);
	case FAMILY_MERGE:
		return run_merge(run);
	}
	return refuse(run, HETACC_TENSOR_FAULT_OP);
}

enum hetacc_tensor_result HETACC_TENSOR_ENTRY(struct hetacc_engine *engine,
					      struct hetacc_tensor_unit *unit,
					      u64 descriptor, long *fuel)
{
	enum hetacc_tensor_result result = HETACC_TENSOR_MORE;
	struct run run = {
		.engine = engine,
		.work = (struct work *)unit->state,
		.scratch = unit->scratch,
		.fuel = *fuel - CALL_FUEL,
	};

	if (!unit->started) {
		result = decode(&run, descriptor);
		unit->started = result == HETACC_TENSOR_MORE;
	}
	if (unit->started)
		result = reach_operands(&run) ? run_family(&run) :
						HETACC_TENSOR_FAULT;
	*fuel = run.fuel;
	return result;
}

#endif /* HETACC_TENSOR_UNIT_H */
