// SPDX-License-Identifier: MIT
/*
 * Rows of different lengths leave column numbers in idle lanes, where they look
 * like subnormals. The engine clears those, and must keep the real ones.
 */
#include "check.h"

constexpr int ROWS = 4096, WIDTH = 32, COLUMNS = 1000;

template <class T>
__host__ __device__ T row_sum(const T *values, const int *columns, const T *x,
			      int row)
{
	T sum = 0;

	for (int i = row * WIDTH; i <= row * WIDTH + columns[row] % WIDTH; i++)
		sum += values[i] * x[columns[i]];
	return sum;
}

template <class T>
__global__ void multiply(T *y, const T *values, const int *columns, const T *x)
{
	int row = blockIdx.x * blockDim.x + threadIdx.x;

	y[row] = row_sum(values, columns, x, row);
}

/* Small multiples of @unit add up exactly, fused or not. */
template <class T>
static bool is_right(T unit)
{
	std::vector<int> columns = pattern<int>(ROWS * WIDTH, COLUMNS);
	std::vector<T> values = pattern<T>(ROWS * WIDTH, 16, 2);
	std::vector<T> x = pattern<T>(COLUMNS, 16, 3), got;
	T *y = zeros<T>(ROWS);

	for (int i = 0; i < COLUMNS; i++)
		x[i] *= unit;
	multiply<<<ROWS / 256, 256>>>(y, upload(values), upload(columns),
				      upload(x));
	got = download(y, ROWS);
	for (int row = 0; row < ROWS; row++)
		if (got[row] !=
		    row_sum(values.data(), columns.data(), x.data(), row))
			return false;
	return true;
}

int main()
{
	return !(is_right(1.0f) && is_right(0x1p-149f) && is_right(1.0) &&
		 is_right(0x1p-1074));
}
