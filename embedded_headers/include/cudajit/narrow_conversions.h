// Part of narrow.h: conversions, and taking pairs apart.

#define __CUDAJIT_DEFINE(result, name, parameters, ...)                                            \
  __CUDAJIT_INLINE result name parameters { return __VA_ARGS__; }

__CUDAJIT_DEFINE(short, __CUDAJIT_NAME(__, _as_short), (__CUDAJIT_ONE __a),
                 __builtin_bit_cast(short, __a))
__CUDAJIT_DEFINE(unsigned short, __CUDAJIT_NAME(__, _as_ushort), (__CUDAJIT_ONE __a),
                 __builtin_bit_cast(unsigned short, __a))
__CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__short_as_, ), (short __a),
                 __builtin_bit_cast(__CUDAJIT_ONE, __a))
__CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__ushort_as_, ), (unsigned short __a),
                 __builtin_bit_cast(__CUDAJIT_ONE, __a))

__CUDAJIT_DEFINE(float, __CUDAJIT_NAME(__, 2float), (__CUDAJIT_ONE __a), (float)__cudajit_open(__a))
__CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__float2, ), (float __a),
                 __cudajit_close((__CUDAJIT_NATIVE)__a))
__CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__float2, _rn), (float __a),
                 __CUDAJIT_NAME(__float2, )(__a))
__CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__double2, ), (double __a),
                 __cudajit_close((__CUDAJIT_NATIVE)__a))

// An integer is converted through a float. With directed rounding, rounding twice gives the same
// result as rounding once. To round to nearest, we set the float's last bit if it is inexact, so
// that the second rounding never sees a false tie.
#define __CUDAJIT_INTEGER(name, type, via, mode)                                                   \
  __CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__##name##2, _##mode), (type __a),                \
                   __CUDAJIT_NAME(__float2, _##mode)(__##via##2float_##mode(__a)))
#define __CUDAJIT_DIRECTED(mode)                                                                   \
  __CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__float2, _##mode), (float __a),                  \
                   __CUDAJIT_NAME(__ushort_as_, )(__CUDAJIT_NAME(__cudajit_, _##mode)(__a)))       \
  __CUDAJIT_INTEGER(short, short, int, mode)                                                       \
  __CUDAJIT_INTEGER(ushort, unsigned short, int, mode)                                             \
  __CUDAJIT_INTEGER(int, int, int, mode)                                                           \
  __CUDAJIT_INTEGER(uint, unsigned, uint, mode)                                                    \
  __CUDAJIT_INTEGER(ll, long long, ll, mode)                                                       \
  __CUDAJIT_INTEGER(ull, unsigned long long, ull, mode)
#define __CUDAJIT_NEAREST(name, type)                                                              \
  __CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__##name##2, _rn), (type __a),                    \
                   __CUDAJIT_NAME(__float2, )(                                                     \
                       __uint_as_float(__float_as_uint(__##name##2float_rz(__a)) |                 \
                                       (__##name##2float_rd(__a) != __##name##2float_ru(__a)))))
__CUDAJIT_DIRECTED(rz)
__CUDAJIT_DIRECTED(rd)
__CUDAJIT_DIRECTED(ru)
__CUDAJIT_INTEGER(short, short, int, rn)
__CUDAJIT_INTEGER(ushort, unsigned short, int, rn)
__CUDAJIT_NEAREST(int, int)
__CUDAJIT_NEAREST(uint, unsigned)
__CUDAJIT_NEAREST(ll, long long)
__CUDAJIT_NEAREST(ull, unsigned long long)

// These round in the 16-bit type. A denormal affects rounding up or down, and under --ftz a float
// would flush it to zero.
__CUDAJIT_DEFINE(float, __cudajit_ceil, (__CUDAJIT_ONE __a),
                 (float)__builtin_elementwise_ceil(__cudajit_open(__a)))
__CUDAJIT_DEFINE(float, __cudajit_floor, (__CUDAJIT_ONE __a),
                 (float)__builtin_elementwise_floor(__cudajit_open(__a)))
#define __CUDAJIT_BEFORE_rn(a) (float)__cudajit_open(a)
#define __CUDAJIT_BEFORE_rz(a) (float)__cudajit_open(a)
#define __CUDAJIT_BEFORE_rd(a) __cudajit_floor(a)
#define __CUDAJIT_BEFORE_ru(a) __cudajit_ceil(a)

#define __CUDAJIT_TO_WIDE(name, type, mode)                                                        \
  __CUDAJIT_DEFINE(type, __CUDAJIT_NAME(__, 2##name##_##mode), (__CUDAJIT_ONE __a),                \
                   __float2##name##_##mode(__CUDAJIT_BEFORE_##mode(__a)))
#define __CUDAJIT_TO_NARROW(name, type, mode, low, high)                                           \
  __CUDAJIT_DEFINE(type, __CUDAJIT_NAME(__, 2##name##_##mode), (__CUDAJIT_ONE __a),                \
                   min(max(__float2int_##mode(__CUDAJIT_BEFORE_##mode(__a)), low), high))
#define __CUDAJIT_TO_INTEGERS(mode)                                                                \
  __CUDAJIT_TO_NARROW(short, short, mode, -32768, 32767)                                           \
  __CUDAJIT_TO_NARROW(ushort, unsigned short, mode, 0, 65535)                                      \
  __CUDAJIT_TO_WIDE(int, int, mode)                                                                \
  __CUDAJIT_TO_WIDE(uint, unsigned, mode)                                                          \
  __CUDAJIT_TO_WIDE(ll, long long, mode)                                                           \
  __CUDAJIT_TO_WIDE(ull, unsigned long long, mode)
__CUDAJIT_TO_INTEGERS(rn)
__CUDAJIT_TO_INTEGERS(rz)
__CUDAJIT_TO_INTEGERS(rd)
__CUDAJIT_TO_INTEGERS(ru)
__CUDAJIT_TO_NARROW(char, signed char, rz, -128, 127)
__CUDAJIT_TO_NARROW(uchar, unsigned char, rz, 0, 255)

#ifndef __CUDAJIT_NO_CONVERSIONS
#define __CUDAJIT_FROM(type, name)                                                                 \
  __CUDAJIT_INLINE __CUDAJIT_ONE::__CUDAJIT_ONE(type __value) : __x(name(__value).__x) {}
#define __CUDAJIT_TO(type, name)                                                                   \
  __CUDAJIT_INLINE __CUDAJIT_ONE::operator type() const { return name(*this); }
#define __CUDAJIT_BOTH_WAYS(type, name)                                                            \
  __CUDAJIT_FROM(type, __CUDAJIT_NAME(__##name##2, _rn))                                           \
  __CUDAJIT_TO(type, __CUDAJIT_NAME(__, 2##name##_rz))
__CUDAJIT_FROM(float, __CUDAJIT_NAME(__float2, ))
__CUDAJIT_FROM(double, __CUDAJIT_NAME(__double2, ))
__CUDAJIT_TO(float, __CUDAJIT_NAME(__, 2float))
#ifdef __CHAR_UNSIGNED__
__CUDAJIT_TO(char, __CUDAJIT_NAME(__, 2uchar_rz))
#else
__CUDAJIT_TO(char, __CUDAJIT_NAME(__, 2char_rz))
#endif
__CUDAJIT_TO(signed char, __CUDAJIT_NAME(__, 2char_rz))
__CUDAJIT_TO(unsigned char, __CUDAJIT_NAME(__, 2uchar_rz))
__CUDAJIT_BOTH_WAYS(short, short)
__CUDAJIT_BOTH_WAYS(unsigned short, ushort)
__CUDAJIT_BOTH_WAYS(int, int)
__CUDAJIT_BOTH_WAYS(unsigned, uint)
#ifdef __LP64__
__CUDAJIT_BOTH_WAYS(long, ll)
__CUDAJIT_BOTH_WAYS(unsigned long, ull)
#else
__CUDAJIT_BOTH_WAYS(long, int)
__CUDAJIT_BOTH_WAYS(unsigned long, uint)
#endif
__CUDAJIT_BOTH_WAYS(long long, ll)
__CUDAJIT_BOTH_WAYS(unsigned long long, ull)
#undef __CUDAJIT_FROM
#undef __CUDAJIT_TO
#undef __CUDAJIT_BOTH_WAYS
#endif

#ifdef __CUDAJIT_BFLOAT16
__CUDAJIT_INLINE __nv_bfloat16::__nv_bfloat16(__half __value)
    : __x(__float2bfloat16(__half2float(__value)).__x) {}
__CUDAJIT_INLINE __half::__half(__nv_bfloat16 __value)
    : __x(__float2half(__bfloat162float(__value)).__x) {}
#endif

#define __CUDAJIT_PAIR(name, parameters, low, high)                                                \
  __CUDAJIT_DEFINE(__CUDAJIT_TWO, name, parameters, __CUDAJIT_TWO(low, high))
__CUDAJIT_PAIR(__CUDAJIT_NAME(make_, 2), (__CUDAJIT_ONE __a, __CUDAJIT_ONE __b), __a, __b)
__CUDAJIT_PAIR(__CUDAJIT_JOIN_HALVES, (__CUDAJIT_ONE __a, __CUDAJIT_ONE __b), __a, __b)
__CUDAJIT_PAIR(__CUDAJIT_NAME2(__, 2, 2), (__CUDAJIT_ONE __a), __a, __a)
__CUDAJIT_PAIR(__CUDAJIT_NAME(__low2, 2), (__CUDAJIT_TWO __a), __a.x, __a.x)
__CUDAJIT_PAIR(__CUDAJIT_NAME(__high2, 2), (__CUDAJIT_TWO __a), __a.y, __a.y)
__CUDAJIT_PAIR(__lowhigh2highlow, (__CUDAJIT_TWO __a), __a.y, __a.x)
__CUDAJIT_PAIR(__CUDAJIT_NAME(__lows2, 2), (__CUDAJIT_TWO __a, __CUDAJIT_TWO __b), __a.x, __b.x)
__CUDAJIT_PAIR(__CUDAJIT_NAME(__highs2, 2), (__CUDAJIT_TWO __a, __CUDAJIT_TWO __b), __a.y, __b.y)
__CUDAJIT_PAIR(__CUDAJIT_NAME(__floats2, 2_rn), (float __a, float __b),
               __CUDAJIT_NAME(__float2, )(__a), __CUDAJIT_NAME(__float2, )(__b))
__CUDAJIT_DEFINE(__CUDAJIT_TWO, __CUDAJIT_NAME(__float2, 2_rn), (float __a),
                 __CUDAJIT_NAME(__floats2, 2_rn)(__a, __a))
__CUDAJIT_DEFINE(__CUDAJIT_TWO, __CUDAJIT_NAME(__float22, 2_rn), (float2 __a),
                 __CUDAJIT_NAME(__floats2, 2_rn)(__a.x, __a.y))
__CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__low2, ), (__CUDAJIT_TWO __a), __a.x)
__CUDAJIT_DEFINE(__CUDAJIT_ONE, __CUDAJIT_NAME(__high2, ), (__CUDAJIT_TWO __a), __a.y)
__CUDAJIT_DEFINE(float, __low2float, (__CUDAJIT_TWO __a), (float)__cudajit_open(__a.x))
__CUDAJIT_DEFINE(float, __high2float, (__CUDAJIT_TWO __a), (float)__cudajit_open(__a.y))
__CUDAJIT_DEFINE(float2, __CUDAJIT_NAME(__, 22float2), (__CUDAJIT_TWO __a),
                 make_float2(__low2float(__a), __high2float(__a)))

#undef __CUDAJIT_DEFINE
#undef __CUDAJIT_INTEGER
#undef __CUDAJIT_DIRECTED
#undef __CUDAJIT_NEAREST
#undef __CUDAJIT_BEFORE_rn
#undef __CUDAJIT_BEFORE_rz
#undef __CUDAJIT_BEFORE_rd
#undef __CUDAJIT_BEFORE_ru
#undef __CUDAJIT_TO_WIDE
#undef __CUDAJIT_TO_NARROW
#undef __CUDAJIT_TO_INTEGERS
#undef __CUDAJIT_PAIR
