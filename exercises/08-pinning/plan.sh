# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
tests=(buffer:{the_device_writes_pinned_pages,pinned_pages_outlive_munmap}
	buffer:{read_only_pages_stay_so,bad_pins,pins_count_against_memlock}
	lifetime:a_pin_outlives_its_process)

skeleton() {
	hollow kmod/pin.c hdrv_pin_free
	hollow kmod/pin.c hdrv_pin_pages 'return -EFAULT;'
}
