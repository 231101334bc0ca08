// What the two 16-bit floating-point types of a translated program share. They compute in float,
// which has enough bits for each basic operation to be rounded rightly.
#pragma once

#define CUDA_BOTH inline __host__ __device__

CUDA_BOTH unsigned cuda_bits_of_float(float x) {
  union {
    float real;
    unsigned bits;
  } both = {x};
  return both.bits;
}
CUDA_BOTH float cuda_float_from_bits(unsigned bits) {
  union {
    unsigned bits;
    float real;
  } both = {bits};
  return both.real;
}

// If `near` is inexact, by an error with the sign of `lost`, this picks the odd one of the two
// floats around the exact value. Rounding that to 16 bits gives what rounding the exact value
// would.
CUDA_BOTH float cuda_to_odd(float near, float lost) {
  bool stays = !(lost > 0 || lost < 0) || (cuda_bits_of_float(near) & 1);
  return stays ? near : nextafterf(near, lost > 0 ? INFINITY : -INFINITY);
}
CUDA_BOTH float cuda_odd_sum(float a, float b) {
  float sum = a + b, part = sum - a;
  return cuda_to_odd(sum, (a - (sum - part)) + (b - part));
}
CUDA_BOTH float cuda_odd_integer(unsigned long long x) {
  float scale = 1;
  for (; x >> 24; scale *= 2) x = x >> 1 | (x & 1);
  return (float)x * scale;
}

template <class Format> struct cuda_narrow {
  unsigned short bits;

  cuda_narrow() = default;
  CUDA_BOTH cuda_narrow(float x) : bits(Format::round(x)) {}
  CUDA_BOTH cuda_narrow(double x)
      : cuda_narrow(cuda_to_odd((float)x, x > (float)x   ? 1.0f
                                          : x < (float)x ? -1.0f
                                                         : 0.0f)) {}
  CUDA_BOTH cuda_narrow(unsigned long long x) : cuda_narrow(cuda_odd_integer(x)) {}
  CUDA_BOTH cuda_narrow(long long x)
      : cuda_narrow(x < 0 ? -cuda_odd_integer(0ULL - x) : cuda_odd_integer(x)) {}
  CUDA_BOTH cuda_narrow(unsigned long x) : cuda_narrow((unsigned long long)x) {}
  CUDA_BOTH cuda_narrow(long x) : cuda_narrow((long long)x) {}
  CUDA_BOTH cuda_narrow(unsigned x) : cuda_narrow((unsigned long long)x) {}
  CUDA_BOTH cuda_narrow(int x) : cuda_narrow((long long)x) {}
  CUDA_BOTH operator float() const { return Format::widen(bits); }
};

template <class Format> struct __align__(4) cuda_narrow_pair {
  cuda_narrow<Format> x, y;

  cuda_narrow_pair() = default;
  CUDA_BOTH cuda_narrow_pair(cuda_narrow<Format> low, cuda_narrow<Format> high) : x(low), y(high) {}
};

#define CUDA_NARROW_OPERATOR(One, Two, sign, name, pair_name)                                      \
  CUDA_BOTH One operator sign(One a, One b) { return One((float)a sign(float) b); }                \
  CUDA_BOTH Two operator sign(Two a, Two b) { return Two(a.x sign b.x, a.y sign b.y); }            \
  CUDA_BOTH One &operator sign## = (One & a, One b) { return a = a sign b; }                       \
  CUDA_BOTH Two &operator sign## = (Two & a, Two b) { return a = a sign b; }                       \
  CUDA_BOTH One name(One a, One b) { return a sign b; }                                            \
  CUDA_BOTH Two pair_name(Two a, Two b) { return a sign b; }
#define CUDA_NARROW_COMPARISON(One, Two, name, test)                                               \
  CUDA_BOTH bool name(One a, One b) { return test; }                                               \
  CUDA_BOTH Two name##2(Two a, Two b) {                                                            \
    return Two(name(a.x, b.x) ? 1.0f : 0.0f, name(a.y, b.y) ? 1.0f : 0.0f);                        \
  }
#define CUDA_NARROW_MATH(One, Two, name, value)                                                    \
  CUDA_BOTH One h##name(One a) { return One(value((float)a)); }                                    \
  CUDA_BOTH Two h2##name(Two a) { return Two(h##name(a.x), h##name(a.y)); }

#define CUDA_NARROW_FUNCTIONS(One, Two, one, two)                                                  \
  CUDA_BOTH float __##one##2float(One a) { return a; }                                             \
  CUDA_BOTH One __float2##one(float x) { return One(x); }                                          \
  CUDA_BOTH One __float2##one##_rn(float x) { return One(x); }                                     \
  CUDA_BOTH One __double2##one(double x) { return One(x); }                                        \
  CUDA_BOTH One __int2##one##_rn(int x) { return One(x); }                                         \
  CUDA_BOTH One __uint2##one##_rn(unsigned x) { return One(x); }                                   \
  CUDA_BOTH int __##one##2int_rn(One a) { return (int)rintf(a); }                                  \
  CUDA_BOTH int __##one##2int_rz(One a) { return (int)(float)a; }                                  \
  CUDA_BOTH unsigned short __##one##_as_ushort(One a) { return a.bits; }                           \
  CUDA_BOTH short __##one##_as_short(One a) { return (short)a.bits; }                              \
  CUDA_BOTH One __ushort_as_##one(unsigned short bits) {                                           \
    One a;                                                                                         \
    a.bits = bits;                                                                                 \
    return a;                                                                                      \
  }                                                                                                \
  CUDA_BOTH One __short_as_##one(short bits) { return __ushort_as_##one((unsigned short)bits); }   \
  CUDA_BOTH Two make_##two(One low, One high) { return Two(low, high); }                           \
  CUDA_BOTH Two __halves2##two(One low, One high) { return Two(low, high); }                       \
  CUDA_BOTH Two __##one##2##two(One a) { return Two(a, a); }                                       \
  CUDA_BOTH Two __float2##two##_rn(float x) { return Two(x, x); }                                  \
  CUDA_BOTH Two __floats2##two##_rn(float low, float high) { return Two(low, high); }              \
  CUDA_BOTH Two __float22##two##_rn(float2 both) { return Two(both.x, both.y); }                   \
  CUDA_BOTH float2 __##two##2float2(Two a) { return make_float2(a.x, a.y); }                       \
  CUDA_BOTH One __low2##one(Two a) { return a.x; }                                                 \
  CUDA_BOTH One __high2##one(Two a) { return a.y; }                                                \
  CUDA_BOTH float __low2float(Two a) { return a.x; }                                               \
  CUDA_BOTH float __high2float(Two a) { return a.y; }                                              \
  CUDA_NARROW_OPERATOR(One, Two, +, __hadd, __hadd2)                                               \
  CUDA_NARROW_OPERATOR(One, Two, -, __hsub, __hsub2)                                               \
  CUDA_NARROW_OPERATOR(One, Two, *, __hmul, __hmul2)                                               \
  CUDA_NARROW_OPERATOR(One, Two, /, __hdiv, __h2div)                                               \
  CUDA_BOTH One operator-(One a) { return One(-(float)a); }                                        \
  CUDA_BOTH Two operator-(Two a) { return Two(-a.x, -a.y); }                                       \
  CUDA_BOTH One __hneg(One a) { return -a; }                                                       \
  CUDA_BOTH Two __hneg2(Two a) { return -a; }                                                      \
  CUDA_BOTH One __habs(One a) { return One(fabsf(a)); }                                            \
  CUDA_BOTH Two __habs2(Two a) { return Two(__habs(a.x), __habs(a.y)); }                           \
  CUDA_BOTH One __hfma(One a, One b, One c) { return One(cuda_odd_sum((float)a * (float)b, c)); }  \
  CUDA_BOTH Two __hfma2(Two a, Two b, Two c) {                                                     \
    return Two(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y));                                      \
  }                                                                                                \
  CUDA_BOTH One __hmax(One a, One b) { return One(fmaxf(a, b)); }                                  \
  CUDA_BOTH One __hmin(One a, One b) { return One(fminf(a, b)); }                                  \
  CUDA_BOTH Two __hmax2(Two a, Two b) { return Two(__hmax(a.x, b.x), __hmax(a.y, b.y)); }          \
  CUDA_BOTH Two __hmin2(Two a, Two b) { return Two(__hmin(a.x, b.x), __hmin(a.y, b.y)); }          \
  CUDA_BOTH bool __hisnan(One a) { return (float)a != (float)a; }                                  \
  CUDA_NARROW_COMPARISON(One, Two, __heq, (float)a == (float)b)                                    \
  CUDA_NARROW_COMPARISON(One, Two, __hne, (float)a<(float)b || (float)a>(float) b)                 \
  CUDA_NARROW_COMPARISON(One, Two, __hlt, (float)a < (float)b)                                     \
  CUDA_NARROW_COMPARISON(One, Two, __hle, (float)a <= (float)b)                                    \
  CUDA_NARROW_COMPARISON(One, Two, __hgt, (float)a > (float)b)                                     \
  CUDA_NARROW_COMPARISON(One, Two, __hge, (float)a >= (float)b)                                    \
  CUDA_NARROW_MATH(One, Two, sqrt, sqrtf)                                                          \
  CUDA_NARROW_MATH(One, Two, rsqrt, 1 / sqrtf)                                                     \
  CUDA_NARROW_MATH(One, Two, rcp, 1 /)                                                             \
  CUDA_NARROW_MATH(One, Two, exp, expf)                                                            \
  CUDA_NARROW_MATH(One, Two, exp2, exp2f)                                                          \
  CUDA_NARROW_MATH(One, Two, log, logf)                                                            \
  CUDA_NARROW_MATH(One, Two, log2, log2f)                                                          \
  CUDA_NARROW_MATH(One, Two, sin, sinf)                                                            \
  CUDA_NARROW_MATH(One, Two, cos, cosf)                                                            \
  CUDA_NARROW_MATH(One, Two, floor, floorf)                                                        \
  CUDA_NARROW_MATH(One, Two, ceil, ceilf)                                                          \
  CUDA_NARROW_MATH(One, Two, trunc, truncf)                                                        \
  CUDA_NARROW_MATH(One, Two, rint, rintf)

// The float of a 16-bit number is exact, so it can pass through a shuffle.
template <class Format>
__device__ cuda_narrow<Format> __shfl_sync(unsigned lanes, cuda_narrow<Format> a, int lane,
                                           int width = 32) {
  return __shfl_sync(lanes, (float)a, lane, width);
}
template <class Format>
__device__ cuda_narrow<Format> __shfl_xor_sync(unsigned lanes, cuda_narrow<Format> a, int by,
                                               int width = 32) {
  return __shfl_xor_sync(lanes, (float)a, by, width);
}
template <class Format>
__device__ cuda_narrow<Format> __shfl_up_sync(unsigned lanes, cuda_narrow<Format> a, unsigned by,
                                              int width = 32) {
  return __shfl_up_sync(lanes, (float)a, by, width);
}
template <class Format>
__device__ cuda_narrow<Format> __shfl_down_sync(unsigned lanes, cuda_narrow<Format> a, unsigned by,
                                                int width = 32) {
  return __shfl_down_sync(lanes, (float)a, by, width);
}
