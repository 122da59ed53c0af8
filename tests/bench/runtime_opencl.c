// SPDX-License-Identifier: MIT
/* The cost of launches in OpenCL, to set against runtime.cu's. */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>

#include "runtime.h"

static cl_command_queue queue;
static cl_kernel kernel;

static void launch_empty(void)
{
	const size_t one = 1;

	REQUIRE(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0,
				       NULL, NULL));
}

static void finish(void)
{
	REQUIRE(clFinish(queue));
}

int main(void)
{
	const char *source = "kernel void empty(void) {}";
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_int status;

	REQUIRE(clGetPlatformIDs(1, &platform, NULL));
	REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	REQUIRE(status);
	queue = clCreateCommandQueueWithProperties(context, device, NULL,
						   &status);
	REQUIRE(status);
	program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
	REQUIRE(status);
	REQUIRE(clBuildProgram(program, 1, &device, "", NULL, NULL));
	kernel = clCreateKernel(program, "empty", &status);
	REQUIRE(status);
	measure_launches();
	return 0;
}
