// The ABIs of the hosts. Kernels follow their host's, so that both sides agree on their data.
#ifndef CJ_ABI_H
#define CJ_ABI_H

#include "base/os/platform.h"

#ifdef __cplusplus
extern "C" {
#endif

// bridge/clang/host_abi.cpp has their rules.
typedef enum { CJ_ABI_LINUX_X86_64, CJ_ABI_LINUX_AARCH64, CJ_ABI_WINDOWS_X64, CJ_ABI_COUNT } cj_abi;

static inline const char *cj_abi_name(cj_abi abi) {
  return abi == CJ_ABI_LINUX_X86_64    ? "linux-x86_64"
         : abi == CJ_ABI_LINUX_AARCH64 ? "linux-aarch64"
                                       : "windows-x64";
}

// Returns CJ_ABI_COUNT for an unknown name.
cj_abi cj_abi_named(const char *name);

#ifdef __cplusplus
}
#endif

#endif
