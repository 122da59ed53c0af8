// SPDX-License-Identifier: MIT
/* What CUDA has removed and tutorials still use: references, cudaThread*(). */
#include <assert.h>

#include "show.h"

texture<float, 2, cudaReadModeElementType> plane;
texture<int2> line;
static texture<uchar2, cudaTextureType2D, cudaReadModeNormalizedFloat> bytes;
texture<float, 1> unbound;
surface<void, 2> canvas;

__global__ void from_plane(float *out)
{
	*out = tex2D(plane, 1.0f, 0.5f);
}

static __device__ __noinline__ int second(texture<int2> t, int i)
{
	return tex1Dfetch(t, i).y;
}

__global__ void from_line(int *out)
{
	*out = second(line, 1);
}

__global__ void from_bytes(float *out)
{
	*out = tex2D(bytes, 1, 1).y;
}

__global__ void from_unbound(float *out)
{
	*out = tex1Dfetch(unbound, 0);
}

__global__ void paint()
{
	float old;

	surf2Dread(&old, canvas, 4, 0);
	surf2Dwrite(old * 10, canvas, 4, 0);
}

int main()
{
	const float texels[] = { 1, 3, 5, 7 };
	int *ints = upload(std::vector<int>{ 0, 1, 2, 3, 4, 5, 6, 7 });
	int *results = zeros<int>(2);
	float *out = zeros<float>(1);
	unsigned char *rows = zeros<unsigned char>(64);
	cudaArray_t array;
	size_t offset = 1;

	CHECK(cudaMallocArray(&array, &plane.channelDesc, 2, 2,
			      cudaArraySurfaceLoadStore));
	CHECK(cudaMemcpyToArray(array, 0, 0, texels, sizeof(texels), H2D));
	CHECK(cudaBindTextureToArray(plane, array));
	from_plane<<<1, 1>>>(out);
	assert(peek(out) == 3);

	/* A mode that is set after the binding counts too. */
	plane.filterMode = cudaFilterModeLinear;
	from_plane<<<1, 1>>>(out);
	assert(peek(out) == 2);

	CHECK(cudaBindSurfaceToArray(canvas, array));
	paint<<<1, 1>>>();
	from_plane<<<1, 1>>>(out);
	assert(peek(out) == 15.5f);

	/* Each launch sees the binding that it was made with. */
	for (int i = 0; i < 2; i++) {
		CHECK(cudaBindTexture(&offset, line, ints + 4 * i));
		from_line<<<1, 1>>>(results + i);
	}
	CHECK(cudaThreadSynchronize());
	assert(offset == 0 && peek(results) == 3 && peek(results + 1) == 7);
	CHECK(cudaUnbindTexture(line));
	assert(cudaGetTextureAlignmentOffset(&offset, line) ==
	       cudaErrorInvalidTextureBinding);

	CHECK(cudaMemset(rows + 32 + 3, 51, 1));
	CHECK(cudaBindTexture2D(NULL, bytes, rows, 4, 2, 32));
	from_bytes<<<1, 1>>>(out);
	assert(peek(out) == 0.2f);

	CHECK(cudaConfigureCall(1, 1));
	CHECK(cudaSetupArgument(out, 0));
	CHECK(cudaLaunch(from_plane));
	assert(peek(out) == 15.5f);
	assert(cudaLaunch(from_plane) == cudaErrorMissingConfiguration);

	texture<float> local;

	assert(cudaBindTexture(NULL, local, out) == cudaErrorInvalidTexture);
	cudaGetLastError();
	from_unbound<<<1, 1>>>(out);
	assert(cudaGetLastError() == (getenv("CUDA_LAUNCH_BLOCKING") ?
					      cudaErrorLaunchFailure :
					      cudaSuccess));
	assert(cudaThreadSynchronize() == cudaErrorLaunchFailure);

	/* A reset ends the fault, the arrays, the bindings and a capture. */
	CHECK(cudaThreadExit());
	CHECK(cudaStreamBeginCapture(cudaStreamPerThread,
				     cudaStreamCaptureModeGlobal));
	CHECK(cudaDeviceReset());
	cudaGetLastError();
	assert(cudaFreeArray(array) == cudaErrorInvalidResourceHandle);
	results = upload(std::vector<int>{ 9, 8, 7, 6 });
	CHECK(cudaBindTexture(NULL, line, results));
	from_line<<<1, 1>>>(results);
	assert(peek(results) == 6);
}
