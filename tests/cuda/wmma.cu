// SPDX-License-Identifier: MIT
/* nvcuda::wmma in each shape, type and layout, on values that are exact. */
#include <mma.h>
#include <type_traits>

#include "device_test.h"

using namespace nvcuda::wmma;

#define STRIDE 32

/* d = 2 (a b + c) + a b, stored by columns */
template <int m, int n, int k, class T, class In, class Sum, class A, class B>
__global__ void product(const In *a, const In *b, const Sum *c, Sum *d)
{
	fragment<matrix_a, m, n, k, T, A> left;
	fragment<matrix_b, m, n, k, T, B> right;
	fragment<accumulator, m, n, k, Sum> sum, plain;

	load_matrix_sync(left, a, STRIDE);
	load_matrix_sync(right, b, STRIDE);
	load_matrix_sync(sum, c, STRIDE, mem_row_major);
	fill_fragment(plain, (Sum)0);
	mma_sync(sum, left, right, sum);
	mma_sync(plain, left, right, plain);
	for (int i = 0; i < sum.num_elements; i++)
		sum.x[i] = sum.x[i] + sum.x[i] + plain.x[i];
	store_matrix_sync(d, sum, STRIDE, mem_col_major);
}

template <class T>
static T *matrix(void)
{
	T *values = common<T>(STRIDE * STRIDE);

	for (int i = 0; i < STRIDE * STRIDE; i++)
		values[i] = (T)(float)((int)(random_bits() % 9) - 4);
	return values;
}

template <class Layout, class T>
static double at(T *values, int row, int column)
{
	return (float)(std::is_same<Layout, row_major>() ?
			       values[row * STRIDE + column] :
			       values[column * STRIDE + row]);
}

template <int m, int n, int k, class T, class In, class Sum, class A, class B>
static void check(void)
{
	In *a = matrix<In>(), *b = matrix<In>();
	Sum *c = matrix<Sum>(), *d = matrix<Sum>();

	product<m, n, k, T, In, Sum, A, B><<<1, dim3(8, 4)>>>(a, b, c, d);
	finish();
	for (int i = 0; i < m * n; i++) {
		double want = 2 * at<row_major>(c, i / n, i % n);

		for (int j = 0; j < k; j++)
			want += 3 * at<A>(a, i / n, j) * at<B>(b, j, i % n);
		REQUIRE(at<col_major>(d, i / n, i % n) == want);
	}
}

int main(void)
{
	check<16, 16, 16, half, half, float, row_major, col_major>();
	check<32, 8, 16, half, half, half, col_major, row_major>();
	check<8, 32, 16, nv_bfloat16, nv_bfloat16, float, row_major,
	      row_major>();
	check<16, 16, 16, signed char, signed char, int, col_major, col_major>();
	check<16, 16, 8, precision::tf32, float, float, row_major, col_major>();
	check<8, 8, 4, double, double, double, row_major, col_major>();
}
