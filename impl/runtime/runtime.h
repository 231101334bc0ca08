// What the files of libcudajit-runtime.a share. The library implements CUDA's run-time API with
// cudajit.h alone.
#ifndef CJ_RUNTIME_H
#define CJ_RUNTIME_H

#include "cudajit.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdbool.h>

#include <cudajit/translation.h>

enum { CJ_RT_MOST_DEVICES = 16 };

typedef struct {
  int number;
  bool is_gpu;
  cudajit_device *device;
  const cudajit_device_info *info;
  cudajit_stream *standard;  // the default stream
  _Atomic cudaError_t fault; // once a kernel has faulted, every call on the device fails
  _Atomic unsigned flags;
  _Atomic size_t limits[cudaLimitPersistingL2CacheSize + 1]; // only remembered, for the CPU
} cj_rt_device;

// ---- errors.c

// These two make a failure the thread's last error, and return its code. The first frees the error,
// which may be NULL. `device` may be NULL.
cudaError_t cj_rt_check(cj_rt_device *device, cudajit_error *error);
__attribute__((format(printf, 2, 3))) cudaError_t cj_rt_fail(cudaError_t code, const char *format,
                                                             ...);
// Makes an earlier fault the last error again, and keeps its text.
cudaError_t cj_rt_repeat(cudaError_t fault);
// Makes the program print each fault of a kernel, and end with the status 1 if there was one.
void cj_rt_report_faults(void);

#define CJ_RT_TRY(call)                                                                            \
  do {                                                                                             \
    cudaError_t failure_ = (call);                                                                 \
    if (failure_) return failure_;                                                                 \
  } while (0)
#define CJ_RT_REQUIRE(condition)                                                                   \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      cj_rt_fail(cudaErrorInvalidValue, "%s needs %s", __func__, #condition);                      \
      return cudaErrorInvalidValue;                                                                \
    }                                                                                              \
  } while (0)
#define CJ_RT_NO_MEMORY                                                                            \
  (cj_rt_fail(cudaErrorMemoryAllocation, "on the host"), cudaErrorMemoryAllocation)

// ---- devices.c

// Sets what the program runs on if CUDAJIT_DEVICE is not set.
void cj_rt_prefer(const char *id);
// Both return NULL after a failure, which is then the thread's last error.
cj_rt_device *cj_rt_device_at(int number);
cj_rt_device *cj_rt_current(void);
// Declares a variable for the thread's device, or returns an error.
#define CJ_RT_CURRENT(name)                                                                        \
  cj_rt_device *name = cj_rt_current(); /* NOLINT(bugprone-macro-parentheses) */                   \
  if (!(name)) return cudaPeekAtLastError()
// Calls a function of the driver with up to four words. If there is a device, its context is
// current.
#define CJ_RT_DRIVER(device, name, ...) cj_rt_call_driver(device, name, (uintptr_t[4]){__VA_ARGS__})
cudaError_t cj_rt_call_driver(cj_rt_device *device, const char *name, const uintptr_t words[4]);
// The driver's number for a GPU.
int cj_rt_ordinal(const cj_rt_device *device);

// ---- memory.c

typedef struct {
  const char *start;
  size_t size;
  cudaMemoryType type; // cudaMemoryTypeUnregistered if we do not know the pointer
  enum { CJ_RT_ALLOCATED, CJ_RT_REGISTERED, CJ_RT_VARIABLE } origin;
  cj_rt_device *device;
  char *for_kernels;
} cj_rt_memory;

cj_rt_memory cj_rt_find_memory(const void *pointer);
cudaError_t cj_rt_add_memory(cj_rt_memory memory);
void cj_rt_forget_variable(const void *start);
void cj_rt_free_all_memory(cj_rt_device *device);

// ---- copies.c

// Tells on which device a side of a copy is. NULL means the host.
cj_rt_device *cj_rt_side(cj_rt_device *current, const void *pointer, cudaMemcpyKind kind,
                         bool is_target);

// ---- arrays.c

struct cudaArray {
  cj_rt_device *device;
  cudajit_image *image;
  void *memory; // in place of the image
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
};

size_t cj_rt_texel_bytes(const cudaChannelFormatDesc *format);
// Sets the format and the channels.
cudaError_t cj_rt_describe_format(const cudaChannelFormatDesc *format, cudajit_image_desc *desc);
cudaError_t cj_rt_copy_with_array(const cudaMemcpy3DParms *copy, cudaStream_t stream);

// ---- streams.c

// Gives the stream's handle and its device. The three default streams are the current device's.
cudaError_t cj_rt_stream(cudaStream_t given, cj_rt_device **device, cudajit_stream **stream);
bool cj_rt_is_capturing(cudaStream_t stream);
// Queues a call of the function with a copy of the bytes, which comes from malloc.
cudaError_t cj_rt_call_later(cudaStream_t stream, void (*function)(void *), const void *bytes,
                             size_t size);

// ---- graphs.c

// Takes over the capture, even if it fails.
cudaError_t cj_rt_graph_of_capture(cudajit_graph *capture, cudaGraph_t *graph);

// ---- modules.c

typedef struct {
  cudajit_kernel *kernel;
  int arch;                                   // that its code was compiled for, such as 75
  _Atomic int dynamic_shared_bytes, carveout; // as the program has set them
  const cudajit_translated_entry *entry;      // NULL unless it was translated
  const cudajit_program *program;             // of its module
  cudajit_module *copy;                       // see large_blocks.c
  cudajit_kernel *for_large_blocks;
} cj_rt_kernel;

// Both load the code onto the device if that has not happened yet.
cudaError_t cj_rt_find_kernel(cj_rt_device *device, const void *function, cj_rt_kernel **kernel);
cudaError_t cj_rt_find_symbol(cj_rt_device *device, const void *symbol, char **memory,
                              size_t *size);
void cj_rt_unload_modules(cj_rt_device *device);

// ---- large_blocks.c

// Returns the kernel, or a copy with fewer registers if only that can run with the block.
cudajit_kernel *cj_rt_kernel_for_block(cj_rt_device *device, cj_rt_kernel *kernel,
                                       const uint32_t block[3]);

// ---- translations.c

// The compute capability that the kernels were translated for, such as 60, or 0 in other programs.
extern _Atomic int cj_rt_translated_arch;

cudaError_t cj_rt_load_translation(const cudajit_translation *translation, cj_rt_device *device,
                                   cudajit_module **module);
// Gives a variable its memory, which lasts until the device is reset.
cudaError_t cj_rt_place_variable(const cudajit_translated_entry *variable, cj_rt_device *device,
                                 void **memory);
// Returns how many of the kernel's parameters its CUDA source has. A translation adds others.
size_t cj_rt_own_parameters(const cj_rt_kernel *kernel);
cudaError_t cj_rt_launch_translated(cj_rt_device *device, const cj_rt_kernel *kernel,
                                    cudajit_launch_desc desc, cudaStream_t stream, void **args);

#endif
