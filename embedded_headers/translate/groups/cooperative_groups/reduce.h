// Reductions over a tile. The translator takes this file as part of the user's code.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

template <class T> struct plus {
  __device__ T operator()(T a, T b) const { return a + b; }
};
template <class T> struct less {
  __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T> struct greater {
  __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T> struct bit_and {
  __device__ T operator()(T a, T b) const { return a & b; }
};
template <class T> struct bit_or {
  __device__ T operator()(T a, T b) const { return a | b; }
};
template <class T> struct bit_xor {
  __device__ T operator()(T a, T b) const { return a ^ b; }
};

template <unsigned width, class Parent, class T, class Operation>
__device__ T reduce(thread_block_tile<width, Parent> tile, T value, Operation operation) {
  for (unsigned by = width / 2; by; by /= 2) {
    T other = tile.shfl_xor(value, by);
    value = operation(value, other);
  }
  return value;
}

} // namespace cooperative_groups
