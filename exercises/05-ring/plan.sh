# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
tests=(queue:{a_batch_is_all_or_nothing,one_queue_waits_for_another,bad_submissions}
	queue:{a_full_queue_makes_submit_wait,destroying_a_full_queue_wakes_its_submitters}
	queue:a_fault_fails_what_depends_on_it_and_no_more observe:tracepoints)

skeleton() {
	hollow kmod/submit.c hdrv_submit_wait_room 'return -EBUSY;'
	hollow kmod/submit.c hdrv_submit_push 'return -EBUSY;'
	hollow kmod/job.c hdrv_job_retire
}
