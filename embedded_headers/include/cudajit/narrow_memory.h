// Part of narrow.h: shuffles, hinted loads and stores, and atomics.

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

// Kernels define these themselves for the GPUs where CUDA has none.
#if __CUDA_ARCH__ >= 800 || (__CUDA_ARCH__ >= 700 && !defined(__CUDAJIT_BFLOAT16))
__CUDAJIT_INLINE __CUDAJIT_ONE atomicAdd(__CUDAJIT_ONE *__to, __CUDAJIT_ONE __a) {
  return __cudajit_close(__scoped_atomic_fetch_add((__CUDAJIT_NATIVE *)__to, __cudajit_open(__a),
                                                   __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));
}
#endif

#if __CUDA_ARCH__ >= 900 || (__CUDA_ARCH__ >= 600 && !defined(__CUDAJIT_BFLOAT16))
__CUDAJIT_INLINE __CUDAJIT_TWO atomicAdd(__CUDAJIT_TWO *__to, __CUDAJIT_TWO __a) {
  unsigned __bits = __builtin_bit_cast(unsigned, __a);
#ifdef __CUDAJIT_BFLOAT16
  __asm__ volatile("atom.add.noftz.bf16x2 %0, [%1], %0;" : "+r"(__bits) : "l"(__to) : "memory");
#else
  __asm__ volatile("atom.add.noftz.f16x2 %0, [%1], %0;" : "+r"(__bits) : "l"(__to) : "memory");
#endif
  return __builtin_bit_cast(__CUDAJIT_TWO, __bits);
}
#elif __CUDA_ARCH__ >= 800
// Only each half is promised to be atomic.
__CUDAJIT_INLINE __CUDAJIT_TWO atomicAdd(__CUDAJIT_TWO *__to, __CUDAJIT_TWO __a) {
  return __CUDAJIT_TWO(atomicAdd(&__to->x, __a.x), atomicAdd(&__to->y, __a.y));
}
#endif
