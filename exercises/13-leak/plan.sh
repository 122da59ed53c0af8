# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
kernel=debug
tests=(queue:bad_submissions)

skeleton() {
	replace kmod/submit.c 'int count = -EFAULT;' 'int count;'
	replace kmod/submit.c 'if (!copy_from_user(stream, u64_to_user_ptr(args->commands),
			    args->bytes))
		count =' 'if (copy_from_user(stream, u64_to_user_ptr(args->commands),
			   args->bytes))
		return -EFAULT;
	count ='
}
