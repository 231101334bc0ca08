// The system's OpenCL loader, which is opened at the first use. Handles are void pointers here.
#ifndef CJ_OPENCL_LOADER_H
#define CJ_OPENCL_LOADER_H

#include "cudajit.h"

// The values of Khronos' cl.h.
enum {
  CL_DEVICE_TYPE_GPU = 4,
  CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
  CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
  CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
  CL_DEVICE_ADDRESS_BITS = 0x100d,
  CL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
  CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101e,
  CL_DEVICE_GLOBAL_MEM_SIZE = 0x101f,
  CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
  CL_DEVICE_NAME = 0x102b,
  CL_DEVICE_VERSION = 0x102f,
  CL_DEVICE_SVM_CAPABILITIES = 0x1053,
  CL_DEVICE_SVM_COARSE_GRAIN_BUFFER = 1,
  CL_DEVICE_SVM_FINE_GRAIN_BUFFER = 2,
  CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 0x80,
  CL_QUEUE_PROFILING_ENABLE = 2,
  CL_MEM_USE_HOST_PTR = 1 << 3,
  CL_MEM_READ_WRITE = 1,
  CL_MEM_SVM_FINE_GRAIN_BUFFER = 0x400,
  CL_MEM_OBJECT_IMAGE2D = 0x10f1,
  CL_ADDRESS_NONE = 0x1130,
  CL_FILTER_NEAREST = 0x1140,
  CL_FILTER_LINEAR = 0x1141,
  CL_PROGRAM_BUILD_LOG = 0x1183,
  CL_KERNEL_WORK_GROUP_SIZE = 0x11b0,
  CL_KERNEL_LOCAL_MEM_SIZE = 0x11b2,
  CL_KERNEL_PRIVATE_MEM_SIZE = 0x11b4,
  CL_KERNEL_EXEC_INFO_SVM_PTRS = 0x11b6,
  CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11d3,
  CL_PROFILING_COMMAND_END = 0x1283,

  CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
  CL_OUT_OF_RESOURCES = -5,
  CL_OUT_OF_HOST_MEMORY = -6,
  CL_IMAGE_FORMAT_NOT_SUPPORTED = -10,
  CL_BUILD_PROGRAM_FAILURE = -11,
  CL_INVALID_BUILD_OPTIONS = -43,
  CL_INVALID_WORK_GROUP_SIZE = -54,
  CL_INVALID_BUFFER_SIZE = -61
};

#define CJ_CL_QUERY unsigned, size_t, void *, size_t *
#define CJ_CL_EVENTS unsigned, void *const *, void **
// The functions of OpenCL 1.2, followed by those for shared virtual memory, which may be missing.
#define CJ_CL_FUNCTIONS(F)                                                                         \
  F(int, clGetPlatformIDs, unsigned, void **, unsigned *)                                          \
  F(int, clGetDeviceIDs, void *, uint64_t, unsigned, void **, unsigned *)                          \
  F(int, clGetDeviceInfo, void *, CJ_CL_QUERY)                                                     \
  F(void *, clCreateContext, void *, unsigned, void *const *, void *, void *, int *)               \
  F(int, clReleaseContext, void *)                                                                 \
  F(void *, clCreateCommandQueue, void *, void *, uint64_t, int *)                                 \
  F(int, clReleaseCommandQueue, void *)                                                            \
  F(int, clFlush, void *)                                                                          \
  F(int, clFinish, void *)                                                                         \
  F(void *, clCreateBuffer, void *, uint64_t, size_t, void *, int *)                               \
  F(void *, clCreateImage, void *, uint64_t, const void *, const void *, void *, int *)            \
  F(int, clReleaseMemObject, void *)                                                               \
  F(void *, clCreateSampler, void *, unsigned, unsigned, unsigned, int *)                          \
  F(int, clReleaseSampler, void *)                                                                 \
  F(int, clEnqueueReadBuffer, void *, void *, unsigned, size_t, size_t, void *, CJ_CL_EVENTS)      \
  F(int, clEnqueueWriteBuffer, void *, void *, unsigned, size_t, size_t, const void *,             \
    CJ_CL_EVENTS)                                                                                  \
  F(int, clEnqueueCopyBuffer, void *, void *, void *, size_t, size_t, size_t, CJ_CL_EVENTS)        \
  F(int, clEnqueueFillBuffer, void *, void *, const void *, size_t, size_t, size_t, CJ_CL_EVENTS)  \
  F(int, clEnqueueReadImage, void *, void *, unsigned, const size_t *, const size_t *, size_t,     \
    size_t, void *, CJ_CL_EVENTS)                                                                  \
  F(int, clEnqueueWriteImage, void *, void *, unsigned, const size_t *, const size_t *, size_t,    \
    size_t, void *, CJ_CL_EVENTS)                                                                  \
  F(int, clEnqueueMarkerWithWaitList, void *, CJ_CL_EVENTS)                                        \
  F(int, clWaitForEvents, unsigned, void *const *)                                                 \
  F(int, clGetEventInfo, void *, CJ_CL_QUERY)                                                      \
  F(int, clGetEventProfilingInfo, void *, CJ_CL_QUERY)                                             \
  F(int, clRetainEvent, void *)                                                                    \
  F(int, clReleaseEvent, void *)                                                                   \
  F(void *, clCreateProgramWithSource, void *, unsigned, const char *const *, const size_t *,      \
    int *)                                                                                         \
  F(int, clBuildProgram, void *, unsigned, void *const *, const char *, void *, void *)            \
  F(int, clGetProgramBuildInfo, void *, void *, CJ_CL_QUERY)                                       \
  F(int, clReleaseProgram, void *)                                                                 \
  F(void *, clCreateKernel, void *, const char *, int *)                                           \
  F(int, clGetKernelWorkGroupInfo, void *, void *, CJ_CL_QUERY)                                    \
  F(int, clSetKernelArg, void *, unsigned, size_t, const void *)                                   \
  F(int, clEnqueueNDRangeKernel, void *, void *, unsigned, const size_t *, const size_t *,         \
    const size_t *, CJ_CL_EVENTS)                                                                  \
  F(int, clReleaseKernel, void *)                                                                  \
  F(void *, clSVMAlloc, void *, uint64_t, size_t, unsigned)                                        \
  F(void, clSVMFree, void *, void *)                                                               \
  F(int, clEnqueueSVMMemcpy, void *, unsigned, void *, const void *, size_t, CJ_CL_EVENTS)         \
  F(int, clEnqueueSVMMemFill, void *, void *, const void *, size_t, size_t, CJ_CL_EVENTS)          \
  F(int, clSetKernelArgSVMPointer, void *, unsigned, const void *)                                 \
  F(int, clSetKernelExecInfo, void *, unsigned, size_t, const void *)

typedef struct {
#define CJ_MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__);
  CJ_CL_FUNCTIONS(CJ_MEMBER)
#undef CJ_MEMBER
} cj_opencl_loader;

extern cj_opencl_loader cj_cl;

// Lists the devices of all platforms, GPUs first. Returns an error if there is none.
enum { CJ_MOST_OPENCL_DEVICES = 64 };
cudajit_error *cj_opencl_devices(void *devices[CJ_MOST_OPENCL_DEVICES], size_t *count);

// Returns an error in a process that was forked after the loader was opened, because any OpenCL
// call could hang there.
cudajit_error *cj_opencl_usable(void);

// Returns NULL for a result of 0.
cudajit_error *cj_opencl_check(int result, const char *action);

#endif
