#pragma once

#include <cudajit/groups_operators.h>

namespace cooperative_groups {
namespace __detail {

// The first thread of an exclusive scan gets a value-initialised _Type.
template <bool _Inclusive, class _Group, class _Type, class _Operator>
__CUDAJIT_INLINE _Type __scan(const _Group &__group, _Type __value, _Operator &__combine) {
  if constexpr (__is_large<_Group>::__value) {
    thread_block_tile<32> __warp(0, 1);
    __value = __scan_in_warp(__warp, __value, __combine);
    unsigned __warps_before = __group.thread_rank() / 32;
    _Type __before = __group.__share(__lane() == 31, __value, [&](__by_warp<_Type> __of) {
      _Type __total = __warps_before ? __of(0) : _Type();
      for (unsigned __i = 1; __i < __warps_before; __i++) __total = __combine(__total, __of(__i));
      return __total;
    });
    if (__warps_before) __value = __combine(__value, __before);
    if (_Inclusive) return __value;
    __value = __warp.shfl_up(__value, 1);
    return __lane() ? __value : __before;
  } else {
    __value = __scan_in_warp(__group, __value, __combine);
    if (_Inclusive) return __value;
    __value = __group.shfl_up(__value, 1);
    return __group.thread_rank() ? __value : _Type();
  }
}

} // namespace __detail

template <class _Group, class _Type, class _Operator = plus<_Type>>
__CUDAJIT_INLINE _Type inclusive_scan(const _Group &__group, _Type __value,
                                      _Operator __combine = _Operator()) {
  return __detail::__scan<true>(__group, __value, __combine);
}

template <class _Group, class _Type, class _Operator = plus<_Type>>
__CUDAJIT_INLINE _Type exclusive_scan(const _Group &__group, _Type __value,
                                      _Operator __combine = _Operator()) {
  return __detail::__scan<false>(__group, __value, __combine);
}

} // namespace cooperative_groups
