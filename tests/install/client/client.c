// SPDX-License-Identifier: MIT
/* Plain C for any compiler: a round trip through each vendor's API. */
#include <stdio.h>

#include <acl/acl.h>
#include <cnrt.h>
#include <cuda_runtime.h>
#include <hetacc.h>
#include <hetacc/hetacc_ioctl.h>

/* The library has a function of this name too, and must keep it to itself. */
int hetacc_verify(void);

int hetacc_verify(void)
{
	return 4;
}

int main(void)
{
	int sent[3] = { 1, 2, 3 }, back[3] = { 0 };
	size_t bytes = sizeof(int);
	void *memory[3];

	if (cudaMalloc(&memory[0], bytes) ||
	    cudaMemcpy(memory[0], &sent[0], bytes, cudaMemcpyHostToDevice) ||
	    cudaMemcpy(&back[0], memory[0], bytes, cudaMemcpyDeviceToHost))
		return 1;
	if (cnrtSetDevice(0) || cnrtMalloc(&memory[1], bytes) ||
	    cnrtMemcpy(memory[1], &sent[1], bytes, cnrtMemcpyHostToDev) ||
	    cnrtMemcpy(&back[1], memory[1], bytes, cnrtMemcpyDevToHost))
		return 2;
	if (aclInit(NULL) || aclrtSetDevice(0) ||
	    aclrtMalloc(&memory[2], bytes, ACL_MEM_MALLOC_HUGE_FIRST) ||
	    aclrtMemcpy(memory[2], bytes, &sent[2], bytes,
			ACL_MEMCPY_HOST_TO_DEVICE) ||
	    aclrtMemcpy(&back[2], bytes, memory[2], bytes,
			ACL_MEMCPY_DEVICE_TO_HOST))
		return 3;
	printf("%d %d %d %d\n", back[0], back[1], back[2], hetacc_verify());
	return 0;
}
