// SPDX-License-Identifier: MIT
/* Launches, streams and events, and which errors outlast the call. */
#include <assert.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "show.h"

#define LAUNCH(...) ((__VA_ARGS__), cudaGetLastError())

__device__ int counter = 5;

__global__ void store(int *p, int value)
{
	extern __shared__ int scratch[];

	if (p)
		*p = value + counter++;
}

__global__ __launch_bounds__(64) void bounded(int *p)
{
	__shared__ int tile[1024];

	tile[threadIdx.x] = *p;
	__syncthreads();
	*p = tile[*p];
}

__global__ void hold(volatile int *flag)
{
	while (!*flag)
		;
}

__global__ void fail(int how, char *p)
{
	assert(how != 0);
	if (how == 1)
		__trap();
	*(int *)(how == 2 ? p + 1 : (char *)8) = 1;
}

static void CUDART_CB report(cudaStream_t, cudaError_t status, void *result)
{
	*(cudaError_t *)result = status;
}

static void CUDART_CB allocate(void *result)
{
	void *p;

	*(cudaError_t *)result = cudaMalloc(&p, 8);
}

static void *last_error(void *)
{
	SHOW(cudaGetLastError());
	return NULL;
}

/* After a fault, a card gives a process no second start. */
static void fault(int how)
{
	char *p = zeros<char>(16);
	cudaDeviceProp prop;
	cudaStream_t stream;
	cudaEvent_t event;
	pthread_t thread;
	int n;

	CHECK(cudaEventCreate(&event));
	fail<<<1, 1>>>(how, p);
	printf("fault %d: %s\n", how,
	       cudaGetErrorName(cudaMemcpy(&n, p, 4, D2H)));
	if (how < 3)
		return;
	VALUE(cudaGetLastError());
	VALUE(cudaGetLastError());
	VALUE(cudaPeekAtLastError());
	pthread_create(&thread, NULL, last_error, NULL);
	pthread_join(thread, NULL);
	SHOW(cudaGetDeviceCount(&n));
	SHOW(cudaGetDevice(&n));
	SHOW(cudaSetDevice(0));
	SHOW(cudaGetDeviceProperties(&prop, 0));
	SHOW(cudaStreamCreate(&stream));
	SHOW(cudaEventRecord(event));
	SHOW(cudaEventQuery(event));
	SHOW(cudaStreamQuery(0));
	SHOW(LAUNCH(store<<<1, 1>>>(NULL, 0)));
	SHOW(cudaFree(p));
	SHOW(cudaDeviceReset());
}

static void forked(int)
{
	void *p;
	int n;

	SHOW(cudaMalloc(&p, 8));
	SHOW(cudaGetDeviceCount(&n));
	SHOW(LAUNCH(store<<<1, 1>>>(NULL, 0)));
}

static void in_child(void (*function)(int), int argument)
{
	int status;

	fflush(stdout);
	if (!fork()) {
		function(argument);
		exit(0);
	}
	wait(&status);
	VALUE(status);
}

static void launches()
{
	int *p = zeros<int>(1), n = 7, blocks;
	void *args[] = { &p, &n };
	cudaLaunchConfig_t config = {};
	cudaFuncAttributes attr;

	/* CUDA 12 and 13 differ in what they call a bad shape. */
	VALUE(!LAUNCH(store<<<dim3(1, 65536), 1>>>(p, 0)));
	VALUE(!LAUNCH(store<<<1, dim3(1, 1, 65)>>>(p, 0)));
	VALUE(!LAUNCH(store<<<1, dim3(32, 33)>>>(p, 0)));
	VALUE(!LAUNCH(bounded<<<1, 65>>>(p)));
	SHOW(LAUNCH(bounded<<<1, 64, 45057>>>(p)));
	SHOW(LAUNCH(bounded<<<1, 64, 45056>>>(p)));
	SHOW(cudaFuncGetAttributes(&attr, bounded));
	printf("shared %zu and %d, threads %d, carveout %d\n",
	       attr.sharedSizeBytes, attr.maxDynamicSharedSizeBytes,
	       attr.maxThreadsPerBlock, attr.preferredShmemCarveout);
	SHOW(LAUNCH(store<<<1, 1, 65536>>>(p, 0)));
	SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 32,
							   65536));
	VALUE(blocks);
	SHOW(cudaFuncSetAttribute(
		store, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
	SHOW(cudaFuncSetAttribute(
		store, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
	SHOW(LAUNCH(store<<<1, 1, 65536>>>(p, 0)));
	SHOW(cudaFuncSetAttribute(
		store, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
	SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 1024,
							   0));
	VALUE(blocks);
	SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 2048,
							   0));
	VALUE(blocks);
	SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, store, 0,
							   0));
	SHOW(cudaOccupancyMaxPotentialBlockSize(&blocks, &n, store));
	VALUE(n);
	SHOW(cudaOccupancyMaxPotentialBlockSize(&blocks, &n, bounded));
	VALUE(n);

	SHOW(cudaLaunchKernel(store, 1, 1, args));
	VALUE(peek(p));
	SHOW(cudaLaunchKernel((void *)NULL, 1, 1, args));
	SHOW(cudaLaunchCooperativeKernel(store, 1 << 20, 1, args));
	SHOW(cudaLaunchCooperativeKernel(store, 1, 1, args));
	config.gridDim = config.blockDim = 1;
	SHOW(cudaLaunchKernelEx(&config, store, p, 'A'));
	VALUE(peek(p));
}

static void devices()
{
	unsigned int flags;
	size_t size;
	int n;

	SHOW(cudaSetDevice(-1));
	SHOW(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)0, 0));
	SHOW(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 99));
	for (int attr = 1; attr <= cudaDevAttrMaxRegistersPerBlock; attr++) {
		CHECK(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)attr, 0));
		printf("attribute %d: %d\n", attr, n);
	}
	SHOW(cudaSetDeviceFlags(3));
	SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
	SHOW(cudaGetDeviceFlags(&flags));
	VALUE(flags);
	SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
	VALUE(size);
	SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
	SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
	VALUE(size);
	SHOW(cudaDeviceCanAccessPeer(&n, 0, 0));
	VALUE(n);
	SHOW(cudaDeviceEnablePeerAccess(0, 0));
	SHOW(cudaDeviceDisablePeerAccess(0));
	puts(cudaGetErrorString((cudaError_t)10));
}

static void streams()
{
	cudaEvent_t start, end, untimed;
	cudaStream_t blocking, free_running;
	cudaError_t status = cudaErrorUnknown;
	int *p = zeros<int>(2), *flag, n, greatest;
	unsigned int flags;
	float ms;

	SHOW(cudaStreamCreateWithFlags(&blocking, 2));
	SHOW(cudaStreamDestroy(0));
	SHOW(cudaEventCreateWithFlags(&start, cudaEventInterprocess));
	SHOW(cudaEventCreateWithFlags(&start, 64));
	SHOW(cudaEventRecord(NULL));
	SHOW(cudaEventDestroy(NULL));
	CHECK(cudaStreamCreate(&blocking));
	CHECK(cudaDeviceGetStreamPriorityRange(NULL, &greatest));
	CHECK(cudaStreamCreateWithPriority(&free_running, cudaStreamNonBlocking,
					   -100));
	CHECK(cudaStreamGetPriority(free_running, &n));
	VALUE(n == greatest && n < 0);
	for (cudaStream_t s :
	     { (cudaStream_t)0, cudaStreamPerThread, blocking, free_running }) {
		CHECK(cudaStreamGetFlags(s, &flags));
		VALUE(flags);
	}
	CHECK(cudaEventCreate(&start));
	CHECK(cudaEventCreate(&end));
	CHECK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
	CHECK(cudaMallocHost(&flag, sizeof(*flag)));
	SHOW(cudaEventQuery(start));
	SHOW(cudaStreamWaitEvent(blocking, start));
	SHOW(cudaEventElapsedTime(&ms, start, end));
	CHECK(cudaEventRecord(start));
	CHECK(cudaEventRecord(untimed));
	CHECK(cudaDeviceSynchronize());
	SHOW(cudaEventElapsedTime(&ms, start, untimed));

	/* While a blocking stream is held, what can go on? */
	*flag = 0;
	hold<<<1, 1, 0, blocking>>>(flag);
	CHECK(cudaEventRecord(end, blocking));
	VALUE(cudaStreamQuery(blocking));
	VALUE(cudaGetLastError());
	VALUE(cudaEventElapsedTime(&ms, start, end));
	VALUE(cudaGetLastError());
	SHOW(cudaStreamQuery(0));
	store<<<1, 1, 0, cudaStreamPerThread>>>(p, 0);
	SHOW(cudaStreamSynchronize(cudaStreamPerThread));
	SHOW(cudaMemset(p, 0, 4));
	SHOW(cudaMemcpy(p, p + 1, 4, D2D));
	store<<<1, 1, 0, free_running>>>(NULL, 0);
	SHOW(cudaStreamSynchronize(free_running));
	store<<<1, 1, 0, cudaStreamPerThread>>>(p, 0);
	SHOW(cudaStreamQuery(cudaStreamPerThread));
	SHOW(cudaStreamDestroy(blocking));
	*(volatile int *)flag = 1;
	SHOW(cudaEventSynchronize(end));
	SHOW(cudaEventElapsedTime(&ms, end, start));
	VALUE(ms < 0);

	SHOW(cudaStreamAddCallback(0, report, &status, 1));
	SHOW(cudaStreamAddCallback(0, report, &status, 0));
	CHECK(cudaDeviceSynchronize());
	SHOW(status);
	SHOW(cudaLaunchHostFunc(0, NULL, NULL));
	SHOW(cudaLaunchHostFunc(0, allocate, &status));
	CHECK(cudaDeviceSynchronize());
	SHOW(status);
}

static void reset()
{
	int *p = zeros<int>(1), n;

	cudaSetDevice(99);
	VALUE(cudaDeviceReset());
	VALUE(cudaGetLastError());
	SHOW(cudaFree(p));
	SHOW(cudaMemcpyFromSymbol(&n, counter, sizeof(n)));
	VALUE(n);
	SHOW(LAUNCH(store<<<1, 1, 0, cudaStreamPerThread>>>(NULL, 0)));
	SHOW(LAUNCH(store<<<1, 1, 65536>>>(NULL, 0)));
}

int main()
{
	for (int how = 0; how < 4; how++)
		in_child(fault, how);
	launches();
	in_child(forked, 0);
	devices();
	streams();
	reset();
}
