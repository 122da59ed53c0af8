// SPDX-License-Identifier: MIT
/* Work on two streams for trace.sh, which ends with a fault. */

template <int step>
__global__ void add(int *cells)
{
	cells[threadIdx.x] += step;
}

int main()
{
	int host[64] = {}, *cells;
	cudaStream_t stream;

	cudaMalloc(&cells, sizeof(host));
	cudaStreamCreate(&stream);
	cudaMemcpy(cells, host, sizeof(host), cudaMemcpyHostToDevice);
	for (int i = 0; i < 3; i++)
		add<2><<<1, 64, 0, stream>>>(cells);
	/* Its structs are passed on the stack, which the tracer must carry along. */
	cudaMemset3D(make_cudaPitchedPtr(cells, 8, 8, 1), 0,
		     make_cudaExtent(8, 1, 1));
	cudaMemcpy(host, cells, sizeof(host), cudaMemcpyDeviceToHost);
	printf("%d %d\n", host[1], host[2]);
	add<1><<<1, 1>>>(nullptr);
	return cudaDeviceSynchronize() ? 3 : 0;
}
