// What one node of a graph does. The work never changes, so graphs and their instances share it.
#ifndef CJ_GRAPH_WORK_H
#define CJ_GRAPH_WORK_H

#include "runtime.h"

typedef struct {
  atomic_size_t references;
  cudaGraphNodeType type; // cudaGraphNodeTypeGraph stands for a whole capture
  union {
    cudaKernelNodeParams kernel;
    cudaMemcpy3DParms copy;
    cudaMemsetParams fill;
    cudaHostNodeParams call;
    cudajit_graph *capture;
  };
  void *args[]; // of a kernel, followed by their values
} cj_rt_work;

// These return NULL after a failure, which is then the thread's last error.
cj_rt_work *cj_rt_kernel_work(const cudaKernelNodeParams *kernel);
cj_rt_work *cj_rt_copy_work(const cudaMemcpy3DParms *copy);
cj_rt_work *cj_rt_fill_work(const cudaMemsetParams *fill);
cj_rt_work *cj_rt_host_work(const cudaHostNodeParams *call);
cj_rt_work *cj_rt_empty_work(void);
// Takes over the capture, even if it fails.
cj_rt_work *cj_rt_captured_work(cudajit_graph *capture);

cudaError_t cj_rt_queue_work(const cj_rt_work *work, cudaStream_t stream);
void cj_rt_release_work(cj_rt_work *work);

#endif
