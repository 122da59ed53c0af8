// SPDX-License-Identifier: MIT
/* A host for plain g++, which knows the kernel by its C++ name. */
#include "cnrt.h"

typedef unsigned short half;

void card(half *out);

int main()
{
	cnrtDeviceProp_t properties;
	half *device, bits;
	void *args[] = { &device };
	float value;

	CNRT_CHECK(cnrtMalloc((void **)&device, sizeof(half)));
	CNRT_CHECK(cnrtInvokeKernel((void *)card, { 1, 1, 1 },
				    cnrtFuncTypeBlock, args, 0, nullptr));
	CNRT_CHECK(cnrtQueueSync(nullptr));
	CNRT_CHECK(
		cnrtMemcpy(&bits, device, sizeof(half), cnrtMemcpyDevToHost));
	CNRT_CHECK(cnrtConvertHalfToFloat(&value, bits));
	CNRT_CHECK(cnrtGetDeviceProperties(&properties, 0));
	printf("%s %g %d\n", properties.name, 2 * value,
	       properties.NramSizePerMcore / 1024);
	return 0;
}
