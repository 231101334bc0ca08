// The part of CUB's interface that a translated program can use: reductions and sums over a block
// or a warp. The translator takes this file as part of the user's code.
#pragma once

#include <float.h>
#include <limits>

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class Key, class Value> struct KeyValuePair {
  Key key;
  Value value;
  KeyValuePair() = default;
  __host__ __device__ KeyValuePair(Key key, Value value) : key(key), value(value) {}
};

struct ArgMax {
  template <class Pair> __host__ __device__ Pair operator()(Pair a, Pair b) const {
    return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

struct ArgMin {
  template <class Pair> __host__ __device__ Pair operator()(Pair a, Pair b) const {
    return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
  }
};

struct Addition {
  template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};

inline __device__ int thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// The first thread gets the result.
template <class T, int x, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1, int z = 1>
class BlockReduce {
public:
  struct TempStorage {
    T cells[x * y * z];
  };
  __device__ BlockReduce(TempStorage &storage) : storage(&storage) {}

  template <class Operation>
  __device__ T Reduce(T value, Operation operation, int count = x * y * z) {
    int rank = thread_rank();
    storage->cells[rank] = value;
    for (int distance = 1; distance < x * y * z; distance *= 2) {
      __syncthreads();
      if (!(rank & (2 * distance - 1)) && rank + distance < count && rank + distance < x * y * z) {
        T other = storage->cells[rank + distance];
        storage->cells[rank] = value = operation(value, other);
      }
    }
    __syncthreads();
    return value;
  }
  template <int count, class Operation>
  __device__ T Reduce(T (&values)[count], Operation operation) {
    T value = values[0];
    for (int i = 1; i < count; i++) value = operation(value, values[i]);
    return Reduce(value, operation);
  }
  __device__ T Sum(T value, int count = x * y * z) { return Reduce(value, Addition(), count); }
  template <int count> __device__ T Sum(T (&values)[count]) { return Reduce(values, Addition()); }

private:
  TempStorage *storage;
};

template <class T, int x, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1>
class BlockScan {
public:
  struct TempStorage {
    T cells[x * y * z];
  };
  __device__ BlockScan(TempStorage &storage) : storage(&storage) {}

  __device__ void InclusiveSum(T value, T &sum, T &total) { scan(value, 0, sum, total); }
  __device__ void ExclusiveSum(T value, T &sum, T &total) { scan(value, 1, sum, total); }
  __device__ void InclusiveSum(T value, T &sum) {
    T total;
    scan(value, 0, sum, total);
  }
  __device__ void ExclusiveSum(T value, T &sum) {
    T total;
    scan(value, 1, sum, total);
  }

private:
  __device__ void scan(T value, int shift, T &sum, T &total) {
    int rank = thread_rank();
    for (int distance = 1; distance < x * y * z; distance *= 2) {
      storage->cells[rank] = value;
      __syncthreads();
      if (rank >= distance) value = storage->cells[rank - distance] + value;
      __syncthreads();
    }
    storage->cells[rank] = value;
    __syncthreads();
    sum = rank < shift ? T() : storage->cells[rank - shift];
    total = storage->cells[x * y * z - 1];
    __syncthreads();
  }

  TempStorage *storage;
};

// The first lane gets the result.
template <class T> struct WarpReduce {
  struct TempStorage {};
  __device__ WarpReduce(TempStorage &) {}

  template <class Operation> static __device__ T Reduce(T value, Operation operation) {
    for (int distance = 1; distance < 32; distance *= 2) {
      T other = __shfl_down_sync(~0U, value, distance);
      value = operation(value, other);
    }
    return value;
  }
  static __device__ T Sum(T value) { return Reduce(value, Addition()); }
};

} // namespace cub
