/* SPDX-License-Identifier: MIT */
/* NVRTC: compiling CUDA at run time. The result is PTX, also as a "cubin". */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

/* clang-format off */
#define HETACC_NVRTC_RESULTS(X) \
	X(NVRTC_SUCCESS) \
	X(NVRTC_ERROR_OUT_OF_MEMORY) \
	X(NVRTC_ERROR_PROGRAM_CREATION_FAILURE) \
	X(NVRTC_ERROR_INVALID_INPUT) \
	X(NVRTC_ERROR_INVALID_PROGRAM) \
	X(NVRTC_ERROR_INVALID_OPTION) \
	X(NVRTC_ERROR_COMPILATION) \
	X(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE) \
	X(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
	X(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION) \
	X(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID) \
	X(NVRTC_ERROR_INTERNAL_ERROR)
/* clang-format on */

#define HETACC_NVRTC_RESULT(name) name,
typedef enum {
	HETACC_NVRTC_RESULTS(HETACC_NVRTC_RESULT)
} nvrtcResult;
#undef HETACC_NVRTC_RESULT

typedef struct _nvrtcProgram *nvrtcProgram;

#ifdef __cplusplus
extern "C" {
#endif

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *archs);
nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source,
			       const char *name, int count,
			       const char *const *headers,
			       const char *const *names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program,
				   const char *expression);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count,
				const char *const *options);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression,
				const char **lowered);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin);

#ifdef __cplusplus
}
#endif

#endif
