// SPDX-License-Identifier: MIT
/* Debian's Thrust and CUB, against the host's algorithms. */
#include <algorithm>
#include <numeric>
#include <vector>

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "device_test.h"

static bool same(const thrust::device_vector<int> &device,
		 const std::vector<int> &host)
{
	std::vector<int> copy(device.size());

	thrust::copy(device.begin(), device.end(), copy.begin());
	return copy == host;
}

int main(void)
{
	/* More than one block's share, so that the passes between blocks run */
	std::vector<int> host(12000);
	auto scramble = [] __host__ __device__(int x) { return x * 7 % 1001; };

	for (int &value : host)
		value = (int)(random_bits() % 200000) - 100000;
	thrust::device_vector<int> device(host);

	thrust::sort(device.begin(), device.end());
	std::sort(host.begin(), host.end());
	REQUIRE(same(device, host));

	thrust::transform(device.begin(), device.end(), device.begin(),
			  scramble);
	std::transform(host.begin(), host.end(), host.begin(), scramble);
	REQUIRE(thrust::reduce(device.begin(), device.end()) ==
		std::accumulate(host.begin(), host.end(), 0));

	thrust::inclusive_scan(device.begin(), device.end(), device.begin());
	std::partial_sum(host.begin(), host.end(), host.begin());
	REQUIRE(same(device, host));
}
