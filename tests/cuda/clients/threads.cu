// SPDX-License-Identifier: MIT
/* Many host threads, each with a default stream of its own; resident grids. */
#include <assert.h>
#include <pthread.h>

#include "../show.h"

__global__ void hold(volatile int *flag)
{
	while (!*flag)
		;
}

__global__ void count(int *p)
{
	atomicAdd(p, 1);
}

/* Ends only if every block is running. */
__global__ void meet(int *arrived)
{
	if (threadIdx.x == 0)
		atomicAdd(arrived, 1);
	while (*(volatile int *)arrived < gridDim.x)
		;
}

static void CUDART_CB twice(void *p)
{
	*(int *)p *= 2;
}

/* None of this may wait for the main thread's stream, which is held. */
static void *work(void *)
{
	cudaGraphExec_t exec;
	cudaGraph_t graph;
	int *p, pageable;

	CHECK(cudaMallocAsync(&p, sizeof(*p), 0));
	CHECK(cudaMemset(p, 0, sizeof(*p)));
	for (int i = 0; i < 50; i++)
		count<<<1, 2>>>(p);

	/* A graph touches pageable memory in its turn, not at the launch. */
	CHECK(cudaStreamBeginCapture(0, cudaStreamCaptureModeThreadLocal));
	CHECK(cudaMemcpyAsync(&pageable, p, sizeof(*p), D2H));
	CHECK(cudaLaunchHostFunc(0, twice, &pageable));
	CHECK(cudaMemcpyAsync(p, &pageable, sizeof(*p), H2D));
	CHECK(cudaStreamEndCapture(0, &graph));
	CHECK(cudaGraphInstantiate(&exec, graph, NULL, NULL, 0));
	for (int i = 0; i < 3; i++)
		CHECK(cudaGraphLaunch(exec, 0));
	assert(peek(p) == 800);
	CHECK(cudaGraphExecDestroy(exec));
	CHECK(cudaGraphDestroy(graph));
	assert(cudaGraphLaunch(exec, 0) != cudaSuccess);
	CHECK(cudaFreeAsync(p, 0));
	return NULL;
}

static struct freed_at_exit {
	int *p;

	~freed_at_exit()
	{
		CHECK(cudaFree(p));
	}
} arrived;

static void cycle_is_refused()
{
	cudaGraphNode_t a, b;
	cudaGraphExec_t exec;
	cudaGraph_t graph;

	CHECK(cudaGraphCreate(&graph, 0));
	CHECK(cudaGraphAddEmptyNode(&a, graph, NULL, 0));
	CHECK(cudaGraphAddEmptyNode(&b, graph, &a, 1));
	CHECK(cudaGraphAddDependencies(graph, &b, &a, 1));
	assert(cudaGraphInstantiate(&exec, graph) == cudaErrorInvalidValue);
	CHECK(cudaGraphRemoveDependencies(graph, &a, &b, 1));
	CHECK(cudaGraphInstantiate(&exec, graph));
}

int main()
{
	pthread_t threads[6];
	cudaDeviceProp prop;
	int *flag, blocks;

	CHECK(cudaMallocHost(&flag, sizeof(*flag)));
	*flag = 0;
	hold<<<1, 1>>>(flag);
	for (pthread_t &thread : threads)
		pthread_create(&thread, NULL, work, NULL);
	for (pthread_t thread : threads)
		pthread_join(thread, NULL);
	CHECK(cudaGetLastError());
	assert(cudaStreamQuery(0) == cudaErrorNotReady);
	assert(cudaStreamQuery(cudaStreamLegacy) == cudaErrorNotReady);
	*(volatile int *)flag = 1;

	arrived.p = zeros<int>(1);
	CHECK(cudaGetDeviceProperties(&prop, 0));
	CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, meet, 64,
							    0));
	blocks *= prop.multiProcessorCount;
	meet<<<blocks, 64>>>(arrived.p);
	assert(blocks > 1 && peek(arrived.p) == blocks);
	cycle_is_refused();
}
