// CUB's block and warp algorithms. Each kernel is one block of 128 threads with 4 items each.
#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/tuple>

constexpr int threads = 128, items = 4;

template <class T, class Algorithm> __global__ void run(const unsigned *in, double *out) {
  T data[items];
  for (int i = 0; i < items; i++) data[i] = T(in[threadIdx.x * items + i] % 251);
  Algorithm::apply(data);
  for (int i = 0; i < items; i++) out[threadIdx.x * items + i] = double(data[i]);
}

#define ALGORITHM(...)                                                                             \
  template <class T> __device__ static void apply(T(&data)[items]) {                               \
    using Cub = __VA_ARGS__;                                                                       \
    __shared__ typename Cub::TempStorage storage[threads / 8];                                     \
    use<Cub>(storage, data);                                                                       \
  }                                                                                                \
  template <class Cub, class Storage, class T>                                                     \
  __device__ static void use(Storage *storage, T(&data)[items])
#define BLOCK_ALGORITHM(...)                                                                       \
  template <class T> __device__ static void apply(T(&data)[items]) {                               \
    using Cub = __VA_ARGS__;                                                                       \
    __shared__ typename Cub::TempStorage storage;                                                  \
    use(Cub(storage), data);                                                                       \
  }                                                                                                \
  template <class Cub, class T> __device__ static void use(Cub cub, T(&data)[items])

template <cub::BlockReduceAlgorithm how> struct Reduce {
  BLOCK_ALGORITHM(cub::BlockReduce<T, threads, how>) {
    T sum = cub.Sum(data);
    if (threadIdx.x == 0) data[0] = sum;
  }
};
template <cub::BlockScanAlgorithm how> struct Scan {
  BLOCK_ALGORITHM(cub::BlockScan<T, threads, how>) { cub.ExclusiveSum(data, data); }
};
struct RadixSort {
  BLOCK_ALGORITHM(cub::BlockRadixSort<T, threads, items>) { cub.SortDescending(data); }
};
struct MergeSort {
  BLOCK_ALGORITHM(cub::BlockMergeSort<T, threads, items>) { cub.Sort(data, cuda::std::less<>()); }
};
struct Exchange {
  BLOCK_ALGORITHM(cub::BlockExchange<T, threads, items>) { cub.StripedToBlocked(data, data); }
};
struct Difference {
  BLOCK_ALGORITHM(cub::BlockAdjacentDifference<T, threads>) {
    cub.SubtractLeft(data, data, cuda::std::minus<>());
  }
};
struct Heads {
  BLOCK_ALGORITHM(cub::BlockDiscontinuity<T, threads>) {
    int flags[items];
    cub.FlagHeads(flags, data, cuda::std::less<>());
    for (int i = 0; i < items; i++) data[i] = flags[i];
  }
};
template <cub::BlockHistogramAlgorithm how> struct Histogram {
  BLOCK_ALGORITHM(cub::BlockHistogram<T, threads, items, 256, how>) {
    __shared__ unsigned bins[256];
    cub.Histogram(data, bins);
    __syncthreads();
    for (int i = 0; i < items; i++) data[i] = bins[threadIdx.x * 2 + i % 2];
  }
};
struct Transpose {
  BLOCK_ALGORITHM(cub::BlockLoad<T, threads, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>) {
    __shared__ T all[threads * items];
    cub::StoreDirectStriped<threads>(threadIdx.x, all, data);
    __syncthreads();
    cub.Load(all, data, 500, T(7));
  }
};
template <int lanes> struct WarpSum {
  ALGORITHM(cub::WarpReduce<T, lanes>) {
    T most = Cub(storage[threadIdx.x / lanes]).Reduce(data[0], cuda::maximum<>());
    if (threadIdx.x % lanes == 0) data[0] = most;
  }
};
template <int lanes> struct WarpScan {
  ALGORITHM(cub::WarpScan<T, lanes>) {
    Cub(storage[threadIdx.x / lanes]).InclusiveSum(data[0], data[1]);
  }
};
struct WarpSort {
  ALGORITHM(cub::WarpMergeSort<T, items, 16>) {
    Cub(storage[threadIdx.x / 16]).Sort(data, cuda::std::greater<>());
  }
};

struct Library {
  template <class T> __device__ static void apply(T (&data)[items]) {
    __shared__ T total;
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0) total = 0, init(&barrier, threads);
    __syncthreads();
    cuda::atomic_ref<T, cuda::thread_scope_block>(total).fetch_add(data[0]);
    barrier.arrive_and_wait();
    auto [first, second] = cuda::std::make_tuple(data[1], cuda::std::array<T, 2>{data[2], data[3]});
    data[0] = total;
    data[1] = T(norm(cuda::std::complex<float>(first, second[0]) + float(second.back())));
  }
};
