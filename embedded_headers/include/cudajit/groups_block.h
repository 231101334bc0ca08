// Part of cooperative_groups.h: the block, cluster and grid groups.
#pragma once

// libcu++ declares thread_block and thread_block_tile ahead, in this inner namespace.
namespace cooperative_groups {
namespace __v1 {}
using namespace __v1;

namespace __v1 {
namespace __detail {

__CUDAJIT_INLINE unsigned __volume(dim3 __size) { return __size.x * __size.y * __size.z; }
__CUDAJIT_INLINE unsigned long long __wide_volume(dim3 __size) {
  return (unsigned long long)__size.x * (__size.y * __size.z);
}
__CUDAJIT_INLINE unsigned long long __rank(dim3 __index, dim3 __size) {
  return (unsigned long long)(__index.z * __size.y + __index.y) * __size.x + __index.x;
}
__CUDAJIT_INLINE unsigned __rank_in_block() { return (unsigned)__rank(threadIdx, blockDim); }
__CUDAJIT_INLINE unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }

// A barrier on a counter whose low 31 bits are zero before and after each use. The first member
// adds 2^31 - (members - 1) and the others add 1, so the last arrival flips the top bit.
__CUDAJIT_INLINE unsigned __arrive(unsigned *__counter, bool __first, unsigned __members) {
  return atomicAdd(__counter, __first ? 0x80000000U - (__members - 1) : 1);
}
__CUDAJIT_INLINE void __await(const volatile unsigned *__counter, unsigned __seen) {
  while (!((*__counter ^ __seen) >> 31)) {}
}

// The driver gives a cooperative launch a workspace, whose address is in these registers. The
// workspace's second word is the counter of the grid's barrier.
__CUDAJIT_INLINE unsigned *__grid_counter() {
  unsigned __high, __low;
  __asm__("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(__high), "=r"(__low));
  unsigned *__memory = (unsigned *)((size_t)__high << 32 | __low);
  return __memory ? __memory + 1 : 0;
}

// Stands for a value of cuda::thread_scope, so that we need not include libcu++.
enum __scope_number { __device_scope = 1, __block_scope };
template <__scope_number _Number> struct __scope {
  template <class _Scope, class = decltype(_Scope(_Number) == 0)>
  constexpr operator _Scope() const {
    return _Scope(_Number);
  }
#define __CUDAJIT_COMPARISON(op)                                                                   \
  template <class _Scope> constexpr bool operator op(_Scope __other) const {                       \
    return (int)_Number op(int) __other;                                                           \
  }                                                                                                \
  template <class _Scope, class = __underlying_type(_Scope)>                                       \
  friend constexpr bool operator op(_Scope __other, __scope) {                                     \
    return (int)_Number op(int) __other;                                                           \
  }
  __CUDAJIT_COMPARISON(==)
  __CUDAJIT_COMPARISON(!=)
#undef __CUDAJIT_COMPARISON
};

} // namespace __detail

class thread_block {
public:
  static constexpr __detail::__scope<__detail::__block_scope> thread_scope{};
  struct arrival_token {};
  static void sync() { __nvvm_barrier_sync(0); }
  static arrival_token barrier_arrive() { return arrival_token(); }
  static void barrier_wait(arrival_token &&) { sync(); }
  static unsigned thread_rank() { return __detail::__rank_in_block(); }
  static unsigned num_threads() { return __detail::__volume(blockDim); }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};
__CUDAJIT_INLINE thread_block this_thread_block() { return thread_block(); }

class grid_group {
public:
  static constexpr __detail::__scope<__detail::__device_scope> thread_scope{};
  typedef unsigned arrival_token;
  // Returns whether the launch was cooperative, which sync requires.
  static bool is_valid() { return __detail::__grid_counter(); }
  static arrival_token barrier_arrive() {
    if (!is_valid()) __trap();
    thread_block::sync();
    if (thread_block::thread_rank()) return 0;
    __threadfence();
    return __detail::__arrive(__detail::__grid_counter(), block_rank() == 0,
                              (unsigned)num_blocks());
  }
  static void barrier_wait(arrival_token &&__token) {
    if (!thread_block::thread_rank()) {
      __detail::__await(__detail::__grid_counter(), __token);
      __threadfence();
    }
    thread_block::sync();
  }
  static void sync() { barrier_wait(barrier_arrive()); }

  static unsigned long long block_rank() { return __detail::__rank(blockIdx, gridDim); }
  static unsigned long long num_blocks() { return __detail::__wide_volume(gridDim); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned long long size() { return num_threads(); }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
  static dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
#if __CUDAJIT_ARCH >= 900
  static dim3 cluster_index() { return __clusterIdx(); }
  static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static unsigned long long cluster_rank() {
    return __detail::__rank(cluster_index(), dim_clusters());
  }
  static unsigned long long num_clusters() { return __detail::__wide_volume(dim_clusters()); }
#endif
};
__CUDAJIT_INLINE grid_group this_grid() { return grid_group(); }

#if __CUDAJIT_ARCH >= 900
class cluster_group {
public:
  static constexpr __detail::__scope<__detail::__device_scope> thread_scope{};
  struct arrival_token {};
  static arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
  static void barrier_wait(arrival_token && = arrival_token()) { __cluster_barrier_wait(); }
  static void sync() { barrier_wait(barrier_arrive()); }

  static unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static unsigned thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static unsigned num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned size() { return num_threads(); }
  static dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static dim3 dim_blocks() { return __clusterDim(); }
  static dim3 thread_index() {
    dim3 __block = block_index();
    return dim3(__block.x * blockDim.x + threadIdx.x, __block.y * blockDim.y + threadIdx.y,
                __block.z * blockDim.z + threadIdx.z);
  }
  static dim3 dim_threads() {
    dim3 __blocks = dim_blocks();
    return dim3(__blocks.x * blockDim.x, __blocks.y * blockDim.y, __blocks.z * blockDim.z);
  }
  static unsigned query_shared_rank(const void *__address) {
    return __cluster_query_shared_rank(__address);
  }
  template <class _Type> static _Type *map_shared_rank(_Type *__address, int __rank) {
    return (_Type *)__cluster_map_shared_rank((const void *)__address, __rank);
  }
};
__CUDAJIT_INLINE cluster_group this_cluster() { return cluster_group(); }
#endif

} // namespace __v1
} // namespace cooperative_groups
