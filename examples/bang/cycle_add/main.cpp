// SPDX-License-Identifier: MIT
/*
 * The host, in the style of CNRT 4: plain C++ that packs a kernel's arguments
 * into a buffer and launches it by its address.
 */
#include <cnrt.h>

#include "shape.h"

/* To the host a half is only its bits. */
typedef uint16_t half;

extern "C" void add_bias(uint32_t columns, uint32_t elements, half *out,
			 half *bias, half *matrix);

static half *to_device(const half *values, size_t bytes)
{
	void *copy;

	CNRT_CHECK(cnrtMalloc(&copy, bytes));
	CNRT_CHECK(
		cnrtMemcpy(copy, values, bytes, CNRT_MEM_TRANS_DIR_HOST2DEV));
	return (half *)copy;
}

static void launch(cnrtQueue_t queue, half *matrix, half *bias)
{
	uint32_t sizes[] = { COLUMNS, ROWS * COLUMNS };
	half *buffers[] = { matrix, bias, matrix };
	const cnrtDim3_t one_task = { 1, 1, 1 };
	cnrtKernelParamsBuffer_t params;
	cnrtKernelInitParam_t init;

	CNRT_CHECK(cnrtCreateKernelInitParam(&init));
	CNRT_CHECK(cnrtInitKernelMemory((void *)add_bias, init));
	CNRT_CHECK(cnrtGetKernelParamsBuffer(&params));
	for (uint32_t &size : sizes)
		CNRT_CHECK(cnrtKernelParamsBufferAddParam(params, &size,
							  sizeof(size)));
	for (half *&buffer : buffers)
		CNRT_CHECK(cnrtKernelParamsBufferAddParam(params, &buffer,
							  sizeof(buffer)));
	CNRT_CHECK(cnrtInvokeKernel_V3((void *)add_bias, init, one_task, params,
				       CNRT_FUNC_TYPE_BLOCK, queue, nullptr));
	CNRT_CHECK(cnrtSyncQueue(queue));
	CNRT_CHECK(cnrtDestroyKernelParamsBuffer(params));
	CNRT_CHECK(cnrtDestroyKernelInitParamAndMemory(init));
}

int main()
{
	half bias[COLUMNS], matrix[ROWS][COLUMNS];
	cnrtQueue_t queue;
	cnrtDev_t device;
	int wrong = 0;

	CNRT_CHECK(cnrtInit(0));
	CNRT_CHECK(cnrtGetDeviceHandle(&device, 0));
	CNRT_CHECK(cnrtSetCurrentDevice(device));
	CNRT_CHECK(cnrtCreateQueue(&queue));

	for (int column = 0; column < COLUMNS; column++) {
		cnrtConvertDoubleToHalf(&bias[column], column / 4.0);
		for (int row = 0; row < ROWS; row++)
			cnrtConvertDoubleToHalf(&matrix[row][column],
						row * 100);
	}
	half *device_bias = to_device(bias, sizeof(bias));
	half *device_matrix = to_device(matrix[0], sizeof(matrix));

	launch(queue, device_matrix, device_bias);
	CNRT_CHECK(cnrtMemcpy(matrix, device_matrix, sizeof(matrix),
			      CNRT_MEM_TRANS_DIR_DEV2HOST));

	for (int row = 0; row < ROWS; row++) {
		double sum = 0;

		for (int column = 0; column < COLUMNS; column++) {
			cnrtConvertHalfToDouble(&sum, matrix[row][column]);
			wrong += sum != row * 100 + column / 4.0;
			if (column < 3)
				printf("%7.2f", sum);
		}
		printf(" ...%7.2f\n", sum);
	}
	printf("%d of %d sums are right\n", ROWS * COLUMNS - wrong,
	       ROWS * COLUMNS);

	CNRT_CHECK(cnrtFree(device_matrix));
	CNRT_CHECK(cnrtFree(device_bias));
	CNRT_CHECK(cnrtDestroyQueue(queue));
	cnrtDestroy();
	return wrong != 0;
}
