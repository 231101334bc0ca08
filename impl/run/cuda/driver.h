// The part of NVIDIA's driver API that we call, loaded at run time.
#ifndef CJ_DRIVER_H
#define CJ_DRIVER_H

#include "base/os/library.h"
#include "cudajit.h"

#include <stdbool.h>

// Handles are declared as void *, and devices and enums as int. Device addresses are void * too,
// which a 64-bit machine passes in the same way as the driver's integer type. Every function
// returns a CUresult. The names are the exact exported ones, and CUDA 11.0 has them all.
#define CJ_DRIVER_FUNCTIONS(F)                                                                     \
  F(cuInit, unsigned)                                                                              \
  F(cuDriverGetVersion, int *)                                                                     \
  F(cuGetErrorName, int, const char **)                                                            \
  F(cuGetErrorString, int, const char **)                                                          \
  F(cuDeviceGetCount, int *)                                                                       \
  F(cuDeviceGet, int *, int)                                                                       \
  F(cuDeviceGetName, char *, int, int)                                                             \
  F(cuDeviceGetAttribute, int *, int, int)                                                         \
  F(cuDeviceTotalMem_v2, size_t *, int)                                                            \
  F(cuDevicePrimaryCtxRetain, void **, int)                                                        \
  F(cuDevicePrimaryCtxRelease_v2, int)                                                             \
  F(cuCtxGetCurrent, void **)                                                                      \
  F(cuCtxPushCurrent_v2, void *)                                                                   \
  F(cuCtxPopCurrent_v2, void **)                                                                   \
  F(cuCtxGetDevice, int *)                                                                         \
  F(cuCtxSynchronize, void)                                                                        \
  F(cuMemAlloc_v2, void **, size_t)                                                                \
  F(cuMemFree_v2, void *)                                                                          \
  F(cuMemAllocHost_v2, void **, size_t)                                                            \
  F(cuMemFreeHost, void *)                                                                         \
  F(cuMemcpyHtoDAsync_v2, void *, const void *, size_t, void *)                                    \
  F(cuMemcpyDtoHAsync_v2, void *, const void *, size_t, void *)                                    \
  F(cuMemcpyDtoDAsync_v2, void *, const void *, size_t, void *)                                    \
  F(cuMemsetD8Async, void *, unsigned char, size_t, void *)                                        \
  F(cuStreamCreate, void **, unsigned)                                                             \
  F(cuStreamDestroy_v2, void *)                                                                    \
  F(cuStreamSynchronize, void *)                                                                   \
  F(cuStreamWaitEvent, void *, void *, unsigned)                                                   \
  F(cuEventCreate, void **, unsigned)                                                              \
  F(cuEventDestroy_v2, void *)                                                                     \
  F(cuEventRecord, void *, void *)                                                                 \
  F(cuEventQuery, void *)                                                                          \
  F(cuEventSynchronize, void *)                                                                    \
  F(cuEventElapsedTime, float *, void *, void *)                                                   \
  F(cuArray3DCreate_v2, void **, const void *)                                                     \
  F(cuArrayDestroy, void *)                                                                        \
  F(cuMemcpy3DAsync_v2, const void *, void *)                                                      \
  F(cuTexObjectCreate, uint64_t *, const void *, const void *, const void *)                       \
  F(cuTexObjectDestroy, uint64_t)                                                                  \
  F(cuSurfObjectCreate, uint64_t *, const void *)                                                  \
  F(cuSurfObjectDestroy, uint64_t)                                                                 \
  F(cuLinkCreate_v2, unsigned, int *, void **, void **)                                            \
  F(cuLinkAddData_v2, void *, int, const void *, size_t, const char *, unsigned, int *, void **)   \
  F(cuLinkComplete, void *, void **, size_t *)                                                     \
  F(cuLinkDestroy, void *)                                                                         \
  F(cuModuleLoadDataEx, void **, const void *, unsigned, int *, void **)                           \
  F(cuModuleUnload, void *)                                                                        \
  F(cuModuleGetFunction, void **, void *, const char *)                                            \
  F(cuModuleGetGlobal_v2, void **, size_t *, void *, const char *)                                 \
  F(cuFuncGetAttribute, int *, int, void *)                                                        \
  F(cuFuncSetAttribute, void *, int, int)                                                          \
  F(cuOccupancyMaxPotentialBlockSize, int *, int *, void *, void *, size_t, int)                   \
  F(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, void *, int, size_t)                       \
  F(cuLaunchCooperativeKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, void *, void **)                                                                     \
  F(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,  \
    void *, void **, void **)

// These may be NULL. Some are newer than CUDA 11.0, and a library that stands in for the driver may
// lack the others, because no plain launch or copy needs them.
#define CJ_OPTIONAL_DRIVER_FUNCTIONS(F)                                                            \
  F(cuDeviceGetUuid, void *, int)                                                                  \
  F(cuDeviceGetUuid_v2, void *, int)                                                               \
  F(cuMemGetInfo_v2, size_t *, size_t *)                                                           \
  F(cuMemAllocManaged, void **, size_t, unsigned)                                                  \
  F(cuMemAllocAsync, void **, size_t, void *)                                                      \
  F(cuMemFreeAsync, void *, void *)                                                                \
  F(cuMemHostRegister_v2, void *, size_t, unsigned)                                                \
  F(cuMemHostGetDevicePointer_v2, void **, void *, unsigned)                                       \
  F(cuMemHostUnregister, void *)                                                                   \
  F(cuMemcpy3DPeerAsync, const void *, void *)                                                     \
  F(cuPointerGetAttributes, unsigned, const int *, void **, const void *)                          \
  F(cuTensorMapEncodeTiled, void *, int, unsigned, void *, const uint64_t *, const uint64_t *,     \
    const uint32_t *, const uint32_t *, int, int, int, int)                                        \
  F(cuStreamCreateWithPriority, void **, unsigned, int)                                            \
  F(cuStreamQuery, void *)                                                                         \
  F(cuLaunchHostFunc, void *, uintptr_t, void *)                                                   \
  F(cuStreamBeginCapture_v2, void *, int)                                                          \
  F(cuStreamEndCapture, void *, void **)                                                           \
  F(cuGraphInstantiate_v2, void **, void *, void **, char *, size_t)                               \
  F(cuGraphDestroy, void *)                                                                        \
  F(cuGraphLaunch, void *, void *)                                                                 \
  F(cuGraphExecDestroy, void *)                                                                    \
  F(cuOccupancyMaxActiveClusters, int *, void *, const void *)                                     \
  F(cuLaunchKernelEx, const void *, void *, void **, void **)

typedef struct {
#define CJ_DRIVER_FIELD(name, ...) int (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
  CJ_DRIVER_FUNCTIONS(CJ_DRIVER_FIELD)
  CJ_OPTIONAL_DRIVER_FUNCTIONS(CJ_DRIVER_FIELD)
#undef CJ_DRIVER_FIELD
  int version;
} cj_driver;

enum {
  CU_INVALID_VALUE = 1,
  CU_OUT_OF_MEMORY = 2,
  CU_NOT_INITIALIZED = 3,
  CU_STUB_LIBRARY = 34,
  CU_NO_DEVICE = 100,
  CU_UNSUPPORTED_PTX_VERSION = 222,
  CU_CONTAINED = 226,
  CU_INVALID_HANDLE = 400,
  CU_NOT_READY = 600,
  CU_ILLEGAL_ADDRESS = 700,
  CU_LAUNCH_OUT_OF_RESOURCES = 701,
  CU_LAUNCH_TIMEOUT = 702,
  CU_ASSERT = 710,
  CU_HARDWARE_STACK_ERROR = 714, // the first of a range of kernel faults
  CU_LAUNCH_FAILED = 719,        // the last of that range
  CU_COOPERATIVE_LAUNCH_TOO_LARGE = 720,
  CU_TENSOR_MEMORY_LEAK = 721,
  CU_NOT_SUPPORTED = 801,
  CU_SYSTEM_DRIVER_MISMATCH = 803,
  CU_MPS_CLIENT_TERMINATED = 810,
  CU_EXTERNAL_DEVICE = 911,
  CU_INVALID_CLUSTER_SIZE = 912
};

// These are valid once cj_driver_load has succeeded. The functions of cj_cu can be called at any
// time, and those of cj_cu_direct only during a visit (see base/os/library.h).
extern cj_driver cj_cu, cj_cu_direct;
extern cj_library cj_driver_library;

// What a call gives if it cannot reach the driver, as the start of a cj_gate_rules.
#define CJ_DRIVER_REFUSALS CU_NOT_INITIALIZED, CU_OUT_OF_MEMORY
// Turns the result of cj_visit_begin into a CUresult.
int cj_driver_result(int failure);

// The name or path of the driver's library.
const char *cj_driver_path(void);
// Tells whether this is the child of a static program that had loaded the library. The child must
// load a copy of its own.
bool cj_driver_part_is_inherited(const cj_library *library);
// Loads the library, but does not call cuInit, after which the child of a fork cannot use a GPU.
cudajit_error *cj_driver_open(void);
// Loads the library and calls cuInit.
cudajit_error *cj_driver_load(void);
// Returns the error for a function that the driver does not have.
cudajit_error *cj_driver_lacks(const char *function);
// After such a result, the process cannot use the context again.
bool cj_loses_context(int result);

// Returns NULL for a result of 0. In the message, `action` follows "cannot". `detail` may be NULL.
cudajit_error *cj_driver_check(int result, const char *action, const char *detail);

#endif
