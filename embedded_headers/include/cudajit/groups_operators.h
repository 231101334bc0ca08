// What reductions and scans of cooperative groups share.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define __CUDAJIT_OPERATOR(name, ...)                                                              \
  template <class _Type> struct name {                                                             \
    _Type operator()(_Type __a, _Type __b) const { return __VA_ARGS__; }                           \
  };
__CUDAJIT_OPERATOR(plus, __a + __b)
__CUDAJIT_OPERATOR(less, __b < __a ? __b : __a)
__CUDAJIT_OPERATOR(greater, __a < __b ? __b : __a)
__CUDAJIT_OPERATOR(bit_and, __a &__b)
__CUDAJIT_OPERATOR(bit_or, __a | __b)
__CUDAJIT_OPERATOR(bit_xor, __a ^ __b)
#undef __CUDAJIT_OPERATOR

namespace __detail {

template <class _Group, class _Type, class _Operator>
__CUDAJIT_INLINE _Type __scan_in_warp(const _Group &__group, _Type __value, _Operator &__combine) {
  for (unsigned __step = 1; __step < __group.size(); __step *= 2) {
    _Type __before = __group.shfl_up(__value, __step);
    if (__group.thread_rank() >= __step) __value = __combine(__value, __before);
  }
  return __value;
}

template <class _Group> struct __is_large {
  enum { __value = false };
};
template <unsigned _Size, class _Parent> struct __is_large<thread_block_tile<_Size, _Parent>> {
  enum { __value = _Size > 32 };
};

} // namespace __detail
} // namespace cooperative_groups
