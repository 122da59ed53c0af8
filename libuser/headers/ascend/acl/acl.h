/* SPDX-License-Identifier: MIT */
/* AscendCL, the host API of Ascend C programs. */
#ifndef HETACC_ACL_H
#define HETACC_ACL_H

#include "acl_rt.h"

#define ACL_MAJOR_VERSION 1
#define ACL_MINOR_VERSION 4
#define ACL_PATCH_VERSION 0

#ifdef __cplusplus
extern "C" {
#endif

/* @configPath is NULL, empty or a readable file, whose settings are hints. */
aclError aclInit(const char *configPath);
aclError aclFinalize(void);
aclError aclrtGetVersion(int32_t *major, int32_t *minor, int32_t *patch);

/*
 * Why this thread's last call failed, or NULL if none has since it last asked.
 * The text lasts until the thread's next failure.
 */
const char *aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif

#endif /* HETACC_ACL_H */
