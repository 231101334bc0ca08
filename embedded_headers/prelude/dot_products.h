// Integer dot products, and the three-way minima and maxima for dynamic programming.
#pragma once

namespace __cudajit_sm61 {
#define __CUDAJIT_DOT(name, instruction, Word, First, Second)                                      \
  __CUDAJIT_INLINE Word name(Word a, Word b, Word sum) {                                           \
    __asm__(instruction " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));                          \
    return sum;                                                                                    \
  }                                                                                                \
  __CUDAJIT_INLINE Word name(First a, Second b, Word sum) {                                        \
    return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), sum);                    \
  }
__CUDAJIT_DOT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__CUDAJIT_DOT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__CUDAJIT_DOT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__CUDAJIT_DOT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__CUDAJIT_DOT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__CUDAJIT_DOT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef __CUDAJIT_DOT
} // namespace __cudajit_sm61

typedef short __cudajit_s16x2 __attribute__((ext_vector_type(2)));
typedef unsigned short __cudajit_u16x2 __attribute__((ext_vector_type(2)));

// `Lanes` is the type as which the arithmetic interprets a `Word`.
#define __CUDAJIT_PICK(pick, Word, Lanes, a, b)                                                    \
  __builtin_bit_cast(Word, __builtin_elementwise_##pick(__builtin_bit_cast(Lanes, a),              \
                                                        __builtin_bit_cast(Lanes, b)))
#define __CUDAJIT_PLAIN(pick, kind, Word, Lanes, Unsigned)                                         \
  __CUDAJIT_INLINE Word __vi##pick##3_##kind(Word a, Word b, Word c) {                             \
    return __CUDAJIT_PICK(pick, Word, Lanes, __CUDAJIT_PICK(pick, Word, Lanes, a, b), c);          \
  }                                                                                                \
  __CUDAJIT_INLINE Word __viadd##pick##_##kind(Word a, Word b, Word c) {                           \
    return __CUDAJIT_PICK(pick, Word, Lanes,                                                       \
                          __builtin_bit_cast(Unsigned, a) + __builtin_bit_cast(Unsigned, b), c);   \
  }
#define __CUDAJIT_RELU(pick, kind, Word, Lanes)                                                    \
  __CUDAJIT_INLINE Word __vi##pick##_##kind##_relu(Word a, Word b) {                               \
    return __CUDAJIT_PICK(max, Word, Lanes, __CUDAJIT_PICK(pick, Word, Lanes, a, b), 0);           \
  }                                                                                                \
  __CUDAJIT_INLINE Word __vi##pick##3_##kind##_relu(Word a, Word b, Word c) {                      \
    return __CUDAJIT_PICK(max, Word, Lanes, __vi##pick##3_##kind(a, b, c), 0);                     \
  }                                                                                                \
  __CUDAJIT_INLINE Word __viadd##pick##_##kind##_relu(Word a, Word b, Word c) {                    \
    return __CUDAJIT_PICK(max, Word, Lanes, __viadd##pick##_##kind(a, b, c), 0);                   \
  }
// These also say whether the first operand was taken.
#define __CUDAJIT_WITH_CHOICE(pick, sign, Word)                                                    \
  __CUDAJIT_INLINE Word __vib##pick##_##sign##32(Word a, Word b, bool *first) {                    \
    Word result = __builtin_elementwise_##pick(a, b);                                              \
    *first = result == a;                                                                          \
    return result;                                                                                 \
  }                                                                                                \
  __CUDAJIT_INLINE unsigned __vib##pick##_##sign##16x2(unsigned a, unsigned b, bool *high,         \
                                                       bool *low) {                                \
    unsigned result = __CUDAJIT_PICK(pick, unsigned, __cudajit_##sign##16x2, a, b);                \
    *high = (result ^ a) >> 16 == 0;                                                               \
    *low = (result ^ a) << 16 == 0;                                                                \
    return result;                                                                                 \
  }
#define __CUDAJIT_EXTREMES(pick)                                                                   \
  __CUDAJIT_PLAIN(pick, s32, int, int, unsigned)                                                   \
  __CUDAJIT_PLAIN(pick, u32, unsigned, unsigned, unsigned)                                         \
  __CUDAJIT_PLAIN(pick, s16x2, unsigned, __cudajit_s16x2, __cudajit_u16x2)                         \
  __CUDAJIT_PLAIN(pick, u16x2, unsigned, __cudajit_u16x2, __cudajit_u16x2)                         \
  __CUDAJIT_RELU(pick, s32, int, int)                                                              \
  __CUDAJIT_RELU(pick, s16x2, unsigned, __cudajit_s16x2)                                           \
  __CUDAJIT_WITH_CHOICE(pick, s, int)                                                              \
  __CUDAJIT_WITH_CHOICE(pick, u, unsigned)
__CUDAJIT_EXTREMES(min)
__CUDAJIT_EXTREMES(max)
#undef __CUDAJIT_PICK
#undef __CUDAJIT_PLAIN
#undef __CUDAJIT_RELU
#undef __CUDAJIT_WITH_CHOICE
#undef __CUDAJIT_EXTREMES

__CUDAJIT_INLINE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__CUDAJIT_INLINE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__CUDAJIT_INLINE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}
