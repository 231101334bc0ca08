// Part of cooperative_groups.h: the groups within a block.
#pragma once

#include <cudajit/groups_block.h>

namespace cooperative_groups {
namespace __v1 {
namespace __detail {

// Shuffles a value of any type, a word at a time.
template <class _Type, class _Shuffle>
__CUDAJIT_INLINE _Type __by_words(_Type __value, _Shuffle __shuffle) {
  unsigned __words[(sizeof(_Type) + 3) / 4] = {};
  __builtin_memcpy(__words, &__value, sizeof __value);
#pragma unroll
  for (unsigned &__word : __words) __word = __shuffle(__word);
  __builtin_memcpy(&__value, __words, sizeof __value);
  return __value;
}

__CUDAJIT_INLINE unsigned __low_bits(unsigned __count) {
  return __count >= 32 ? ~0U : (1U << __count) - 1;
}

// Tiles larger than a warp communicate through this memory. Only kernels that make such a tile
// allocate it.
struct __tile_memory {
  unsigned __counters[32];
  __align__(16) char __values[32][32];
};
__CUDAJIT_INLINE __tile_memory &__memory() {
  __shared__ __tile_memory __shared;
  return __shared;
}

} // namespace __detail

// A group of any subset of a warp's lanes.
class coalesced_group {
public:
  static constexpr __detail::__scope<__detail::__block_scope> thread_scope{};
  explicit coalesced_group(unsigned __lanes, unsigned __rank = 0, unsigned __count = 1)
      : __mask(__lanes), __meta_rank(__rank), __meta_size(__count) {}
  void sync() const { __syncwarp(__mask); }
  unsigned thread_rank() const { return __popc(__mask & __detail::__low_bits(__detail::__lane())); }
  unsigned num_threads() const { return __popc(__mask); }
  unsigned size() const { return num_threads(); }
  unsigned meta_group_rank() const { return __meta_rank; }
  unsigned meta_group_size() const { return __meta_size; }

  template <class _Type> _Type shfl(_Type __value, unsigned __rank) const {
    unsigned __lane = __mask == ~0U ? __rank
                      : !__rank     ? __ffs(__mask) - 1
                                    : __fns(__mask, 0, __rank + 1);
    return __detail::__by_words(
        __value, [&](unsigned __word) { return __shfl_sync(__mask, __word, __lane); });
  }
  template <class _Type> _Type shfl_up(_Type __value, unsigned __delta) const {
    return shfl(__value, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class _Type> _Type shfl_down(_Type __value, unsigned __delta) const {
    return shfl(__value, thread_rank() + (__delta < size() - thread_rank() ? __delta : 0));
  }
  int any(int __predicate) const { return __any_sync(__mask, __predicate); }
  int all(int __predicate) const { return __all_sync(__mask, __predicate); }
  unsigned ballot(int __predicate) const { return __by_rank(__ballot_sync(__mask, __predicate)); }
#if __CUDAJIT_ARCH >= 700
  template <class _Type> unsigned match_any(_Type __value) const {
    return __by_rank(__match_any_sync(__mask, __value));
  }
  template <class _Type> unsigned match_all(_Type __value, int &__all) const {
    return __by_rank(__match_all_sync(__mask, __value, &__all));
  }
#endif

  unsigned __lanes() const { return __mask; }

private:
  unsigned __by_rank(unsigned __lanes) const {
    if (__mask == ~0U) return __lanes;
    unsigned __ranks = 0;
    for (unsigned __rest = __mask, __bit = 1; __rest; __rest &= __rest - 1, __bit <<= 1)
      if (__lanes & __rest & -__rest) __ranks |= __bit;
    return __ranks;
  }

  unsigned __mask, __meta_rank, __meta_size;
};
__CUDAJIT_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

namespace __detail {

// The value that each warp of a large tile has contributed.
template <class _Type> struct __by_warp {
  const char (*__values)[32];
  _Type operator()(unsigned __warp) const { return *(const _Type *)__values[__warp]; }
};

template <unsigned _Size, bool = (_Size <= 32)> class __tile;

template <unsigned _Size> class __tile<_Size, true> {
public:
  static unsigned thread_rank() { return __lane() % _Size; }
  static unsigned __lanes() { return __low_bits(_Size) << __lane() / _Size * _Size; }
  static void __prepare() {}
  static void sync() { __syncwarp(__lanes()); }

#define __CUDAJIT_SHUFFLE(name)                                                                    \
  template <class _Type> static _Type name(_Type __value, unsigned __where) {                      \
    return __by_words(__value, [&](unsigned __word) {                                              \
      return __##name##_sync(__lanes(), __word, __where, _Size);                                   \
    });                                                                                            \
  }
  __CUDAJIT_SHUFFLE(shfl)
  __CUDAJIT_SHUFFLE(shfl_up)
  __CUDAJIT_SHUFFLE(shfl_down)
  __CUDAJIT_SHUFFLE(shfl_xor)
#undef __CUDAJIT_SHUFFLE
  static int any(int __predicate) { return __any_sync(__lanes(), __predicate); }
  static int all(int __predicate) { return __all_sync(__lanes(), __predicate); }
  static unsigned ballot(int __predicate) {
    return __by_rank(__ballot_sync(__lanes(), __predicate));
  }
#if __CUDAJIT_ARCH >= 700
  template <class _Type> static unsigned match_any(_Type __value) {
    return __by_rank(__match_any_sync(__lanes(), __value));
  }
  template <class _Type> static unsigned match_all(_Type __value, int &__all) {
    return __by_rank(__match_all_sync(__lanes(), __value, &__all));
  }
#endif
  operator coalesced_group() const { return coalesced_group(__lanes()); }

private:
  static unsigned __by_rank(unsigned __set) {
    return (__set & __lanes()) >> __lane() / _Size * _Size;
  }
};

template <unsigned _Size> class __tile<_Size, false> {
public:
  enum { __warps = _Size / 32 };
  static unsigned thread_rank() { return __rank_in_block() % _Size; }

  // Every thread of the block calls this when the block is partitioned.
  static void __prepare() {
    thread_block::sync();
    if (__rank_in_block() < 32) __memory().__counters[__rank_in_block()] = 0;
    thread_block::sync();
  }

  // The tiles of all sizes are the inner nodes of a binary tree, and each has its own counter.
  static void sync() {
    unsigned *__counter = &__memory().__counters[(1024 + __rank_in_block()) / _Size];
    __syncwarp();
    if (__lane() == 0) {
      __threadfence_block();
      __await(__counter, __arrive(__counter, thread_rank() == 0, __warps));
      __threadfence_block();
    }
    __syncwarp();
  }

  // One lane of each warp contributes a value, and every thread may then read all warps' values.
  template <class _Type, class _Use>
  static _Type __share(bool __contributes, _Type __value, _Use __use) {
    static_assert(sizeof(_Type) <= 32, "a tile larger than a warp exchanges at most 32 bytes");
    char (*__own)[32] = __memory().__values + __rank_in_block() / _Size * __warps;
    if (__contributes) __builtin_memcpy(__own[thread_rank() / 32], &__value, sizeof __value);
    sync();
    _Type __result = __use(__by_warp<_Type>{__own});
    sync();
    return __result;
  }

  template <class _Type> static _Type shfl(_Type __value, unsigned __rank) {
    return __share(thread_rank() == __rank, __value,
                   [&](__by_warp<_Type> __of) { return __of(__rank / 32); });
  }
  static int any(int __predicate) {
    return __share(__lane() == 0, __any_sync(~0U, __predicate),
                   [](__by_warp<int> __of) { return __any_sync(~0U, __of(__lane() % __warps)); });
  }
  static int all(int __predicate) { return !any(!__predicate); }
};

} // namespace __detail

template <unsigned _Size, class _Parent = void>
class thread_block_tile : public __detail::__tile<_Size> {
  static_assert(_Size && _Size <= 1024 && !(_Size & (_Size - 1)),
                "a tile's size is a power of two");

public:
  static constexpr __detail::__scope<__detail::__block_scope> thread_scope{};
  thread_block_tile(unsigned __rank, unsigned __count)
      : __meta_rank(__rank), __meta_size(__count) {}
  template <class _Other>
  thread_block_tile(const thread_block_tile<_Size, _Other> &__other)
      : __meta_rank(__other.meta_group_rank()), __meta_size(__other.meta_group_size()) {}
  static constexpr unsigned num_threads() { return _Size; }
  static constexpr unsigned size() { return _Size; }
  unsigned meta_group_rank() const { return __meta_rank; }
  unsigned meta_group_size() const { return __meta_size; }

private:
  unsigned __meta_rank, __meta_size;
};

template <unsigned _Size, class _Parent>
__CUDAJIT_INLINE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &__parent) {
  if (__is_same(_Parent, thread_block)) __detail::__tile<_Size>::__prepare();
  return thread_block_tile<_Size, _Parent>(__parent.thread_rank() / _Size,
                                           (__parent.num_threads() + _Size - 1) / _Size);
}

__CUDAJIT_INLINE thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

// Before sm_80, CUDA asks the kernel for this memory. Our tiles have their own, so it is empty.
template <unsigned _Threads = 1024> struct block_tile_memory {};
template <unsigned _Threads>
__CUDAJIT_INLINE thread_block this_thread_block(block_tile_memory<_Threads> &) {
  return thread_block();
}

// A group whose kind is known only at run time. It cannot hold a tile larger than a warp.
class thread_group {
public:
  static constexpr __detail::__scope<__detail::__device_scope> thread_scope{};
  thread_group(const coalesced_group &__group) : __kind(__of_lanes), __mask(__group.__lanes()) {}
  template <unsigned _Size, class _Parent>
  thread_group(const thread_block_tile<_Size, _Parent> &__tile)
      : __kind(__of_lanes), __mask(__tile.__lanes()) {}
  thread_group(const thread_block &) : __kind(__of_block), __mask(~0U) {}
  thread_group(const grid_group &) : __kind(__of_grid), __mask(~0U) {}
#if __CUDAJIT_ARCH >= 900
  thread_group(const cluster_group &) : __kind(__of_cluster), __mask(~0U) {}
#define __CUDAJIT_LARGE(call) __kind == __of_cluster ? cluster_group::call : grid_group::call
#else
#define __CUDAJIT_LARGE(call) grid_group::call
#endif

#define __CUDAJIT_DISPATCH(call)                                                                   \
  __kind == __of_lanes   ? coalesced_group(__mask).call                                            \
  : __kind == __of_block ? thread_block::call                                                      \
                         : __CUDAJIT_LARGE(call)
  void sync() const { __CUDAJIT_DISPATCH(sync()); }
  unsigned long long thread_rank() const { return __CUDAJIT_DISPATCH(thread_rank()); }
  unsigned long long num_threads() const { return __CUDAJIT_DISPATCH(num_threads()); }
#undef __CUDAJIT_DISPATCH
#undef __CUDAJIT_LARGE
  unsigned long long size() const { return num_threads(); }
  unsigned __lanes() const { return __mask; }

private:
  enum { __of_lanes, __of_block, __of_cluster, __of_grid } __kind;
  unsigned __mask;
};

// The size is a power of two up to 32.
__CUDAJIT_INLINE coalesced_group tiled_partition(const coalesced_group &__parent, unsigned __size) {
  unsigned __first = __parent.thread_rank() / __size * __size;
  unsigned __lanes = __parent.__lanes();
  unsigned __start = __fns(__lanes, 0, __first + 1);
  unsigned __end =
      __first + __size < __parent.size() ? __fns(__lanes, 0, __first + __size + 1) : 32;
  return coalesced_group(__lanes & __detail::__low_bits(__end) & ~__detail::__low_bits(__start),
                         __first / __size, (__parent.size() + __size - 1) / __size);
}

__CUDAJIT_INLINE thread_group tiled_partition(const thread_group &__parent, unsigned __size) {
  unsigned __in_warp = thread_block::size() - thread_block::thread_rank() / 32 * 32;
  return tiled_partition(coalesced_group(__parent.__lanes() & __detail::__low_bits(__in_warp)),
                         __size);
}

template <unsigned _Size, class _Parent>
__CUDAJIT_INLINE thread_group tiled_partition(const thread_block_tile<_Size, _Parent> &__parent,
                                              unsigned __size) {
  return tiled_partition(coalesced_group(__parent.__lanes()), __size);
}

template <class _Group>
__CUDAJIT_INLINE coalesced_group binary_partition(const _Group &__parent, bool __side) {
  unsigned __chosen = __ballot_sync(__parent.__lanes(), __side);
  return coalesced_group(__parent.__lanes() & (__side ? __chosen : ~__chosen), __side,
                         __chosen == 0 || __chosen == __parent.__lanes() ? 1 : 2);
}

#if __CUDAJIT_ARCH >= 700
template <class _Group, class _Label>
__CUDAJIT_INLINE coalesced_group labeled_partition(const _Group &__parent, _Label __label) {
  unsigned __lanes = __match_any_sync(__parent.__lanes(), (unsigned long long)__label);
  unsigned __leader = __ffs(__lanes) - 1;
  unsigned __leaders = __ballot_sync(__parent.__lanes(), __leader == __detail::__lane());
  return coalesced_group(__lanes, __popc(__leaders & __detail::__low_bits(__leader)),
                         __popc(__leaders));
}
#endif

} // namespace __v1
} // namespace cooperative_groups
