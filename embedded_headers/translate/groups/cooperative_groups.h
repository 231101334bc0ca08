// The cooperative groups that can be translated: a block, its tiles of up to a warp, and the
// numbers of the grid. The translator takes this file as part of the user's code.
#pragma once

namespace cooperative_groups {

struct thread_block {
  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static __device__ unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static __device__ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static __device__ dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static __device__ dim3 group_dim() { return dim_threads(); }
};

struct grid_group {
  static __device__ unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  static __device__ unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __device__ unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long size() { return num_threads(); }
};

template <unsigned width, class Parent = void> struct thread_block_tile {
  static_assert(width && width <= 32 && !(width & (width - 1)),
                "only tiles of 1, 2, 4, 8, 16 or 32 threads can be translated to OpenCL");
  __device__ thread_block_tile() {}
  template <class Other> __device__ thread_block_tile(thread_block_tile<width, Other>) {}

  static __device__ constexpr unsigned num_threads() { return width; }
  static __device__ constexpr unsigned size() { return width; }
  static __device__ unsigned thread_rank() { return thread_block::thread_rank() % width; }
  static __device__ unsigned meta_group_rank() { return thread_block::thread_rank() / width; }
  static __device__ unsigned meta_group_size() {
    return (thread_block::size() + width - 1) / width;
  }
  static __device__ unsigned first_lane() { return thread_block::thread_rank() & (32 - width); }
  static __device__ unsigned lanes() { return ~0U >> (32 - width) << first_lane(); }

#define CUDA_TILE_LANES (width == 32 ? ~0U : lanes())
  static __device__ void sync() { __syncwarp(CUDA_TILE_LANES); }
  template <class T> static __device__ T shfl(T value, unsigned rank) {
    return __shfl_sync(CUDA_TILE_LANES, value, rank, width);
  }
  template <class T> static __device__ T shfl_up(T value, unsigned by) {
    return __shfl_up_sync(CUDA_TILE_LANES, value, by, width);
  }
  template <class T> static __device__ T shfl_down(T value, unsigned by) {
    return __shfl_down_sync(CUDA_TILE_LANES, value, by, width);
  }
  template <class T> static __device__ T shfl_xor(T value, unsigned by) {
    return __shfl_xor_sync(CUDA_TILE_LANES, value, by, width);
  }
  static __device__ int any(int vote) { return __any_sync(CUDA_TILE_LANES, vote); }
  static __device__ int all(int vote) { return __all_sync(CUDA_TILE_LANES, vote); }
  static __device__ unsigned ballot(int vote) {
    return __ballot_sync(CUDA_TILE_LANES, vote) >> first_lane();
  }
#undef CUDA_TILE_LANES
};

inline __device__ thread_block this_thread_block() { return thread_block(); }
inline __device__ grid_group this_grid() { return grid_group(); }
template <unsigned width>
__device__ thread_block_tile<width, thread_block> tiled_partition(thread_block) {
  return thread_block_tile<width, thread_block>();
}
template <class Group> __device__ void sync(Group group) { group.sync(); }

} // namespace cooperative_groups
