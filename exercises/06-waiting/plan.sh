# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
tests=(timeline:{values_only_rise,a_wait_lasts_until_its_deadline}
	timeline:{each_sleeper_wakes_at_its_own_value,destroying_a_timeline_fails_its_waits}
	timeline:{a_signal_interrupts_a_wait,a_restarted_wait_keeps_its_deadline}
	timeline:{poll_reports_while_a_value_is_reached,poll_wakes_when_a_queue_fails})

skeleton() {
	hollow kmod/timeline.c hdrv_timeline_wake
	hollow kmod/timeline.c hdrv_timeline_wait 'return -ETIMEDOUT;'
	hollow kmod/file.c hdrv_file_poll 'return 0;'
}
