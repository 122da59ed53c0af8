// SPDX-License-Identifier: MIT
/* The project's own C++ compiler builds this, with the generated launcher. */
#include <cstdio>

#include "acl/acl.h"
#include "aclrtlaunch_greet.h"

int main()
{
	aclrtStream stream;

	if (aclInit(nullptr) || aclrtSetDevice(0) ||
	    aclrtCreateStream(&stream) ||
	    ACLRT_LAUNCH_KERNEL(greet)(8, stream) ||
	    aclrtSynchronizeStream(stream) || aclrtDestroyStream(stream) ||
	    aclrtResetDevice(0) || aclFinalize()) {
		std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
		return 1;
	}
	std::printf("That was an %s.\n", aclrtGetSocName());
	return 0;
}
