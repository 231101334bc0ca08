// Part of narrow.h: shuffles, and hinted loads and stores.

#define __CUDAJIT_SHUFFLE(type, Bits, name, Lane)                                                  \
  __CUDAJIT_INLINE type name(unsigned __mask, type __a, Lane __lane, int __width = 32) {           \
    return __builtin_bit_cast(                                                                     \
        type, (Bits)name(__mask, (unsigned)__builtin_bit_cast(Bits, __a), __lane, __width));       \
  }
#define __CUDAJIT_LOAD(type, Bits, name)                                                           \
  __CUDAJIT_INLINE type name(const type *__from) {                                                 \
    return __builtin_bit_cast(type, name((const Bits *)__from));                                   \
  }
#define __CUDAJIT_STORE(type, Bits, name)                                                          \
  __CUDAJIT_INLINE void name(type *__to, type __a) {                                               \
    name((Bits *)__to, __builtin_bit_cast(Bits, __a));                                             \
  }
#define __CUDAJIT_MOVES(type, Bits)                                                                \
  __CUDAJIT_SHUFFLE(type, Bits, __shfl_sync, int)                                                  \
  __CUDAJIT_SHUFFLE(type, Bits, __shfl_xor_sync, int)                                              \
  __CUDAJIT_SHUFFLE(type, Bits, __shfl_up_sync, unsigned)                                          \
  __CUDAJIT_SHUFFLE(type, Bits, __shfl_down_sync, unsigned)                                        \
  __CUDAJIT_LOAD(type, Bits, __ldg)                                                                \
  __CUDAJIT_LOAD(type, Bits, __ldca)                                                               \
  __CUDAJIT_LOAD(type, Bits, __ldcg)                                                               \
  __CUDAJIT_LOAD(type, Bits, __ldcs)                                                               \
  __CUDAJIT_LOAD(type, Bits, __ldlu)                                                               \
  __CUDAJIT_LOAD(type, Bits, __ldcv)                                                               \
  __CUDAJIT_STORE(type, Bits, __stwb)                                                              \
  __CUDAJIT_STORE(type, Bits, __stcg)                                                              \
  __CUDAJIT_STORE(type, Bits, __stcs)                                                              \
  __CUDAJIT_STORE(type, Bits, __stwt)
__CUDAJIT_MOVES(__CUDAJIT_ONE, unsigned short)
__CUDAJIT_MOVES(__CUDAJIT_TWO, unsigned)
#undef __CUDAJIT_SHUFFLE
#undef __CUDAJIT_LOAD
#undef __CUDAJIT_STORE
#undef __CUDAJIT_MOVES
