// SPDX-License-Identifier: MIT
/* CNRT's two sets of result codes, and each thread's last error. */
#include "runtime.h"

struct codes {
	cnrtRet_t current, legacy;
};

struct wording {
	cnrtRet_t code;
	const char *name, *description;
};

#define WORDING(name, value, description) { name, #name, description },
static const struct wording current_wordings[] = {
	HETACC_CNRT_CODES(WORDING){},
};
static const struct wording legacy_wordings[] = {
	HETACC_CNRT_LEGACY_CODES(WORDING){},
};

static _Thread_local struct codes last_error;

static struct codes codes_of(enum hetacc_status status)
{
	/* clang-format off */
	static const struct codes table[] = {
	[HETACC_NOT_READY]       = { cnrtErrorNotReady, CNRT_RET_ERR_NOT_READY },
	[HETACC_ERROR_VALUE]     = { cnrtErrorArgsInvalid, CNRT_RET_ERR_INVALID },
	[HETACC_ERROR_HANDLE]    = { cnrtErrorInvalidResourceHandle, CNRT_RET_ERR_INVALID },
	[HETACC_ERROR_DEVICE]    = { cnrtErrorDeviceInvalid, CNRT_RET_ERR_NODEV },
	[HETACC_ERROR_NO_DEVICE] = { cnrtErrorNoDevice, CNRT_RET_ERR_NODEV },
	[HETACC_ERROR_FORKED]    = { cnrtErrorInit, CNRT_RET_ERR_INIT },
	[HETACC_ERROR_MEMORY]    = { cnrtErrorNoMem, CNRT_RET_ERR_NOMEM },
	[HETACC_ERROR_LIMIT]     = { cnrtErrorNoMem, CNRT_RET_ERR_NORES },
	[HETACC_ERROR_POINTER]   = { cnrtErrorArgsInvalid, CNRT_RET_ERR_INVALID_POINTER },
	[HETACC_ERROR_RANGE]     = { cnrtErrorArgsInvalid, CNRT_RET_ERR_OUT_RANGE },
	[HETACC_ERROR_NOT_FOUND] = { cnrtErrorNoKernel, CNRT_RET_ERR_NO_EXIST },
	[HETACC_ERROR_PTX]       = { cnrtErrorInvalidKernel, CNRT_RET_ERR_UNSUPPORTED },
	[HETACC_ERROR_SHAPE]     = { cnrtErrorArgsInvalid, CNRT_RET_ERR_INVALID },
	[HETACC_ERROR_RESOURCES] = { cnrtErrorNoMem, CNRT_RET_ERR_NORES },
	[HETACC_ERROR_STATE]     = { cnrtErrorIllegalState, CNRT_RET_ERR_FUNC_CALL },
	[HETACC_ERROR_SYSTEM]    = { cnrtErrorSys, CNRT_RET_ERR_SYS },
	[HETACC_ERROR_TRAP]      = { cnrtErrorKernelUserTrap, CNRT_RET_ERR_MLU },
	[HETACC_ERROR_ASSERT]    = { cnrtErrorAssert, CNRT_RET_ERR_MLU },
	};
	/* clang-format on */

	if (status < sizeof(table) / sizeof(*table) && table[status].current)
		return table[status];
	if (hetacc_is_fault(status))
		return (struct codes){ cnrtErrorKernelTrap, CNRT_RET_ERR_MLU };
	return (struct codes){ cnrtErrorUnknown, CNRT_RET_ERR_UNKNOWN };
}

static cnrtRet_t pick(enum mlu_generation generation, struct codes codes)
{
	bool legacy = generation == MLU_EITHER ? mlu_is_legacy() :
						 generation == MLU_LEGACY;

	return legacy ? codes.legacy : codes.current;
}

cnrtRet_t mlu_result(enum mlu_generation generation, enum hetacc_status status)
{
	if (!status)
		return cnrtSuccess;
	if (status != HETACC_NOT_READY)
		last_error = codes_of(status);
	return pick(generation, codes_of(status));
}

cnrtRet_t mlu_bad_direction(void)
{
	last_error = (struct codes){ cnrtErrorMemcpyDirectionInvalid,
				     CNRT_RET_ERR_INVALID };
	return pick(MLU_EITHER, last_error);
}

enum hetacc_status mlu_need(const void *pointer, const char *name)
{
	return pointer ? HETACC_OK :
			 hetacc_error(HETACC_ERROR_VALUE, "%s is NULL", name);
}

static cnrtRet_t take_last_error(enum mlu_generation generation)
{
	struct codes codes = last_error;

	last_error = (struct codes){ cnrtSuccess, CNRT_RET_SUCCESS };
	return pick(generation, codes);
}

cnrtRet_t cnrtGetLastError(void)
{
	return take_last_error(MLU_CURRENT);
}

cnrtRet_t cnrtGetLastErr(void)
{
	return take_last_error(MLU_LEGACY);
}

cnrtRet_t cnrtPeekAtLastError(void)
{
	return last_error.current;
}

cnrtRet_t cnrtPeekLastErr(void)
{
	return last_error.legacy;
}

static const struct wording *search(const struct wording *list, cnrtRet_t code)
{
	while (list->name && list->code != code)
		list++;
	return list->name ? list : NULL;
}

static const struct wording *wording_of(cnrtRet_t code)
{
	static const struct wording unknown = { cnrtErrorUnknown,
						"cnrtErrorUnknown",
						"unknown error code" };
	const struct wording *current = search(current_wordings, code);
	const struct wording *legacy = search(legacy_wordings, code);

	/* No legacy call gives the warning that shares "not ready"'s number. */
	if (legacy &&
	    (!current || (mlu_is_legacy() && code != cnrtErrorNotReady)))
		return legacy;
	return current ? current : &unknown;
}

const char *cnrtGetErrorStr(cnrtRet_t code)
{
	return wording_of(code)->description;
}

const char *cnrtGetErrorName(cnrtRet_t code)
{
	return wording_of(code)->name;
}

void __hetacc_cnrt_check(int code, const char *call, const char *file, int line)
{
	const char *why = hetacc_last_message();

	if (!code)
		return;
	fflush(stdout);
	fprintf(stderr, "%s:%d: %s gave %d (%s): %s\n", file, line, call, code,
		cnrtGetErrorName(code), *why ? why : cnrtGetErrorStr(code));
	exit(1);
}
