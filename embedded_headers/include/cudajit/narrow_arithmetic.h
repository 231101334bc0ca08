// Part of narrow.h: arithmetic, comparisons and math functions.

#define __CUDAJIT_VALUE(x) __CUDAJIT_NAME(__float2, )(x)
#define __CUDAJIT_FLOAT(x) ((float)__cudajit_open(x))

// Defines an operation for one value and, with a 2 in the name, for a pair.
#define __CUDAJIT_NATIVE_OPERATION(name, suffix, pragma, parameters, ...)                          \
  __CUDAJIT_INLINE __CUDAJIT_ONE name##suffix parameters(__CUDAJIT_ONE) {                          \
    pragma return __cudajit_close(__VA_ARGS__);                                                    \
  }                                                                                                \
  __CUDAJIT_INLINE __CUDAJIT_TWO name##2##suffix parameters(__CUDAJIT_TWO) {                       \
    pragma return __cudajit_close(__VA_ARGS__);                                                    \
  }
#define __CUDAJIT_1(type) (type __a)
#define __CUDAJIT_2(type) (type __a, type __b)
#define __CUDAJIT_3(type) (type __a, type __b, type __c)
#define __CUDAJIT_A __cudajit_open(__a)
#define __CUDAJIT_B __cudajit_open(__b)

__CUDAJIT_NATIVE_OPERATION(__hneg, , , __CUDAJIT_1, -__CUDAJIT_A)
__CUDAJIT_NATIVE_OPERATION(__habs, , , __CUDAJIT_1, __builtin_elementwise_abs(__CUDAJIT_A))
__CUDAJIT_NATIVE_OPERATION(__hmin, , , __CUDAJIT_2,
                           __builtin_elementwise_minimumnum(__CUDAJIT_A, __CUDAJIT_B))
__CUDAJIT_NATIVE_OPERATION(__hmax, , , __CUDAJIT_2,
                           __builtin_elementwise_maximumnum(__CUDAJIT_A, __CUDAJIT_B))
__CUDAJIT_NATIVE_OPERATION(__hmin, _nan, , __CUDAJIT_2,
                           __builtin_elementwise_minimum(__CUDAJIT_A, __CUDAJIT_B))
__CUDAJIT_NATIVE_OPERATION(__hmax, _nan, , __CUDAJIT_2,
                           __builtin_elementwise_maximum(__CUDAJIT_A, __CUDAJIT_B))
__CUDAJIT_NATIVE_OPERATION(__hfma, , , __CUDAJIT_3,
                           __builtin_elementwise_fma(__CUDAJIT_A, __CUDAJIT_B, __cudajit_open(__c)))

// Clamps to the range from +0 to 1. A NaN becomes 0.
__CUDAJIT_INLINE __CUDAJIT_ONE __cudajit_saturate(__CUDAJIT_ONE __a) {
  return __hmin(__hmax(__a, __CUDAJIT_VALUE(0)), __CUDAJIT_VALUE(1));
}
__CUDAJIT_INLINE __CUDAJIT_TWO __cudajit_saturate(__CUDAJIT_TWO __a) {
  return __CUDAJIT_TWO(__cudajit_saturate(__a.x), __cudajit_saturate(__a.y));
}

// The _rn forms are never contracted into a fused multiply-add.
#define __CUDAJIT_ARITHMETIC(name, op)                                                             \
  __CUDAJIT_NATIVE_OPERATION(name, , , __CUDAJIT_2, __CUDAJIT_A op __CUDAJIT_B)                    \
  __CUDAJIT_NATIVE_OPERATION(name, _rn, _Pragma("clang fp contract(off)"), __CUDAJIT_2,            \
                             __CUDAJIT_A op __CUDAJIT_B)                                           \
  __CUDAJIT_NATIVE_OPERATION(                                                                      \
      name, _sat, , __CUDAJIT_2,                                                                   \
      __cudajit_open(__cudajit_saturate(__cudajit_close(__CUDAJIT_A op __CUDAJIT_B))))
__CUDAJIT_ARITHMETIC(__hadd, +)
__CUDAJIT_ARITHMETIC(__hsub, -)
__CUDAJIT_ARITHMETIC(__hmul, *)

__CUDAJIT_INLINE __CUDAJIT_ONE __hdiv __CUDAJIT_2(__CUDAJIT_ONE) {
  return __CUDAJIT_VALUE(
      __CUDAJIT_NAME(__cudajit_div_, )(__CUDAJIT_FLOAT(__a), __CUDAJIT_FLOAT(__b)));
}
__CUDAJIT_INLINE __CUDAJIT_TWO __h2div __CUDAJIT_2(__CUDAJIT_TWO) {
  return __CUDAJIT_TWO(__hdiv(__a.x, __b.x), __hdiv(__a.y, __b.y));
}
__CUDAJIT_INLINE __CUDAJIT_ONE __hfma_sat __CUDAJIT_3(__CUDAJIT_ONE) {
  return __cudajit_saturate(__hfma(__a, __b, __c));
}
__CUDAJIT_INLINE __CUDAJIT_TWO __hfma2_sat __CUDAJIT_3(__CUDAJIT_TWO) {
  return __cudajit_saturate(__hfma2(__a, __b, __c));
}
__CUDAJIT_INLINE __CUDAJIT_ONE __hfma_relu __CUDAJIT_3(__CUDAJIT_ONE) {
  return __hmax_nan(__hfma(__a, __b, __c), __CUDAJIT_VALUE(0));
}
__CUDAJIT_INLINE __CUDAJIT_TWO __hfma2_relu __CUDAJIT_3(__CUDAJIT_TWO) {
  return __hmax2_nan(__hfma2(__a, __b, __c), __CUDAJIT_NAME(__float2, 2_rn)(0));
}
__CUDAJIT_INLINE __CUDAJIT_TWO __hcmadd __CUDAJIT_3(__CUDAJIT_TWO) {
  return __CUDAJIT_TWO(__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),
                       __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y)));
}

// A comparison whose name ends in u is also true when an operand is a NaN. On pairs, the same
// expression gives a mask.
#define __CUDAJIT_COMPARISON(name, ...)                                                            \
  __CUDAJIT_INLINE bool __h##name __CUDAJIT_2(__CUDAJIT_ONE) { return __VA_ARGS__; }               \
  __CUDAJIT_INLINE bool __hb##name##2 __CUDAJIT_2(__CUDAJIT_TWO) {                                 \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                                     \
  }                                                                                                \
  __CUDAJIT_INLINE unsigned __h##name##2_mask __CUDAJIT_2(__CUDAJIT_TWO) {                         \
    return __builtin_bit_cast(unsigned, (__VA_ARGS__));                                            \
  }                                                                                                \
  __CUDAJIT_INLINE __CUDAJIT_TWO __h##name##2 __CUDAJIT_2(__CUDAJIT_TWO) {                         \
    return __builtin_bit_cast(__CUDAJIT_TWO,                                                       \
                              (__VA_ARGS__) & __builtin_bit_cast(short, __CUDAJIT_VALUE(1)));      \
  }
#define __CUDAJIT_ORDER(name, op, opposite)                                                        \
  __CUDAJIT_COMPARISON(name, __CUDAJIT_A op __CUDAJIT_B)                                           \
  __CUDAJIT_COMPARISON(name##u, !(__CUDAJIT_A opposite __CUDAJIT_B))
__CUDAJIT_ORDER(lt, <, >=)
__CUDAJIT_ORDER(le, <=, >)
__CUDAJIT_ORDER(gt, >, <=)
__CUDAJIT_ORDER(ge, >=, <)
__CUDAJIT_COMPARISON(eq, __CUDAJIT_A == __CUDAJIT_B)
__CUDAJIT_COMPARISON(neu, __CUDAJIT_A != __CUDAJIT_B)
__CUDAJIT_COMPARISON(ne, __CUDAJIT_A<__CUDAJIT_B || __CUDAJIT_A> __CUDAJIT_B)
__CUDAJIT_COMPARISON(equ, !(__CUDAJIT_A < __CUDAJIT_B || __CUDAJIT_A > __CUDAJIT_B))

__CUDAJIT_INLINE bool __hisnan(__CUDAJIT_ONE __a) { return __hneu(__a, __a); }
__CUDAJIT_INLINE __CUDAJIT_TWO __hisnan2(__CUDAJIT_TWO __a) { return __hneu2(__a, __a); }
__CUDAJIT_INLINE int __hisinf(__CUDAJIT_ONE __a) {
  return __builtin_isinf_sign(__CUDAJIT_FLOAT(__a));
}

// Returns whether the value is zero or denormal as a float. The sine and the hyperbolic tangent of
// such a number equal the number itself.
__CUDAJIT_INLINE bool __cudajit_is_tiny(__CUDAJIT_ONE __a) {
#ifdef __CUDAJIT_BFLOAT16
  return !(__bfloat16_as_ushort(__a) & 0x7f80);
#else
  return false;
#endif
}

// These compute in float, where the hardware's approximations have more precision than we need.
#define __CUDAJIT_FUNCTION(name, ...)                                                              \
  __CUDAJIT_INLINE __CUDAJIT_ONE h##name(__CUDAJIT_ONE __a) {                                      \
    float __x = __CUDAJIT_FLOAT(__a);                                                              \
    return __CUDAJIT_VALUE(__VA_ARGS__);                                                           \
  }                                                                                                \
  __CUDAJIT_INLINE __CUDAJIT_TWO h2##name(__CUDAJIT_TWO __a) {                                     \
    return __CUDAJIT_TWO(h##name(__a.x), h##name(__a.y));                                          \
  }
__CUDAJIT_FUNCTION(ceil, __cudajit_ceil(__a))
__CUDAJIT_FUNCTION(floor, __cudajit_floor(__a))
__CUDAJIT_FUNCTION(trunc, truncf(__x))
__CUDAJIT_FUNCTION(rint, rintf(__x))
__CUDAJIT_FUNCTION(sqrt, __cudajit_sqrt(__x))
__CUDAJIT_FUNCTION(rsqrt, __cudajit_rsqrt(__x))
__CUDAJIT_FUNCTION(rcp, __cudajit_rcp(__x))
__CUDAJIT_FUNCTION(exp, __cudajit_ex2(__x * 1.44269504F))
__CUDAJIT_FUNCTION(exp2, __cudajit_ex2(__x))
__CUDAJIT_FUNCTION(exp10, __cudajit_ex2(__x * 3.32192809F))
__CUDAJIT_FUNCTION(log, __cudajit_lg2(__x) * 0.693147181F)
__CUDAJIT_FUNCTION(log2, __cudajit_lg2(__x))
__CUDAJIT_FUNCTION(log10, __cudajit_lg2(__x) * 0.301029996F)
__CUDAJIT_FUNCTION(sin, __cudajit_is_tiny(__a) ? __x : __nv_precise_sinf(__x))
__CUDAJIT_FUNCTION(cos, __nv_precise_cosf(__x))
__CUDAJIT_FUNCTION(tanh, __cudajit_is_tiny(__a) ? __x : __nv_precise_tanhf(__x))
__CUDAJIT_FUNCTION(tanh_approx, __tanhf(__x))

#define __CUDAJIT_OPERATOR(type, op, function)                                                     \
  __CUDAJIT_INLINE type operator op(const type &__a, const type &__b) {                            \
    return function(__a, __b);                                                                     \
  }                                                                                                \
  __CUDAJIT_INLINE type &operator op## = (type & __a, const type &__b) {                           \
    return __a = function(__a, __b);                                                               \
  }
#define __CUDAJIT_STEP(type, op, function, one)                                                    \
  __CUDAJIT_INLINE type &operator op(type &__a) { return __a = function(__a, one); }               \
  __CUDAJIT_INLINE type operator op(type &__a, int) {                                              \
    type __old = __a;                                                                              \
    op __a;                                                                                        \
    return __old;                                                                                  \
  }
#define __CUDAJIT_RELATION(type, op, function)                                                     \
  __CUDAJIT_INLINE bool operator op(const type &__a, const type &__b) { return function(__a, __b); }
#define __CUDAJIT_OPERATORS(type, two, both, divide, one)                                          \
  __CUDAJIT_OPERATOR(type, +, __hadd##two)                                                         \
  __CUDAJIT_OPERATOR(type, -, __hsub##two)                                                         \
  __CUDAJIT_OPERATOR(type, *, __hmul##two)                                                         \
  __CUDAJIT_OPERATOR(type, /, divide)                                                              \
  __CUDAJIT_STEP(type, ++, __hadd##two, one)                                                       \
  __CUDAJIT_STEP(type, --, __hsub##two, one)                                                       \
  __CUDAJIT_INLINE type operator+(const type &__a) { return __a; }                                 \
  __CUDAJIT_INLINE type operator-(const type &__a) { return __hneg##two(__a); }                    \
  __CUDAJIT_RELATION(type, ==, both##eq##two)                                                      \
  __CUDAJIT_RELATION(type, !=, both##neu##two)                                                     \
  __CUDAJIT_RELATION(type, <, both##lt##two)                                                       \
  __CUDAJIT_RELATION(type, <=, both##le##two)                                                      \
  __CUDAJIT_RELATION(type, >, both##gt##two)                                                       \
  __CUDAJIT_RELATION(type, >=, both##ge##two)
#ifndef __CUDAJIT_NO_OPERATORS
__CUDAJIT_OPERATORS(__CUDAJIT_ONE, , __h, __hdiv, __CUDAJIT_VALUE(1))
#endif
#ifndef __CUDAJIT_NO_PAIR_OPERATORS
__CUDAJIT_OPERATORS(__CUDAJIT_TWO, 2, __hb, __h2div, __CUDAJIT_NAME(__float2, 2_rn)(1))
#endif

#undef __CUDAJIT_VALUE
#undef __CUDAJIT_FLOAT
#undef __CUDAJIT_NATIVE_OPERATION
#undef __CUDAJIT_1
#undef __CUDAJIT_2
#undef __CUDAJIT_3
#undef __CUDAJIT_A
#undef __CUDAJIT_B
#undef __CUDAJIT_ARITHMETIC
#undef __CUDAJIT_COMPARISON
#undef __CUDAJIT_ORDER
#undef __CUDAJIT_FUNCTION
#undef __CUDAJIT_OPERATOR
#undef __CUDAJIT_STEP
#undef __CUDAJIT_RELATION
#undef __CUDAJIT_OPERATORS
