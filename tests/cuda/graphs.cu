// SPDX-License-Identifier: MIT
/* Graphs: built, captured, changed, and the rules that a capture keeps. */
#include <pthread.h>

#include "show.h"

#define GLOBAL cudaStreamCaptureModeGlobal

__global__ void step(int *v, int k)
{
	*v = *v * 10 + k;
}

static void CUDART_CB twice(void *p)
{
	*(int *)p *= 2;
}

static void CUDART_CB ignore(cudaStream_t, cudaError_t, void *)
{
}

static cudaStream_t a, b;
static cudaEvent_t fork_event, join_event;
static cudaGraphExec_t exec;
static cudaGraph_t graph;
static int *v, *pinned;

static size_t nodes_of(cudaGraph_t g)
{
	size_t count;

	CHECK(cudaGraphGetNodes(g, NULL, &count));
	return count;
}

static int run(cudaGraphExec_t e)
{
	CHECK(cudaGraphLaunch(e, a));
	CHECK(cudaStreamSynchronize(a));
	return peek(v);
}

static int status_of(cudaStream_t stream)
{
	cudaStreamCaptureStatus status;

	CHECK(cudaStreamIsCapturing(stream, &status));
	return status;
}

static void built()
{
	cudaGraphNode_t clear, first, out, call, in, last, found, list[8];
	static int k = 1;
	void *args[] = { &v, &k };
	cudaKernelNodeParams kernel = { (void *)step, 1, 1, 0, args, NULL };
	cudaMemsetParams fill = { v, 0, 7, 4, 1, 1 };
	cudaHostNodeParams host = { twice, pinned };
	cudaGraph_t clone, parent, child;
	cudaGraphExec_t other;
	cudaGraphNodeType type;
	size_t count = 8;

	SHOW(cudaGraphCreate(&graph, 1));
	CHECK(cudaGraphCreate(&graph, 0));
	CHECK(cudaGraphAddMemsetNode(&clear, graph, NULL, 0, &fill));
	CHECK(cudaGraphAddKernelNode(&first, graph, &clear, 1, &kernel));
	CHECK(cudaGraphAddMemcpyNode1D(&out, graph, &first, 1, pinned, v, 4,
				       D2H));
	CHECK(cudaGraphAddHostNode(&call, graph, &out, 1, &host));
	CHECK(cudaGraphAddMemcpyNode1D(&in, graph, &call, 1, v, pinned, 4,
				       H2D));
	k = 2;
	CHECK(cudaGraphAddKernelNode(&last, graph, &in, 1, &kernel));
	k = 3;
	CHECK(cudaGraphInstantiate(&exec, graph));
	VALUE(run(exec));
	SHOW(cudaGraphExecKernelNodeSetParams(exec, last, &kernel));
	VALUE(run(exec));
	SHOW(cudaGraphExecKernelNodeSetParams(exec, clear, &kernel));
	SHOW(cudaGraphNodeSetEnabled(exec, call, 0));
	SHOW(cudaGraphNodeSetEnabled(exec, first, 0));
	VALUE(run(exec));
	SHOW(cudaGraphKernelNodeGetParams(clear, &kernel));
	SHOW(cudaGraphKernelNodeGetParams(last, &kernel));
	VALUE(*(int *)kernel.kernelParams[1]);
	VALUE(kernel.func == (void *)step);

	SHOW(cudaGraphGetRootNodes(graph, list, &count));
	VALUE(count == 1 && list[0] == clear && !list[7]);
	list[1] = clear;
	SHOW(cudaGraphAddEmptyNode(&found, graph, list, 2));
	fill.elementSize = 3;
	SHOW(cudaGraphAddMemsetNode(&found, graph, NULL, 0, &fill));
	SHOW(cudaGraphAddMemcpyNode1D(&found, graph, NULL, 0, v, &k, 1 << 20,
				      H2D));
	VALUE(nodes_of(graph));

	CHECK(cudaGraphClone(&clone, graph));
	SHOW(cudaGraphAddEmptyNode(&found, clone, &last, 1));
	SHOW(cudaGraphNodeFindInClone(&found, call, clone));
	SHOW(cudaGraphNodeGetType(found, &type));
	VALUE(type);
	SHOW(cudaGraphNodeFindInClone(&found, last, clone));
	SHOW(cudaGraphDestroyNode(found));

	CHECK(cudaGraphCreate(&parent, 0));
	SHOW(cudaGraphAddChildGraphNode(&found, parent, NULL, 0, clone));
	CHECK(cudaGraphDestroy(clone));
	SHOW(cudaGraphChildGraphNodeGetGraph(found, &child));
	VALUE(nodes_of(child));
	SHOW(cudaGraphAddEventRecordNode(&last, parent, &found, 1, join_event));
	CHECK(cudaGraphInstantiate(&other, parent));
	CHECK(cudaGraphDestroy(parent));
	CHECK(cudaGraphLaunch(other, b));
	SHOW(cudaEventSynchronize(join_event));
	VALUE(*pinned);
	SHOW(cudaGraphExecDestroy(other));
}

static void capture_fork(int k, bool extra)
{
	CHECK(cudaStreamBeginCapture(a, GLOBAL));
	CHECK(cudaMemsetAsync(v, 0, 8, a));
	CHECK(cudaEventRecord(fork_event, a));
	CHECK(cudaStreamWaitEvent(b, fork_event));
	step<<<1, 1, 0, a>>>(v + 1, 9);
	step<<<1, 1, 0, b>>>(v, k);
	CHECK(cudaEventRecord(join_event, b));
	CHECK(cudaStreamWaitEvent(a, join_event));
	step<<<1, 1, 0, a>>>(v, k + 1);
	if (extra)
		step<<<1, 1, 0, a>>>(v, 0);
	VALUE(status_of(b));
	CHECK(cudaStreamEndCapture(a, &graph));
	VALUE(status_of(b));
}

static void captured()
{
	cudaGraphExecUpdateResultInfo info;

	CHECK(cudaMemset(v, 0, 8));
	capture_fork(1, false);
	VALUE(peek(v));
	VALUE(nodes_of(graph));
	CHECK(cudaGraphInstantiate(&exec, graph));
	VALUE(run(exec));
	capture_fork(4, false);
	SHOW(cudaGraphExecUpdate(exec, graph, &info));
	VALUE(run(exec));
	capture_fork(7, true);
	SHOW(cudaGraphExecUpdate(exec, graph, &info));
	VALUE(info.result);
	VALUE(run(exec));
}

/* Makes a call during a capture, and shows what becomes of the capture. */
#define DURING(mode, ...)                               \
	do {                                            \
		CHECK(cudaStreamBeginCapture(a, mode)); \
		step<<<1, 1, 0, a>>>(v, 1);             \
		CHECK(cudaEventRecord(fork_event, a));  \
		SHOW(__VA_ARGS__);                      \
		end_capture();                          \
	} while (0)

static void end_capture()
{
	int status = status_of(a);
	cudaError_t err = cudaStreamEndCapture(a, &graph);

	printf("  status %d, %s, %zu nodes\n", status, cudaGetErrorName(err),
	       err ? 0 : nodes_of(graph));
	cudaGetLastError();
}

static void *allocate(void *)
{
	void *p;

	return (void *)(size_t)cudaMalloc(&p, 8);
}

static cudaError_t allocate_in_thread()
{
	pthread_t thread;
	void *result;

	pthread_create(&thread, NULL, allocate, NULL);
	pthread_join(thread, &result);
	return (cudaError_t)(size_t)result;
}

static cudaError_t launch(cudaStream_t stream, int threads)
{
	step<<<1, threads, 0, stream>>>(v, 1);
	return cudaGetLastError();
}

static cudaError_t fork_and_launch()
{
	CHECK(cudaStreamWaitEvent(b, fork_event));
	return launch(b, 1);
}

static void rules()
{
	cudaEvent_t outside;
	void *p;
	int n = 0;

	CHECK(cudaEventCreate(&outside));
	CHECK(cudaEventRecord(outside, b));
	SHOW(cudaStreamBeginCapture(0, GLOBAL));
	SHOW(cudaStreamEndCapture(a, &graph));
	DURING(GLOBAL, cudaStreamBeginCapture(a, GLOBAL));
	DURING(GLOBAL, cudaStreamSynchronize(a));
	DURING(GLOBAL, cudaStreamQuery(a));
	DURING(GLOBAL, cudaStreamSynchronize(b));
	DURING(GLOBAL, cudaStreamQuery(b));
	DURING(GLOBAL, cudaEventQuery(outside));
	DURING(GLOBAL, cudaEventSynchronize(outside));
	DURING(GLOBAL, cudaDeviceSynchronize());
	DURING(GLOBAL, cudaEventQuery(fork_event));
	DURING(GLOBAL, cudaStreamWaitEvent(a, outside));
	DURING(GLOBAL, cudaStreamWaitEvent(a, outside, cudaEventWaitExternal));
	DURING(GLOBAL,
	       cudaEventRecordWithFlags(outside, a, cudaEventRecordExternal));
	DURING(GLOBAL, cudaStreamWaitEvent(b, fork_event));
	DURING(GLOBAL, cudaStreamWaitEvent(0, fork_event));
	DURING(GLOBAL, fork_and_launch());
	DURING(GLOBAL, launch(0, 1));
	DURING(GLOBAL, launch(b, 1));
	DURING(GLOBAL, (cudaError_t)!launch(a, 2000));
	DURING(GLOBAL, cudaMemcpy(&n, v, 4, D2H));
	DURING(GLOBAL, cudaMemcpyAsync(&n, v, 4, D2H, a));
	DURING(GLOBAL, cudaMemcpyAsync(v, &n, 0, H2D, a));
	DURING(GLOBAL, cudaLaunchHostFunc(a, twice, &n));
	DURING(GLOBAL, cudaStreamAddCallback(a, ignore, NULL, 0));
	DURING(GLOBAL, cudaGraphLaunch(exec, a));
	DURING(GLOBAL, cudaMalloc(&p, 8));
	DURING(GLOBAL, cudaMallocHost(&p, 8));
	DURING(GLOBAL, cudaFree(NULL));
	DURING(GLOBAL, allocate_in_thread());
	DURING(cudaStreamCaptureModeThreadLocal, allocate_in_thread());
	DURING(cudaStreamCaptureModeRelaxed, cudaMalloc(&p, 8));
	DURING(cudaStreamCaptureModeRelaxed, cudaDeviceSynchronize());
	SHOW(cudaEventRecordWithFlags(outside, a, cudaEventRecordExternal));
}

static void memory()
{
	cudaGraphExec_t freeing;
	int *p;

	CHECK(cudaStreamBeginCapture(a, GLOBAL));
	CHECK(cudaMallocAsync(&p, 4, a));
	CHECK(cudaMemsetAsync(p, 0, 4, a));
	step<<<1, 1, 0, a>>>(p, 6);
	CHECK(cudaMemcpyAsync(v, p, 4, D2D, a));
	CHECK(cudaStreamEndCapture(a, &graph));
	CHECK(cudaGraphInstantiate(&exec, graph));
	VALUE(run(exec));
	SHOW(cudaGraphLaunch(exec, a));
	SHOW(cudaFree(p));
	VALUE(run(exec));

	CHECK(cudaStreamBeginCapture(a, GLOBAL));
	step<<<1, 1, 0, a>>>(p, 7);
	CHECK(cudaMemcpyAsync(v, p, 4, D2D, a));
	SHOW(cudaFreeAsync(p, a));
	CHECK(cudaStreamEndCapture(a, &graph));
	CHECK(cudaGraphInstantiate(&freeing, graph));
	VALUE(run(freeing));
	SHOW(cudaGraphLaunch(freeing, a));
	VALUE(run(exec));
	SHOW(cudaGraphExecDestroy(exec));
	VALUE(peek(p));
	SHOW(cudaFreeAsync(p, a));
	DURING(GLOBAL, cudaFreeAsync(v, a));
}

int main()
{
	v = zeros<int>(2);
	CHECK(cudaMallocHost(&pinned, sizeof(*pinned)));
	CHECK(cudaStreamCreate(&a));
	CHECK(cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking));
	CHECK(cudaEventCreate(&fork_event));
	CHECK(cudaEventCreate(&join_event));
	built();
	captured();
	rules();
	memory();
}
