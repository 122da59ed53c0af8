// SPDX-License-Identifier: MIT
/* Plain C that compiles a kernel at run time, and runs it. */
#include <assert.h>
#include <string.h>

#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>

static const char source[] =
	"#include \"own/factor.h\"\n"
	"__device__ int total;\n"
	"static __constant__ int more;\n"
	"int times(int x) { return x * FACTOR + OFFSET; }\n"
	"template <int N> __global__ void put() { total = times(N) + more; }\n";

static void runs(void)
{
	const char *header = "#define FACTOR 6", *name = "own/factor.h";
	const char *options[] = { "--gpu-architecture=compute_70", "-DOFFSET=1",
				  "-default-device", "--std=c++17" };
	const char *kernel, *variable;
	nvrtcProgram program;
	CUfunction function;
	CUdeviceptr total, more;
	CUmodule module;
	size_t size;
	char *ptx;
	int value;

	assert(!nvrtcCreateProgram(&program, source, "put.cu", 1, &header,
				   &name));
	assert(!nvrtcAddNameExpression(program, "put<7>"));
	assert(!nvrtcAddNameExpression(program, "&total"));
	assert(nvrtcGetLoweredName(program, "put<7>", &kernel) ==
	       NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
	assert(!nvrtcCompileProgram(program, 4, options));
	assert(!nvrtcGetLoweredName(program, "put<7>", &kernel));
	assert(!nvrtcGetLoweredName(program, "&total", &variable));
	assert(!nvrtcGetPTXSize(program, &size));
	ptx = malloc(size);
	assert(!nvrtcGetPTX(program, ptx));

	assert(!cudaSetDevice(0));
	assert(!cuModuleLoadData(&module, ptx));
	assert(!cuModuleGetFunction(&function, module, kernel));
	assert(!cuModuleGetGlobal(&total, NULL, module, variable));
	assert(!cuModuleGetGlobal(&more, NULL, module, "more"));
	assert(!cuMemsetD32(more, 100, 1));
	assert(!cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL,
			       NULL));
	assert(!cuMemcpyDtoH(&value, total, sizeof(value)));
	assert(value == 143);
	assert(cuModuleLoadData(&module, "\177ELF") ==
	       CUDA_ERROR_NO_BINARY_FOR_GPU);
	assert(!nvrtcDestroyProgram(&program));
	free(ptx);
}

static void explains(void)
{
	const char *outside = "../outside.h";
	nvrtcProgram program;
	size_t size;
	char *log;

	assert(nvrtcCreateProgram(&program, "", NULL, 1, &outside, &outside) ==
	       NVRTC_ERROR_INVALID_INPUT);
	assert(!nvrtcCreateProgram(&program, "\nint x = y;", "my \"file\".cu",
				   0, NULL, NULL));
	assert(nvrtcCompileProgram(program, 0, NULL) ==
	       NVRTC_ERROR_COMPILATION);
	assert(!nvrtcGetProgramLogSize(program, &size));
	log = malloc(size);
	assert(!nvrtcGetProgramLog(program, log));
	assert(strstr(log, "my \"file\".cu:2:"));
	assert(!nvrtcDestroyProgram(&program));
	free(log);
}

int main(void)
{
	runs();
	explains();
	return 0;
}
