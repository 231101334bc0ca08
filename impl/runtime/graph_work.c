#include "graph_work.h"

#include <stdlib.h>
#include <string.h>

static cj_rt_work *make_work(cudaGraphNodeType type, size_t more_bytes) {
  cj_rt_work *work = calloc(1, sizeof *work + more_bytes);
  if (!work) return (void)CJ_RT_NO_MEMORY, NULL;
  atomic_init(&work->references, 1);
  work->type = type;
  return work;
}

static cj_rt_work *refuse(const char *what) {
  cj_rt_fail(cudaErrorInvalidValue, "%s", what);
  return NULL;
}

static size_t room_for(const cudajit_param_info *param) {
  return (param->size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
}

cj_rt_work *cj_rt_kernel_work(const cudaKernelNodeParams *kernel) {
  if (!kernel) return refuse("a kernel node needs its parameters");
  cj_rt_device *device = cj_rt_current();
  cj_rt_kernel *found = NULL;
  if (!device || cj_rt_find_kernel(device, kernel->func, &found)) return NULL;
  const cudajit_param_info *const *params = cudajit_kernel_describe(found->kernel)->params;
  size_t count = cj_rt_own_parameters(found);
  if (count && !kernel->kernelParams) return refuse("a kernel node needs kernelParams");
  size_t size = count * sizeof(void *);
  for (size_t i = 0; i < count; i++) size += room_for(params[i]);
  cj_rt_work *work = make_work(cudaGraphNodeTypeKernel, size);
  if (!work) return NULL;
  work->kernel = *kernel;
  work->kernel.kernelParams = work->args;
  char *value = (char *)(work->args + count);
  for (size_t i = 0; i < count; value += room_for(params[i++]))
    work->args[i] = memcpy(value, kernel->kernelParams[i], params[i]->size);
  return work;
}

cj_rt_work *cj_rt_copy_work(const cudaMemcpy3DParms *copy) {
  if (!copy) return refuse("a memcpy node needs its parameters");
  cj_rt_work *work = make_work(cudaGraphNodeTypeMemcpy, 0);
  if (work) work->copy = *copy;
  return work;
}

cj_rt_work *cj_rt_fill_work(const cudaMemsetParams *fill) {
  if (!fill || (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4))
    return refuse("a memset node needs an elementSize of 1, 2 or 4");
  cj_rt_work *work = make_work(cudaGraphNodeTypeMemset, 0);
  if (work) work->fill = *fill;
  return work;
}

cj_rt_work *cj_rt_host_work(const cudaHostNodeParams *call) {
  if (!call || !call->fn) return refuse("a host node needs a function");
  cj_rt_work *work = make_work(cudaGraphNodeTypeHost, 0);
  if (work) work->call = *call;
  return work;
}

cj_rt_work *cj_rt_empty_work(void) { return make_work(cudaGraphNodeTypeEmpty, 0); }

cj_rt_work *cj_rt_captured_work(cudajit_graph *capture) {
  cj_rt_work *work = make_work(cudaGraphNodeTypeGraph, 0);
  if (work) work->capture = capture;
  else cudajit_graph_release(capture);
  return work;
}

static cudaError_t queue_fill(const cudaMemsetParams *fill, cudaStream_t stream) {
  size_t size = fill->elementSize;
  size_t row_bytes = fill->width * size;
  size_t pitch = fill->height > 1 ? fill->pitch : row_bytes;
  uint8_t bytes[sizeof fill->value];
  memcpy(bytes, &fill->value, sizeof bytes);
  if (!row_bytes || !fill->height || memcmp(bytes, bytes + 1, size - 1) == 0)
    return cudaMemset2DAsync(fill->dst, pitch, bytes[0], row_bytes, fill->height, stream);
  // cudajit.h fills with only one byte. So we write one element, and double it until all are
  // filled.
  char *first = fill->dst;
  for (size_t i = 0; i < size; i++) CJ_RT_TRY(cudaMemsetAsync(first + i, bytes[i], 1, stream));
  for (size_t done = size; done < row_bytes; done *= 2)
    CJ_RT_TRY(cudaMemcpyAsync(first + done, first,
                              done < row_bytes - done ? done : row_bytes - done,
                              cudaMemcpyDeviceToDevice, stream));
  for (size_t done = 1; done < fill->height; done *= 2)
    CJ_RT_TRY(cudaMemcpy2DAsync(first + done * pitch, pitch, first, pitch, row_bytes,
                                done < fill->height - done ? done : fill->height - done,
                                cudaMemcpyDeviceToDevice, stream));
  return cudaSuccess;
}

static cudaError_t queue_capture(cudajit_graph *capture, cudaStream_t stream) {
  cj_rt_device *device = NULL;
  cudajit_stream *own = NULL;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own));
  return cj_rt_check(device, cudajit_graph_launch(capture, own));
}

cudaError_t cj_rt_queue_work(const cj_rt_work *work, cudaStream_t stream) {
  switch (work->type) {
  case cudaGraphNodeTypeKernel:
    return cudaLaunchKernel(work->kernel.func, work->kernel.gridDim, work->kernel.blockDim,
                            work->kernel.kernelParams, work->kernel.sharedMemBytes, stream);
  case cudaGraphNodeTypeMemcpy:
    return cudaMemcpy3DAsync(&work->copy, stream);
  case cudaGraphNodeTypeMemset:
    return queue_fill(&work->fill, stream);
  case cudaGraphNodeTypeHost:
    return cudaLaunchHostFunc(stream, work->call.fn, work->call.userData);
  case cudaGraphNodeTypeGraph:
    return queue_capture(work->capture, stream);
  default:
    return cudaSuccess;
  }
}

void cj_rt_release_work(cj_rt_work *work) {
  if (!work || --work->references) return;
  if (work->type == cudaGraphNodeTypeGraph) cudajit_graph_release(work->capture);
  free(work);
}
