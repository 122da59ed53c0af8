// SPDX-License-Identifier: MIT
/* Plain C++ that runs the kernel of the other file on eight cores. */
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"

void launch_greet(uint32_t cores, void *stream);

static void check(aclError code)
{
	if (code == ACL_SUCCESS)
		return;
	std::fprintf(stderr, "error %d: %s\n", code, aclGetRecentErrMsg());
	std::exit(1);
}

int main()
{
	aclrtStream stream;

	check(aclInit(nullptr));
	check(aclrtSetDevice(0));
	check(aclrtCreateStream(&stream));

	/* A launch only queues the kernel. Its text comes out at the wait. */
	launch_greet(8, stream);
	check(aclrtSynchronizeStream(stream));

	check(aclrtDestroyStream(stream));
	check(aclrtResetDevice(0));
	check(aclFinalize());
	return 0;
}
