// A class that counts the batches of cuda_pipeline_primitives.h, and copies of whole objects.
#pragma once

#include <cuda_awbarrier.h>
#include <cuda_pipeline_primitives.h>

#if __cplusplus >= 201103L
namespace nvcuda {
namespace experimental {

class pipeline {
public:
  pipeline() = default;
  pipeline(const pipeline &) = delete;
  pipeline &operator=(const pipeline &) = delete;

  // Returns the number of the batch that it ends.
  size_t commit() { return __pipeline_commit(), __batches++; }
  void commit_and_wait() { commit(), wait_prior<0>(); }
  void wait(size_t __batch) {
    __pipeline_wait_prior(__batch < __batches ? __batches - __batch - 1 : 0);
  }
  template <unsigned _Batches> void wait_prior() { __pipeline_wait_prior(_Batches); }

#if __CUDAJIT_ARCH >= 700
  // Takes an awbarrier or a cuda::barrier of block scope, each of which is one __mbarrier_t.
  template <class _Barrier> void arrive_on(_Barrier &__barrier) {
    __pipeline_arrive_on((__mbarrier_t *)&__barrier);
  }
#endif

private:
  size_t __batches = 0;
};

template <size_t _Count, class _Type>
__CUDAJIT_INLINE _Type (*segment(_Type *__first)) [_Count] { return (_Type(*)[_Count])__first; }

// The elements that the source lacks become zero. The copy is asynchronous only where one
// instruction can make it.
template <class _Type, size_t _To, size_t _From>
__CUDAJIT_INLINE void memcpy_async(_Type (*__to)[_To], const _Type (*__from)[_From], pipeline &) {
  static_assert(_From <= _To, "the source is longer than the destination");
  constexpr size_t __size = sizeof *__to, __zeros = __size - sizeof *__from;
  if ((__size == 4 || __size == 8 || __size == 16) && __isShared(__to) && __isGlobal(__from) &&
      ((size_t)__to | (size_t)__from) % __size == 0)
    return __pipeline_memcpy_async(__to, __from, __size, __zeros);
  __builtin_memcpy(__to, __from, sizeof *__from);
  __builtin_memset(*__to + _From, 0, __zeros);
}

template <class _Type>
__CUDAJIT_INLINE void memcpy_async(_Type &__to, const _Type &__from, pipeline &__pipeline) {
  if (__is_trivially_copyable(_Type))
    memcpy_async(segment<1>(&__to), segment<1>(&__from), __pipeline);
  else __to = __from;
}

} // namespace experimental
} // namespace nvcuda
#endif
