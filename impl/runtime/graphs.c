// Graphs and their instances. A node can depend only on nodes that were added before it, so a
// launch queues the nodes in that order. A captured graph is one node, whose parts we do not know.
#include "graph_work.h"

#include <stdlib.h>

struct CUgraphNode_st {
  cudaGraph_t graph;
  size_t index;
  unsigned long long id; // by which its instances know it
  cj_rt_work *work;
};

// An instance is a graph too. Its nodes are copies that have the same ids.
struct CUgraph_st {
  cudaGraphNode_t *nodes;
  size_t count;
};

static cudaGraph_t graph_of(cudaGraphExec_t instance) { return (cudaGraph_t)instance; }

static bool is_captured(cudaGraph_t graph) {
  return graph->count && graph->nodes[0]->work->type == cudaGraphNodeTypeGraph;
}

// Takes over the work, even if it fails. NULL stands for a failure to make the work.
static cudaError_t append(cudaGraph_t graph, cj_rt_work *work, cudaGraphNode_t *node) {
  static atomic_ullong last_id;
  if (!work) return cudaPeekAtLastError();
  cudaGraphNode_t made = malloc(sizeof *made);
  // The list is full whenever its length is a power of two.
  void *nodes =
      graph->count & (graph->count - 1)
          ? (void *)graph->nodes
          : realloc((void *)graph->nodes, (2 * graph->count + 1) * sizeof(cudaGraphNode_t));
  if (nodes) graph->nodes = (cudaGraphNode_t *)nodes;
  if (!nodes || !made) return free(made), cj_rt_release_work(work), CJ_RT_NO_MEMORY;
  *made = (struct CUgraphNode_st){graph, graph->count, ++last_id, work};
  *node = graph->nodes[graph->count++] = made;
  return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  CJ_RT_REQUIRE(graph && !flags);
  return (*graph = calloc(1, sizeof **graph)) ? cudaSuccess : CJ_RT_NO_MEMORY;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  CJ_RT_REQUIRE(graph);
  for (size_t i = 0; i < graph->count; i++) {
    cj_rt_release_work(graph->nodes[i]->work);
    free(graph->nodes[i]);
  }
  free((void *)graph->nodes);
  free(graph);
  return cudaSuccess;
}

cudaError_t cj_rt_graph_of_capture(cudajit_graph *capture, cudaGraph_t *graph) {
  cudaError_t error = cudaGraphCreate(graph, 0);
  if (error) return cudajit_graph_release(capture), error;
  error = append(*graph, cj_rt_captured_work(capture), &(cudaGraphNode_t){0});
  if (error) cudaGraphDestroy(*graph), *graph = NULL;
  return error;
}

static cudaError_t copy_graph(cudaGraph_t *copy, cudaGraph_t graph, bool keep_ids) {
  CJ_RT_REQUIRE(graph);
  CJ_RT_TRY(cudaGraphCreate(copy, 0));
  for (size_t i = 0; i < graph->count; i++) {
    cudaGraphNode_t node = NULL;
    graph->nodes[i]->work->references++;
    cudaError_t error = append(*copy, graph->nodes[i]->work, &node);
    if (error) return cudaGraphDestroy(*copy), *copy = NULL, error;
    if (keep_ids) node->id = graph->nodes[i]->id;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *copy, cudaGraph_t graph) {
  return copy_graph(copy, graph, false);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  CJ_RT_REQUIRE(graph && count);
  if (is_captured(graph))
    return cj_rt_fail(cudaErrorNotSupported, "the nodes of a captured graph cannot be listed");
  for (size_t i = 0; nodes && i < *count; i++) nodes[i] = i < graph->count ? graph->nodes[i] : NULL;
  if (!nodes || *count > graph->count) *count = graph->count;
  return cudaSuccess;
}

// ---- Adding nodes

static cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                       size_t count, cj_rt_work *work) {
  bool is_valid = node && graph && (after || !count);
  for (size_t i = 0; is_valid && i < count; i++) is_valid = after[i] && after[i]->graph == graph;
  if (is_valid) return append(graph, work, node);
  cj_rt_release_work(work);
  return cj_rt_fail(cudaErrorInvalidValue, "a node needs a graph that holds all its dependencies");
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *kernel) {
  return add(node, graph, after, count, cj_rt_kernel_work(kernel));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemcpy3DParms *copy) {
  return add(node, graph, after, count, cj_rt_copy_work(copy));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count, void *to,
                                     const void *from, size_t size, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms copy = {.srcPtr = make_cudaPitchedPtr((void *)from, size, size, 1),
                                  .dstPtr = make_cudaPitchedPtr(to, size, size, 1),
                                  .extent = make_cudaExtent(size, 1, 1),
                                  .kind = kind};
  return cudaGraphAddMemcpyNode(node, graph, after, count, &copy);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemsetParams *fill) {
  return add(node, graph, after, count, cj_rt_fill_work(fill));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const cudaHostNodeParams *call) {
  return add(node, graph, after, count, cj_rt_host_work(call));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t count) {
  return add(node, graph, after, count, cj_rt_empty_work());
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *kernel) {
  CJ_RT_REQUIRE(node && node->work->type == cudaGraphNodeTypeKernel);
  cj_rt_work *work = cj_rt_kernel_work(kernel);
  if (!work) return cudaPeekAtLastError();
  cj_rt_release_work(node->work);
  node->work = work;
  return cudaSuccess;
}

// ---- Instances

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph,
                                 unsigned long long flags) {
  CJ_RT_REQUIRE(instance && !(flags & cudaGraphInstantiateFlagDeviceLaunch));
  cudaGraph_t copy = NULL;
  CJ_RT_TRY(copy_graph(&copy, graph, true));
  *instance = (cudaGraphExec_t)copy;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *instance, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(instance, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *kernel) {
  cudaGraph_t own = graph_of(instance);
  CJ_RT_REQUIRE(instance && node && node->index < own->count &&
                own->nodes[node->index]->id == node->id);
  return cudaGraphKernelNodeSetParams(own->nodes[node->index], kernel);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome) {
  CJ_RT_REQUIRE(instance && graph && outcome);
  cudaGraph_t own = graph_of(instance);
  *outcome = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateSuccess};
  if (own->count != graph->count) {
    outcome->result = cudaGraphExecUpdateErrorTopologyChanged;
    return cj_rt_fail(cudaErrorGraphExecUpdateFailure, "the graph has another number of nodes");
  }
  for (size_t i = 0; i < own->count; i++) {
    graph->nodes[i]->work->references++;
    cj_rt_release_work(own->nodes[i]->work);
    own->nodes[i]->work = graph->nodes[i]->work;
  }
  return cudaSuccess;
}

// A launch needs nothing to be uploaded first.
cudaError_t cudaGraphUpload(cudaGraphExec_t instance, cudaStream_t stream) {
  CJ_RT_REQUIRE(instance);
  return cudaStreamGetDevice(stream, &(int){0});
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  CJ_RT_REQUIRE(instance);
  cudaGraph_t own = graph_of(instance);
  for (size_t i = 0; i < own->count; i++) CJ_RT_TRY(cj_rt_queue_work(own->nodes[i]->work, stream));
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  return cudaGraphDestroy(graph_of(instance));
}
