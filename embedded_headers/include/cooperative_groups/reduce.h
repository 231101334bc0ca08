#pragma once

#include <cudajit/groups_operators.h>

namespace cooperative_groups {
namespace __v1 {

template <class _Type, class _Operator>
__CUDAJIT_INLINE _Type reduce(const coalesced_group &__group, _Type __value, _Operator __combine) {
  return __group.shfl(__detail::__scan_in_warp(__group, __value, __combine), __group.size() - 1);
}

template <unsigned _Size, class _Parent, class _Type, class _Operator>
__CUDAJIT_INLINE auto reduce(const thread_block_tile<_Size, _Parent> &__tile, _Type __own,
                             _Operator __combine) -> __decay(decltype(__combine(__own, __own))) {
  typedef __decay(decltype(__combine(__own, __own))) _Result;
  _Result __value = __own;
  if constexpr (_Size > 32) {
    return __tile.__share(__detail::__lane() == 0,
                          reduce(thread_block_tile<32>(0, 1), __value, __combine),
                          [&](__detail::__by_warp<_Result> __of) {
                            return reduce(thread_block_tile<_Size / 32>(0, 1),
                                          __of(__detail::__lane() % (_Size / 32)), __combine);
                          });
  } else {
#if __CUDAJIT_ARCH >= 800 && !defined(__CUDAJIT_CPU__)
    if constexpr (_Size == 32 && (__is_same(_Result, int) || __is_same(_Result, unsigned))) {
      if constexpr (__is_same(_Operator, plus<_Result>)) return __reduce_add_sync(~0U, __value);
      if constexpr (__is_same(_Operator, less<_Result>)) return __reduce_min_sync(~0U, __value);
      if constexpr (__is_same(_Operator, greater<_Result>)) return __reduce_max_sync(~0U, __value);
    }
#endif
#pragma unroll
    for (unsigned __step = _Size / 2; __step; __step /= 2)
      __value = __combine(__value, __tile.shfl_xor(__value, __step));
    return __value;
  }
}

// One thread of the group puts the result into a cuda::atomic, a cuda::atomic_ref or plain memory.
template <class _Group, class _Cell, class _Type, class _Operator>
__CUDAJIT_INLINE void reduce_update_async(const _Group &__group, _Cell &&__atomic, _Type __value,
                                          _Operator __combine) {
  auto __total = reduce(__group, __value, __combine);
  if (__group.thread_rank() == 0) __detail::__update(__atomic, __total, __combine);
}

template <class _Group, class _Target, class _Type, class _Operator>
__CUDAJIT_INLINE void reduce_store_async(const _Group &__group, _Target &&__target, _Type __value,
                                         _Operator __combine) {
  auto __total = reduce(__group, __value, __combine);
  if (__group.thread_rank() != 0) return;
  if constexpr (__is_pointer(__decay(_Target))) *__target = __total;
  else __target.store(__total, {}); // in the relaxed order
}

} // namespace __v1
} // namespace cooperative_groups
