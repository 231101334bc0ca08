// CUB's block algorithms, on tiles of 256 threads with 8 items each. -DCHOICE chooses one.
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
constexpr int threads = 256, items = 8;

#if CHOICE == 1
#include <cub/block/block_radix_sort.cuh>
using Algorithm = cub::BlockRadixSort<unsigned, threads, items>;
__device__ void apply(Algorithm algorithm, unsigned (&data)[items]) { algorithm.Sort(data); }
#elif CHOICE == 2
#include <cub/block/block_merge_sort.cuh>
using Algorithm = cub::BlockMergeSort<unsigned, threads, items>;
__device__ void apply(Algorithm algorithm, unsigned (&data)[items]) {
  algorithm.Sort(data, [](unsigned a, unsigned b) { return a < b; });
}
#elif CHOICE == 3
#include <cub/block/block_scan.cuh>
using Algorithm = cub::BlockScan<unsigned, threads>;
__device__ void apply(Algorithm algorithm, unsigned (&data)[items]) {
  algorithm.InclusiveSum(data, data);
}
#endif

__global__ void tiles(const unsigned *in, unsigned *out) {
  using Load = cub::BlockLoad<unsigned, threads, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<unsigned, threads, items, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Algorithm::TempStorage algorithm;
    Store::TempStorage store;
  } storage;
  unsigned data[items];
  Load(storage.load).Load(in + blockIdx.x * threads * items, data);
  __syncthreads();
  apply(Algorithm(storage.algorithm), data);
  __syncthreads();
  Store(storage.store).Store(out + blockIdx.x * threads * items, data);
}
