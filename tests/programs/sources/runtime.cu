// The run-time API.
#include "expect.h"

#include <cooperative_groups.h>
#include <cstring>

__global__ void append(int *number, int digit) { *number = 10 * *number + digit; }

static void errors_are_kept_until_they_are_read() {
  append<<<1, 2000>>>(nullptr, 0);
  EXPECT(cudaPeekAtLastError() != cudaSuccess && cudaGetLastError() != cudaSuccess);
  OK(cudaGetLastError());
  append<<<dim3(1, 0), 1>>>(nullptr, 0);
  EXPECT(cudaGetLastError() != cudaSuccess);
  int local;
  void *memory;
  FAILS(cudaFree(&local), cudaErrorInvalidValue);
  FAILS(cudaSetDevice(1000), cudaErrorInvalidDevice);
  FAILS(cudaMalloc(&memory, 1ULL << 50), cudaErrorMemoryAllocation);
  EXPECT(!std::strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady"));
  EXPECT(!std::strcmp(cudaGetErrorString(cudaSuccess), "no error"));
}

static void devices_describe_themselves() {
  cudaDeviceProp properties;
  int count, threads;
  size_t unused, total, limit;
  OK(cudaGetDeviceCount(&count));
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxBlockDimZ, 0));
  OK(cudaMemGetInfo(&unused, &total));
  EXPECT(count >= 1 && *properties.name && properties.warpSize == 32 && threads == 64);
  EXPECT(properties.sharedMemPerBlock == 49152 && properties.maxGridSize[1] == 65535);
  EXPECT(unused < total && total == properties.totalGlobalMem);
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  OK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  EXPECT(limit == 32 << 20);
}

static void all_kinds_of_memory_work() {
  int *managed, *pinned, *mapped, *ordered;
  std::vector<int> own(1024, 3);
  OK(cudaMallocManaged(&managed, sizeof(int)));
  OK(cudaMallocHost(&pinned, sizeof(int)));
  OK(cudaHostRegister(own.data(), 4096, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, &own[5], 0));
  cudaMemPool_t pool;
  uint64_t kept = 1 << 20;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  OK(cudaMemPoolTrimTo(pool, 0));
  EXPECT(cudaDeviceGetDefaultMemPool(&pool, 99) != cudaSuccess && cudaGetLastError());
  OK(cudaMallocAsync(&ordered, sizeof(int), nullptr));
  *managed = 1, *pinned = 2;
  OK(cudaMemPrefetchAsync(managed, sizeof(int), {cudaMemLocationTypeDevice, 0}, 0));
  OK(cudaMemAdvise(managed, sizeof(int), cudaMemAdviseSetAccessedBy,
                   {cudaMemLocationTypeDevice, 0}));
  OK(cudaMemcpy(ordered, pinned, sizeof(int), cudaMemcpyDefault));
  for (int *each : {managed, pinned, mapped, ordered}) append<<<1, 1>>>(each, 7);
  EXPECT(value_at(ordered) == 27 && *managed == 17 && *pinned == 27 && own[5] == 37);
  const std::pair<void *, cudaMemoryType> kinds[] = {{managed, cudaMemoryTypeManaged},
                                                     {pinned, cudaMemoryTypeHost},
                                                     {ordered, cudaMemoryTypeDevice},
                                                     {&own, cudaMemoryTypeUnregistered}};
  for (auto [pointer, type] : kinds) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    EXPECT(attributes.type == type);
  }
  OK(cudaFreeAsync(ordered, nullptr));
  OK(cudaHostUnregister(own.data()));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
}

static void boxes_are_copied() {
  char values[2][3][4], back[2][3][4] = {};
  for (int i = 0; i < 24; i++) ((char *)values)[i] = (char)i;
  cudaPitchedPtr box;
  OK(cudaMalloc3D(&box, make_cudaExtent(6, 4, 3)));
  OK(cudaMemset3D(box, 99, make_cudaExtent(6, 4, 3)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(values, 4, 4, 3);
  copy.dstPtr = box;
  copy.dstPos = make_cudaPos(2, 1, 1);
  copy.extent = make_cudaExtent(4, 3, 2);
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemcpy2D(back, 4, (char *)box.ptr + 8 * box.pitch + 1, box.pitch, 3, 2,
                  cudaMemcpyDeviceToHost));
  EXPECT(!std::memcmp(back, "\x63\x63\x63\0\x63\x0c\x0d\0", 8));
}

__global__ void sample(cudaTextureObject_t picture, cudaTextureObject_t line,
                       cudaSurfaceObject_t surface, float *out) {
  *out = tex2D<float>(picture, 1.0f, 1.5f) + tex1Dfetch<int>(line, 2);
  surf2Dwrite(7.0f, surface, 2 * sizeof(float), 0);
}

static void textures_and_surfaces_work() {
  float values[2][3] = {{1, 2, 3}, {10, 20, 30}}, replacement = 40, back[2][3];
  const int numbers[] = {100, 200, 300};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc array = {}, linear = {};
  OK(cudaMallocArray(&array.res.array.array, &format, 3, 2, cudaArraySurfaceLoadStore));
  OK(cudaMemcpy2DToArray(array.res.array.array, 0, 0, values, 12, 12, 2, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2DToArray(array.res.array.array, 4, 1, &replacement, 4, 4, 1,
                         cudaMemcpyHostToDevice));
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear = {zeros<int>(3), cudaCreateChannelDesc<int>(), sizeof numbers};
  OK(cudaMemcpy(linear.res.linear.devPtr, numbers, sizeof numbers, cudaMemcpyHostToDevice));
  cudaTextureDesc plain = {}, smooth = {};
  smooth.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t picture, line;
  cudaSurfaceObject_t surface;
  OK(cudaCreateTextureObject(&picture, &array, &smooth, nullptr));
  OK(cudaCreateTextureObject(&line, &linear, &plain, nullptr));
  OK(cudaCreateSurfaceObject(&surface, &array));
  float *out = zeros<float>();
  sample<<<1, 1>>>(picture, line, surface, out);
  EXPECT(value_at(out) == 325);
  OK(cudaMemcpy2DFromArray(back, 12, array.res.array.array, 0, 0, 12, 2, cudaMemcpyDeviceToHost));
  EXPECT(back[0][2] == 7 && back[1][0] == 10);
  OK(cudaDestroyTextureObject(line));
  OK(cudaDestroySurfaceObject(surface));
  OK(cudaFreeArray(array.res.array.array));
}

static void append_nine(void *number) { *(int *)number = 10 * *(int *)number + 9; }

static void streams_and_graphs_keep_their_order() {
  cudaStream_t first, second;
  cudaEvent_t start, end;
  int *number = zeros<int>(), *host;
  OK(cudaMallocHost(&host, 2 * sizeof *host));
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -1));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventRecord(start, first));
  append<<<1, 1, 0, first>>>(number, 1);
  OK(cudaEventRecord(end, first));
  OK(cudaStreamWaitEvent(second, end));
  OK(cudaMemcpyAsync(host, number, sizeof *host, cudaMemcpyDeviceToHost, second));
  OK(cudaStreamAddCallback(
      second, [](cudaStream_t, cudaError_t, void *data) { append_nine(data); }, host, 0));
  while (cudaStreamQuery(second) == cudaErrorNotReady) {}
  float milliseconds = -1;
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(*host == 19 && milliseconds >= 0);

  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaStreamCaptureStatus status;
  OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, first>>>(number, 2);
  OK(cudaMemcpyAsync(host, number, sizeof *host, cudaMemcpyDeviceToHost, first));
  OK(cudaLaunchHostFunc(first, append_nine, host));
  OK(cudaMemcpyAsync(host + 1, host, sizeof *host, cudaMemcpyHostToHost, first));
  OK(cudaStreamIsCapturing(first, &status));
  OK(cudaStreamEndCapture(first, &graph));
  OK(cudaGraphInstantiate(&instance, graph));
  OK(cudaGraphDestroy(graph));
  for (int i = 0; i < 2; i++) OK(cudaGraphLaunch(instance, cudaStreamPerThread));
  OK(cudaStreamSynchronize(cudaStreamPerThread));
  EXPECT(status == cudaStreamCaptureStatusActive && host[1] == 1229);
  OK(cudaGraphExecDestroy(instance));
  OK(cudaStreamDestroy(first));
}

static void graphs_are_built_node_by_node() {
  int *cells = zeros<int>(4 * 8), *host, digit = 1;
  OK(cudaMallocHost(&host, 4 * 8 * sizeof *host));
  void *args[] = {&cells, &digit};
  cudaKernelNodeParams kernel = {(void *)append, 1, 1, 0, args, nullptr};
  cudaMemsetParams fill = {cells, 8 * sizeof(int), 258, sizeof(int), 7, 3};
  cudaHostNodeParams call = {append_nine, host};
  cudaGraph_t graph, copy;
  cudaGraphNode_t nodes[5];
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemsetNode(nodes, graph, nullptr, 0, &fill));
  OK(cudaGraphAddKernelNode(nodes + 1, graph, nodes, 1, &kernel));
  OK(cudaGraphAddEmptyNode(nodes + 2, graph, nodes, 2));
  OK(cudaGraphAddMemcpyNode1D(nodes + 3, graph, nodes + 2, 1, host, cells, 4 * 8 * sizeof(int),
                              cudaMemcpyDeviceToHost));
  OK(cudaGraphAddHostNode(nodes + 4, graph, nodes + 3, 1, &call));
  OK(cudaGraphClone(&copy, graph));
  size_t count = 0;
  OK(cudaGraphGetNodes(copy, nullptr, &count));
  EXPECT(count == 5);

  cudaGraphExec_t instance;
  OK(cudaGraphInstantiate(&instance, graph));
  auto run = [&] {
    OK(cudaGraphLaunch(instance, 0));
    OK(cudaDeviceSynchronize());
    return *host;
  };
  digit = 2;
  EXPECT(run() == 25819);
  for (int i = 1; i < 4 * 8; i++) EXPECT(host[i] == (i % 8 < 7 && i / 8 < 3 ? 258 : 0));
  OK(cudaGraphKernelNodeSetParams(nodes[1], &kernel));
  EXPECT(run() == 25819);
  digit = 3;
  OK(cudaGraphExecKernelNodeSetParams(instance, nodes[1], &kernel));
  EXPECT(run() == 25839);
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphExecUpdate(instance, graph, &outcome));
  OK(cudaGraphDestroy(graph));
  EXPECT(run() == 25829 && outcome.result == cudaGraphExecUpdateSuccess);
  OK(cudaGraphExecUpdate(instance, copy, &outcome));
  EXPECT(run() == 25819);
  OK(cudaGraphAddEmptyNode(nodes, copy, nullptr, 0));
  EXPECT(cudaGraphExecUpdate(instance, copy, &outcome) == cudaErrorGraphExecUpdateFailure &&
         cudaGetLastError() && outcome.result == cudaGraphExecUpdateErrorTopologyChanged);
  OK(cudaGraphDestroy(copy));
  OK(cudaGraphExecDestroy(instance));
}

__global__ void count_twice(unsigned *counts) {
  extern __shared__ unsigned large[];
  large[15000] = 1;
  if (!threadIdx.x) atomicAdd(counts, large[15000]);
  cooperative_groups::this_grid().sync();
  if (!threadIdx.x) atomicAdd(counts + 1, *counts);
}

static void whole_grids_synchronise() {
  int grid, block;
  cudaFuncAttributes attributes;
  OK(cudaFuncSetAttribute(count_twice, cudaFuncAttributeMaxDynamicSharedMemorySize, 64000));
  OK(cudaFuncGetAttributes(&attributes, count_twice));
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count_twice, 64000, 128));
  EXPECT(attributes.maxDynamicSharedSizeBytes == 64000 && block == 128);
  unsigned *counts = zeros<unsigned>(2);
  void *args[] = {&counts};
  OK(cudaLaunchCooperativeKernel(count_twice, grid, block, args, 64000));
  EXPECT(value_at(counts + 1) == (unsigned)(grid * grid));
  FAILS(cudaLaunchCooperativeKernel(count_twice, grid + 1, block, args, 64000),
        cudaErrorCooperativeLaunchTooLarge);
  cudaLaunchConfig_t config = {};
  int *number = zeros<int>();
  config.gridDim = config.blockDim = 1;
  OK(cudaLaunchKernelEx(&config, append, number, 'a'));
  EXPECT(value_at(number) == 97);
}

__device__ int starts_as_five = 5;

static void a_reset_starts_again() {
  int *address, *old = zeros<int>();
  OK(cudaGetSymbolAddress((void **)&address, starts_as_five));
  append<<<1, 1>>>(address, 1);
  EXPECT(value_at(address) == 51);
  OK(cudaDeviceReset());
  FAILS(cudaFree(old), cudaErrorInvalidValue);
  OK(cudaGetSymbolAddress((void **)&address, starts_as_five));
  EXPECT(value_at(address) == 5);
}

int main() {
  devices_describe_themselves();
  errors_are_kept_until_they_are_read();
  all_kinds_of_memory_work();
  boxes_are_copied();
  textures_and_surfaces_work();
  streams_and_graphs_keep_their_order();
  graphs_are_built_node_by_node();
  whole_grids_synchronise();
  a_reset_starts_again();
  std::puts("passed");
}
