// SPDX-License-Identifier: MIT
/* Plain C, which may include the runtime's header. */
#include <cuda_runtime.h>

void report(void);

int main(void)
{
	report();
	return cudaGetLastError();
}
