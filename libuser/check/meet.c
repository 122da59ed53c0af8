// SPDX-License-Identifier: MIT
/* Barriers that not all threads reach, and collectives with a wrong mask. */
#include "state.h"

static void report_two_barriers(struct slot *slot, u32 lane, u32 pc)
{
	report_words(
		report_at(slot, HETACC_FINDING_DIVERGENT, lane, pc,
			  slot->meeting.pc),
		"divergent barrier",
		"it waits here while other threads of the block wait at another barrier");
}

void meet_barrier(struct slot *slot)
{
	const struct hetacc_engine *e = slot->e;
	const struct hetacc_step *s = e->step;
	struct meeting *meeting = &slot->meeting;
	u32 lane = mask_first(&e->mask), pc = subject_pc(slot, lane);

	if (e->answered)
		return;
	/* A barrier for some threads is taken to order them all. */
	if (operand_value(e, s->b, 4, lane) || s->mod) {
		race_order_block(slot);
		return;
	}
	if (!meeting->arrived)
		meeting->pc = pc;
	else if (!same_line(slot->subject, pc, meeting->pc))
		report_two_barriers(slot, lane, pc);
	meeting->arrived += mask_count(&e->mask);
	mask_add(&meeting->waves[e->block->wave].waiting, &e->mask);
}

/* Whether threads that never came have stored from a line below the barrier. */
static bool some_went_past(const struct slot *slot)
{
	const struct meeting *meeting = &slot->meeting;
	const struct site *sites = slot->subject->sites;
	struct ptx_line barrier = sites[meeting->pc].line;

	for (u32 i = 0; i < MAX_WAVES; i++) {
		struct ptx_line store = sites[meeting->waves[i].stored_pc].line;
		union hetacc_mask absent = meeting->waves[i].stored;

		mask_remove(&absent, &meeting->waves[i].waiting);
		if (mask_any(&absent) && store.file == barrier.file &&
		    store.line > barrier.line)
			return true;
	}
	return false;
}

/* Called at the first step after, which a thread that waited runs. */
void meet_opened(struct slot *slot)
{
	struct meeting *meeting = &slot->meeting;
	u32 threads = slot->e->job->layout.threads;

	if (meeting->arrived < threads) {
		bool past = some_went_past(slot);

		report_words(
			report_at(slot,
				  past ? HETACC_FINDING_DIVERGENT :
					 HETACC_FINDING_EARLY_EXIT,
				  mask_first(&slot->e->mask), meeting->pc,
				  NO_PC),
			past ? "divergent barrier" : "barrier after an exit",
			"only %u of the block's %u threads came to it; the others %s",
			meeting->arrived, threads,
			past ? "went past" : "had ended");
	}
	meeting->arrived = 0;
	for (u32 i = 0; i < MAX_WAVES; i++)
		meeting->waves[i].waiting = (union hetacc_mask){ 0 };
	race_order_block(slot);
}

static void report_mask(struct slot *slot, u32 lane, const char *problem,
			u32 culprit)
{
	const struct hetacc_engine *e = slot->e;

	report_words(report_here(slot, HETACC_FINDING_MASK, lane), "wrong mask",
		     "the mask 0x%08llx %s (lane %u)",
		     operand_value(e, e->step->c, 4, lane), problem, culprit);
}

/* Shifts up and down run off the end of a mask by design. */
static void check_lane(struct slot *slot, u32 lane, u32 members)
{
	const struct hetacc_engine *e = slot->e;
	const struct hetacc_step *s = e->step;
	u32 own = lane % HETACC_WARP_SIZE;
	int source = -1;

	if (s->op == HETACC_OP_SHFL &&
	    (s->mod == HETACC_SHFL_INDEX || s->mod == HETACC_SHFL_XOR))
		source = hetacc_shfl_source(s->mod, own,
					    operand_value(e, s->b, 4, lane));
	if (!(members >> own & 1))
		report_mask(slot, lane, "leaves out the caller", own);
	else if (source >= 0 && !(members >> source & 1))
		report_mask(slot, lane, "leaves out the shuffle's source",
			    source);
}

/* Returns the lanes that the masks of a warp's running lanes name. */
static u32 check_warp(struct slot *slot, u32 warp)
{
	const struct hetacc_engine *e = slot->e;
	const struct hetacc_value *masks = &e->values[e->step->c];
	u32 named = 0;

	if (!masks->form && (u32)masks->shape.base == UINT32_MAX)
		return UINT32_MAX;
	for_each_bit(i, e->mask.warp[warp]) {
		u32 lane = warp * HETACC_WARP_SIZE + i;
		u32 members = operand_value(e, e->step->c, 4, lane);

		check_lane(slot, lane, members);
		named |= members;
	}
	return named;
}

void meet_collective(struct slot *slot)
{
	const struct hetacc_engine *e = slot->e;
	union hetacc_mask *named = &slot->meeting.waves[e->block->wave].named;

	for (u32 warp = 0; warp < HETACC_WARPS; warp++) {
		u32 here = e->mask.warp[warp];
		u32 alive = e->wave->alive.warp[warp];
		u32 gone = named->warp[warp] & ~alive;

		if (!here)
			continue;
		if (!e->answered) {
			named->warp[warp] |= check_warp(slot, warp) & alive;
			named->warp[warp] &= ~here;
			continue;
		}
		if (gone)
			report_mask(slot,
				    warp * HETACC_WARP_SIZE +
					    __builtin_ctz(here),
				    "names a thread that never makes the call",
				    __builtin_ctz(gone));
		named->warp[warp] &= ~(gone | here);
	}
	race_order_warps(slot);
}
