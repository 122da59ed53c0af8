// SPDX-License-Identifier: MIT
/*
 * Each MPI rank sums its share of the squares on a device of its own, and the
 * ranks then exchange their sums.
 *
 *	hetcc sum.cu $(mpicc --showme:compile) $(mpicc --showme:link) -o sum
 *	HETACC_DEVICES=2 mpirun -n 2 ./sum
 */
#define OMPI_SKIP_MPICXX
#include <mpi.h>
#include <stdio.h>

#define SHARE 4096
#define BLOCK 256

__global__ void sum_squares(unsigned long long first, unsigned long long *sum)
{
	unsigned long long n = first + blockIdx.x * blockDim.x + threadIdx.x;

	atomicAdd(sum, n * n);
}

static void check(cudaError_t err)
{
	if (err == cudaSuccess)
		return;
	fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(err));
	MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char **argv)
{
	unsigned long long *on_device, own, total;
	int rank, devices, device;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	check(cudaGetDeviceCount(&devices));
	check(cudaSetDevice(rank % devices));
	check(cudaGetDevice(&device));

	check(cudaMalloc(&on_device, sizeof(own)));
	check(cudaMemset(on_device, 0, sizeof(own)));
	sum_squares<<<SHARE / BLOCK, BLOCK>>>(rank * SHARE, on_device);
	/* MPI cannot read device memory, so the sum goes by way of the host. */
	check(cudaMemcpy(&own, on_device, sizeof(own), cudaMemcpyDeviceToHost));
	check(cudaFree(on_device));

	MPI_Allreduce(&own, &total, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM,
		      MPI_COMM_WORLD);
	printf("rank %d on device %d: %llu of %llu\n", rank, device, own,
	       total);
	return MPI_Finalize();
}
