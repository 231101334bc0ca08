// The body of mma.h, built on Clang's builtins for the wmma instructions.
#ifndef __CUDAJIT_WMMA_H
#define __CUDAJIT_WMMA_H
#pragma clang system_header

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

__CUDAJIT_INLINE float __float_to_tf32(float __x) {
  __asm__("{ .reg .b32 bits; cvt.rna.tf32.f32 bits, %0; mov.b32 %0, bits; }" : "+f"(__x));
  return __x;
}

template <class _Use, int _M, int _N, int _K, class _Type, class _Layout = void> class fragment;

// One thread's share of a matrix. Elements narrower than a byte are packed into its words.
template <class _Element, int _Elements, int _Stored = _Elements> struct __align__(8) __fragment {
  typedef _Element element_type;
  typedef _Element storage_element_type;
  enum { num_elements = _Elements, num_storage_elements = _Stored };
  _Element x[_Stored];
};

template <int _Count> struct __packing {
  static unsigned __repeat(unsigned __value) {
    const unsigned __mask = (1U << 32 / _Count) - 1;
    return (__value & __mask) * (~0U / __mask);
  }
};
template <> struct __packing<1> {
  template <class _Element> static _Element __repeat(_Element __value) { return __value; }
};

template <class _Element, int _Elements, int _Stored, class _Value>
__CUDAJIT_INLINE void fill_fragment(__fragment<_Element, _Elements, _Stored> &__f,
                                    const _Value &__value) {
  _Element __each = __packing<_Elements / _Stored>::__repeat((_Element)__value);
#pragma unroll
  for (int __i = 0; __i < _Stored; __i++) __f.x[__i] = __each;
}

// `Word` is what the builtin takes a pointer to.
#define __CUDAJIT_OPERAND_IN(use, m, n, k, Type, layout, is_column, Pointee, Word, load, ...)      \
  template <> class fragment<use, m, n, k, Type, layout> : public __fragment<__VA_ARGS__> {};      \
  __CUDAJIT_INLINE void load_matrix_sync(fragment<use, m, n, k, Type, layout> &__f,                \
                                         const Pointee *__from, unsigned __stride) {               \
    load((Word *)__f.x, (const Word *)__from, __stride, is_column);                                \
  }
#define __CUDAJIT_OPERAND(use, m, n, k, Type, ...)                                                 \
  __CUDAJIT_OPERAND_IN(use, m, n, k, Type, row_major, 0, __VA_ARGS__)                              \
  __CUDAJIT_OPERAND_IN(use, m, n, k, Type, col_major, 1, __VA_ARGS__)

#define __CUDAJIT_ACCUMULATOR(m, n, k, Type, count, Word, load, store)                             \
  template <> class fragment<accumulator, m, n, k, Type> : public __fragment<Type, count> {};      \
  __CUDAJIT_INLINE void load_matrix_sync(fragment<accumulator, m, n, k, Type> &__f,                \
                                         const Type *__from, unsigned __stride,                    \
                                         layout_t __layout) {                                      \
    if (__layout == mem_row_major) load((Word *)__f.x, (const Word *)__from, __stride, 0);         \
    else load((Word *)__f.x, (const Word *)__from, __stride, 1);                                   \
  }                                                                                                \
  __CUDAJIT_INLINE void store_matrix_sync(Type *__to,                                              \
                                          const fragment<accumulator, m, n, k, Type> &__f,         \
                                          unsigned __stride, layout_t __layout) {                  \
    if (__layout == mem_row_major) store((Word *)__to, (Word *)__f.x, __stride, 0);                \
    else store((Word *)__to, (Word *)__f.x, __stride, 1);                                          \
  }

// d = a b + c. The builtins take both layouts as one number, and saturation as a constant.
#define __CUDAJIT_PRODUCT(m, n, k, Type, D, C, DWord, Word, CWord, builtin, saturating)            \
  template <class _A, class _B>                                                                    \
  __CUDAJIT_INLINE void mma_sync(                                                                  \
      fragment<accumulator, m, n, k, D> &__d, const fragment<matrix_a, m, n, k, Type, _A> &__a,    \
      const fragment<matrix_b, m, n, k, Type, _B> &__b,                                            \
      const fragment<accumulator, m, n, k, C> &__c, bool __saturate = false) {                     \
    enum { __layouts = 2 * __is_same(_A, col_major) + __is_same(_B, col_major) };                  \
    if (__saturate)                                                                                \
      builtin((DWord *)__d.x, (const Word *)__a.x, (const Word *)__b.x, (const CWord *)__c.x,      \
              __layouts, saturating);                                                              \
    else                                                                                           \
      builtin((DWord *)__d.x, (const Word *)__a.x, (const Word *)__b.x, (const CWord *)__c.x,      \
              __layouts, 0);                                                                       \
  }

// The shapes with k = 16. A thread holds m / 2 elements of a and n / 2 of b, or 16 of each if the
// elements are __half.
#define __CUDAJIT_SHAPE(m, n, shape)                                                               \
  __CUDAJIT_OPERAND(matrix_a, m, n, 16, __half, __half, int, __hmma_##shape##_ld_a, __half, 16)    \
  __CUDAJIT_OPERAND(matrix_b, m, n, 16, __half, __half, int, __hmma_##shape##_ld_b, __half, 16)    \
  __CUDAJIT_OPERAND(matrix_a, m, n, 16, __nv_bfloat16, __nv_bfloat16, int,                         \
                    __mma_bf16_##shape##_ld_a, __nv_bfloat16, m / 2)                               \
  __CUDAJIT_OPERAND(matrix_b, m, n, 16, __nv_bfloat16, __nv_bfloat16, int,                         \
                    __mma_bf16_##shape##_ld_b, __nv_bfloat16, n / 2)                               \
  __CUDAJIT_OPERAND(matrix_a, m, n, 16, signed char, signed char, int, __imma_##shape##_ld_a_s8,   \
                    signed char, m / 2)                                                            \
  __CUDAJIT_OPERAND(matrix_b, m, n, 16, signed char, signed char, int, __imma_##shape##_ld_b_s8,   \
                    signed char, n / 2)                                                            \
  __CUDAJIT_OPERAND(matrix_a, m, n, 16, unsigned char, unsigned char, int,                         \
                    __imma_##shape##_ld_a_u8, unsigned char, m / 2)                                \
  __CUDAJIT_OPERAND(matrix_b, m, n, 16, unsigned char, unsigned char, int,                         \
                    __imma_##shape##_ld_b_u8, unsigned char, n / 2)                                \
  __CUDAJIT_ACCUMULATOR(m, n, 16, __half, 8, int, __hmma_##shape##_ld_c_f16,                       \
                        __hmma_##shape##_st_c_f16)                                                 \
  __CUDAJIT_ACCUMULATOR(m, n, 16, float, 8, float, __hmma_##shape##_ld_c_f32,                      \
                        __hmma_##shape##_st_c_f32)                                                 \
  __CUDAJIT_ACCUMULATOR(m, n, 16, int, 8, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)   \
  __CUDAJIT_PRODUCT(m, n, 16, __half, __half, __half, int, int, int, __hmma_##shape##_mma_f16f16,  \
                    0)                                                                             \
  __CUDAJIT_PRODUCT(m, n, 16, __half, float, __half, float, int, int, __hmma_##shape##_mma_f32f16, \
                    0)                                                                             \
  __CUDAJIT_PRODUCT(m, n, 16, __half, __half, float, int, int, float, __hmma_##shape##_mma_f16f32, \
                    0)                                                                             \
  __CUDAJIT_PRODUCT(m, n, 16, __half, float, float, float, int, float,                             \
                    __hmma_##shape##_mma_f32f32, 0)                                                \
  __CUDAJIT_PRODUCT(m, n, 16, __nv_bfloat16, float, float, float, int, float,                      \
                    __mma_bf16_##shape##_mma_f32, 0)                                               \
  __CUDAJIT_PRODUCT(m, n, 16, signed char, int, int, int, int, int, __imma_##shape##_mma_s8, 1)    \
  __CUDAJIT_PRODUCT(m, n, 16, unsigned char, int, int, int, int, int, __imma_##shape##_mma_u8, 1)
__CUDAJIT_SHAPE(16, 16, m16n16k16)
__CUDAJIT_SHAPE(32, 8, m32n8k16)
__CUDAJIT_SHAPE(8, 32, m8n32k16)

__CUDAJIT_OPERAND(matrix_a, 16, 16, 8, precision::tf32, float, int, __mma_tf32_m16n16k8_ld_a, float,
                  4)
__CUDAJIT_OPERAND(matrix_b, 16, 16, 8, precision::tf32, float, int, __mma_tf32_m16n16k8_ld_b, float,
                  4)
__CUDAJIT_ACCUMULATOR(16, 16, 8, float, 8, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__CUDAJIT_PRODUCT(16, 16, 8, precision::tf32, float, float, float, int, float,
                  __mma_tf32_m16n16k8_mma_f32, 0)

__CUDAJIT_OPERAND(matrix_a, 8, 8, 4, double, double, double, __dmma_m8n8k4_ld_a, double, 1)
__CUDAJIT_OPERAND(matrix_b, 8, 8, 4, double, double, double, __dmma_m8n8k4_ld_b, double, 1)
__CUDAJIT_ACCUMULATOR(8, 8, 4, double, 2, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__CUDAJIT_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64, 0)

// For elements narrower than a byte, a is always row-major and b column-major.
#define __CUDAJIT_PACKED(k, type, Word, count, builtins)                                           \
  __CUDAJIT_OPERAND_IN(matrix_a, 8, 8, k, experimental::precision::type, row_major, 0, void, int,  \
                       builtins##_ld_a_##type, Word, count, 1)                                     \
  __CUDAJIT_OPERAND_IN(matrix_b, 8, 8, k, experimental::precision::type, col_major, 1, void, int,  \
                       builtins##_ld_b_##type, Word, count, 1)
__CUDAJIT_PACKED(32, s4, int, 8, __imma_m8n8k32)
__CUDAJIT_PACKED(32, u4, unsigned, 8, __imma_m8n8k32)
__CUDAJIT_PACKED(128, b1, unsigned, 32, __bmma_m8n8k128)
__CUDAJIT_ACCUMULATOR(8, 8, 32, int, 2, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__CUDAJIT_ACCUMULATOR(8, 8, 128, int, 2, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__CUDAJIT_PRODUCT(8, 8, 32, experimental::precision::s4, int, int, int, int, int,
                  __imma_m8n8k32_mma_s4, 1)
__CUDAJIT_PRODUCT(8, 8, 32, experimental::precision::u4, int, int, int, int, int,
                  __imma_m8n8k32_mma_u4, 1)

__CUDAJIT_INLINE void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &__d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &__a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &__b,
          const fragment<accumulator, 8, 8, 128, int> &__c,
          experimental::bmmaBitOp __operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
#define __CUDAJIT_BITS(operation)                                                                  \
  __asm__ volatile(                                                                                \
      "wmma.mma." operation                                                                        \
      ".popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32 {%0, %1}, {%2}, {%3}, {%4, %5};"          \
      : "=r"(__d.x[0]), "=r"(__d.x[1])                                                             \
      : "r"(__a.x[0]), "r"(__b.x[0]), "r"(__c.x[0]), "r"(__c.x[1]))
  if (__operation == experimental::bmmaBitOpXOR) __CUDAJIT_BITS("xor");
  else __CUDAJIT_BITS("and");
}

#undef __CUDAJIT_OPERAND_IN
#undef __CUDAJIT_OPERAND
#undef __CUDAJIT_ACCUMULATOR
#undef __CUDAJIT_PRODUCT
#undef __CUDAJIT_SHAPE
#undef __CUDAJIT_PACKED
#undef __CUDAJIT_BITS

} // namespace wmma
} // namespace nvcuda
#endif
