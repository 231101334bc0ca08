// As much of CUDA as the generated kernels use, for a host compiler. The operations that C++ leaves
// open and cudajit guarantees are plain functions here. It includes nothing, so it compiles fast.
#pragma once

#define __device__
#define __global__
#define __constant__
#define __grid_constant__
#define __restrict__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __align__(n) __attribute__((aligned(n)))
// The program has no other thread-local variable, so host.cpp finds all shared memory in one piece.
#define __shared__ static __thread

#define va_list __builtin_va_list
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_end __builtin_va_end
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#define isnan __builtin_isnan
#define isinf __builtin_isinf

using size_t = decltype(sizeof 0);
using Bits = unsigned long long;

// ---- What a kernel's launcher calls

struct Index {
  unsigned x;
};
extern Index threadIdx, blockIdx;
extern __thread char dynamic_shared[];

struct Buffers {
  Bits *out;
  char *work;
  unsigned *in;
};
extern Buffers buffers;
extern void (*const launchers[])();

// These read the standard input and write the standard output.
void take(void *to, size_t size);
void give(const void *from, size_t size);
void give_buffers();

void launch(unsigned blocks, void (*kernel)());

// ---- Guarantees

template <class To, class From> To same_bits(From from) {
  To to{};
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

struct Amount {
  template <class T> explicit Amount(T amount) : low((unsigned)amount) {}
  unsigned low;
};
template <class T> auto operator<<(T x, Amount by) -> decltype(+x) {
  return by.low < 8 * sizeof(+x) ? (Bits)x << by.low : 0;
}
template <class T> auto operator>>(T x, Amount by) -> decltype(+x) {
  return by.low < 8 * sizeof(+x) ? x >> by.low : x < 0 ? -1 : 0;
}

Bits saturate_to(double x, int bits, bool is_signed, bool from_float);
template <class To, class From> To saturate(From x) {
  return (To)saturate_to(x, sizeof(To) == 8 ? 64 : 32, (To)-1 < 0, sizeof x == 4);
}

inline bool is_set(const bool &flag) { return *(const unsigned char *)&flag != 0; }

// ---- Vectors

#define VECTORS(name, T)                                                                           \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                               \
  struct name##3 { T x, y, z; };                                                                   \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                                         \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                       \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                               \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTORS(char, signed char)
VECTORS(uchar, unsigned char)
VECTORS(short, short)
VECTORS(ushort, unsigned short)
VECTORS(int, int)
VECTORS(uint, unsigned)
VECTORS(ulonglong, Bits)
VECTORS(float, float)
VECTORS(double, double)

// ---- Integers

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return b > a ? b : a; }
template <class T> T abs(T x) { return x < 0 ? -x : x; }
template <class T> T __ldg(const T *from) { return *from; }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(Bits x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __mulhi(int a, int b) { return (long long)a * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (Bits)a * b >> 32; }
inline Bits __umul64hi(Bits a, Bits b) { return (unsigned __int128)a * b >> 64; }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline unsigned __usad(unsigned a, unsigned b, unsigned c) { return max(a, b) - min(a, b) + c; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return ((Bits)high << 32 | low) << by % 32 >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return ((Bits)high << 32 | low) >> by % 32;
}
inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int i = 0; i < 32; i++) reversed = reversed << 1 | (x >> i & 1);
  return reversed;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned which) {
  unsigned picked = 0;
  for (int i = 0; i < 4; i++)
    picked |= (((Bits)high << 32 | low) >> 8 * (which >> 4 * i & 7) & 255) << 8 * i;
  return picked;
}

#define BY_LANES(name, T, result)                                                                  \
  inline unsigned name(unsigned x, unsigned y) {                                                   \
    auto lane = [](T a, T b) -> unsigned { return (unsigned short)(result); };                     \
    return lane(x, y) | lane(x >> 16, y >> 16) << 16;                                              \
  }
BY_LANES(__vadd2, short, a + b)
BY_LANES(__vsub2, short, a - b)
BY_LANES(__vmaxs2, short, max(a, b))
BY_LANES(__vminu2, unsigned short, min(a, b))

// ---- float and double

inline unsigned __float_as_uint(float x) { return same_bits<unsigned>(x); }
inline float __uint_as_float(unsigned x) { return same_bits<float>(x); }
inline long long __double_as_longlong(double x) { return same_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return same_bits<double>(x); }

// As on the GPU, a NaN loses to a number, and -0 is less than +0.
template <class T> T least(T a, T b) {
  return a != a ? b : b != b || a < b || (a == b && __builtin_signbit(a)) ? a : b;
}

#define ROUNDED(From, word, To)                                                                    \
  inline To __##From##2##word##_rn(From x) { return saturate<To>((From)__builtin_rint(x)); }       \
  inline To __##From##2##word##_rz(From x) { return saturate<To>(x); }                             \
  inline To __##From##2##word##_ru(From x) { return saturate<To>((From)__builtin_ceil(x)); }       \
  inline To __##From##2##word##_rd(From x) { return saturate<To>((From)__builtin_floor(x)); }
#define OF_ONE(T, name)                                                                            \
  inline T name(T x) { return __builtin_##name(x); }
#define MATH(T, letter, f)                                                                         \
  OF_ONE(T, fabs##f)                                                                               \
  OF_ONE(T, floor##f)                                                                              \
  OF_ONE(T, ceil##f)                                                                               \
  OF_ONE(T, trunc##f)                                                                              \
  OF_ONE(T, rint##f)                                                                               \
  OF_ONE(T, round##f)                                                                              \
  OF_ONE(T, sqrt##f)                                                                               \
  inline T copysign##f(T a, T b) { return __builtin_copysign##f(a, b); }                           \
  inline T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); }                             \
  inline T fmin##f(T a, T b) { return least(a, b); }                                               \
  inline T fmax##f(T a, T b) { return -least(-a, -b); }                                            \
  inline T __##letter##add_rn(T a, T b) { return a + b; }                                          \
  inline T __##letter##sub_rn(T a, T b) { return a - b; }                                          \
  inline T __##letter##mul_rn(T a, T b) { return a * b; }                                          \
  inline T __##letter##div_rn(T a, T b) { return a / b; }                                          \
  inline T __##letter##sqrt_rn(T x) { return __builtin_sqrt##f(x); }                               \
  ROUNDED(T, int, int)                                                                             \
  ROUNDED(T, uint, unsigned)                                                                       \
  ROUNDED(T, ll, long long)                                                                        \
  ROUNDED(T, ull, Bits)
// The namespace keeps these apart from the C library's functions of the same names.
namespace kernels {
MATH(float, f, f)
MATH(double, d, )
} // namespace kernels

// ---- half and bfloat16

double widen(unsigned short bits, int fraction_bits);
unsigned short narrow(double x, int fraction_bits);
// a * b + c, rounded so that rounding it again to 16 bits gives the exact result's rounding.
double fused(double a, double b, double c);

#define HALF_OPERATOR(H, H2, sign, name)                                                           \
  inline H operator sign(H a, H b) { return H::of(a.wide() sign b.wide()); }                       \
  inline H2 operator sign(H2 a, H2 b) { return {a.x sign b.x, a.y sign b.y}; }                     \
  inline H name(H a, H b) { return a sign b; }                                                     \
  inline H name##_rn(H a, H b) { return a sign b; }                                                \
  inline H2 name##2(H2 a, H2 b) { return a sign b; }                                               \
  inline H2 name##2_rn(H2 a, H2 b) { return a sign b; }
#define HALF_COMPARISON(H, H2, sign, name)                                                         \
  inline bool operator sign(H a, H b) { return a.wide() sign b.wide(); }                           \
  inline bool name(H a, H b) { return a sign b; }                                                  \
  inline H2 name##2(H2 a, H2 b) { return {H::of(a.x sign b.x), H::of(a.y sign b.y)}; }
#define HALVES(H, H2, word, fraction_bits)                                                         \
  struct H {                                                                                       \
    unsigned short bits;                                                                           \
    static H of(double x) { return {narrow(x, fraction_bits)}; }                                   \
    double wide() const { return widen(bits, fraction_bits); }                                     \
    explicit operator float() const { return wide(); }                                             \
  };                                                                                               \
  struct alignas(4) H2 {                                                                           \
    H x, y;                                                                                        \
  };                                                                                               \
  HALF_OPERATOR(H, H2, +, __hadd)                                                                  \
  HALF_OPERATOR(H, H2, -, __hsub)                                                                  \
  HALF_OPERATOR(H, H2, *, __hmul)                                                                  \
  HALF_COMPARISON(H, H2, <, __hlt)                                                                 \
  HALF_COMPARISON(H, H2, <=, __hle)                                                                \
  HALF_COMPARISON(H, H2, >, __hgt)                                                                 \
  HALF_COMPARISON(H, H2, >=, __hge)                                                                \
  HALF_COMPARISON(H, H2, ==, __heq)                                                                \
  HALF_COMPARISON(H, H2, !=, __hneu)                                                               \
  inline bool __hgtu(H a, H b) { return !(a <= b); }                                               \
  inline bool __hisnan(H a) { return a != a; }                                                     \
  inline H __hneg(H a) { return H::of(-a.wide()); }                                                \
  inline H __habs(H a) { return H::of(__builtin_fabs(a.wide())); }                                 \
  inline H __hmin(H a, H b) { return H::of(least(a.wide(), b.wide())); }                           \
  inline H __hmax(H a, H b) { return H::of(-least(-a.wide(), -b.wide())); }                        \
  inline H __hfma(H a, H b, H c) { return H::of(fused(a.wide(), b.wide(), c.wide())); }            \
  inline H2 __hneg2(H2 a) { return {__hneg(a.x), __hneg(a.y)}; }                                   \
  inline H2 __habs2(H2 a) { return {__habs(a.x), __habs(a.y)}; }                                   \
  inline H2 __hmin2(H2 a, H2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }                   \
  inline H2 __hmax2(H2 a, H2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }                   \
  inline H2 __hfma2(H2 a, H2 b, H2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }   \
  inline H __float2##word(float x) { return H::of(x); }                                            \
  inline H __double2##word(double x) { return H::of(x); }                                          \
  inline H __int2##word##_rn(int x) { return H::of(x); }                                           \
  inline H __ushort_as_##word(unsigned short bits) { return {bits}; }                              \
  inline unsigned short __##word##_as_ushort(H a) { return a.bits; }                               \
  inline float __##word##2float(H a) { return a.wide(); }                                          \
  inline int __##word##2int_rz(H a) { return saturate<int>((float)a); }                            \
  inline H2 __halves2##word##2(H a, H b) { return {a, b}; }                                        \
  inline H2 __floats2##word##2_rn(float a, float b) { return {H::of(a), H::of(b)}; }               \
  inline H2 __float2##word##2_rn(float x) { return {H::of(x), H::of(x)}; }                         \
  inline H2 __lowhigh2highlow(H2 a) { return {a.y, a.x}; }                                         \
  inline H __low2##word(H2 a) { return a.x; }                                                      \
  inline H __high2##word(H2 a) { return a.y; }                                                     \
  inline float __low2float(H2 a) { return a.x.wide(); }                                            \
  inline float __high2float(H2 a) { return a.y.wide(); }
HALVES(__half, __half2, half, 10)
HALVES(__nv_bfloat16, __nv_bfloat162, bfloat16, 7)

// ---- Address spaces

size_t __cvta_generic_to_shared(const void *pointer);
void *__cvta_shared_to_generic(size_t address);
unsigned __isShared(const void *pointer);
inline size_t __cvta_generic_to_global(const void *pointer) { return (size_t)pointer; }
inline size_t __cvta_generic_to_local(const void *pointer) { return (size_t)pointer; }
inline void *__cvta_global_to_generic(size_t address) { return (void *)address; }
inline void *__cvta_local_to_generic(size_t address) { return (void *)address; }
void *__cluster_map_shared_rank(const void *pointer, unsigned rank);

// ---- Threads

int __syncthreads_count(int vote);
inline void __syncthreads() { __syncthreads_count(0); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
inline void __threadfence() {}
inline unsigned __clusterRelativeBlockRank() { return blockIdx.x; }
inline void __cluster_barrier_arrive() {}
inline void __cluster_barrier_arrive_relaxed() {}
void __cluster_barrier_wait();

// Waits for the lanes of the mask, and gives the value that each of them brought.
const Bits *meet_warp(unsigned mask, Bits value);
unsigned __match_any_sync(unsigned mask, int value);
unsigned __ballot_sync(unsigned mask, int vote);
unsigned __reduce_add_sync(unsigned mask, unsigned value);
unsigned __reduce_max_sync(unsigned mask, unsigned value);
unsigned __reduce_xor_sync(unsigned mask, unsigned value);
inline void __syncwarp() { meet_warp(~0u, 0); }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) == mask; }

// `source` is a lane of the thread's segment. One outside the segment gives the thread's own value.
#define SHUFFLE(name, source)                                                                      \
  template <class T> T name(unsigned mask, T value, int n, int width = 32) {                       \
    int lane = threadIdx.x % width, first = threadIdx.x % 32 - lane, from = source;                \
    if (from < 0 || from >= width) from = lane;                                                    \
    return same_bits<T>(meet_warp(mask, same_bits<Bits>(value))[first + from]);                    \
  }
SHUFFLE(__shfl_sync, n)
SHUFFLE(__shfl_up_sync, lane - n)
SHUFFLE(__shfl_down_sync, lane + n)
SHUFFLE(__shfl_xor_sync, lane ^ n)

// One thread runs at a time, so plain accesses are atomic.
#define ATOMIC(name, result)                                                                       \
  template <class T> T name(T *cell, T x) {                                                        \
    T old = *cell;                                                                                 \
    *cell = result;                                                                                \
    return old;                                                                                    \
  }
ATOMIC(atomicAdd, old + x)
ATOMIC(atomicSub, (Bits)old - x)
ATOMIC(atomicMin, min(old, x))
ATOMIC(atomicMax, max(old, x))
ATOMIC(atomicAnd, (old & x))
ATOMIC(atomicOr, old | x)
ATOMIC(atomicXor, old ^ x)
ATOMIC(atomicExch, x)
ATOMIC(atomicInc, old >= x ? 0 : old + 1)
ATOMIC(atomicDec, old == 0 || old > x ? x : old - 1)
inline int atomicAdd(int *cell, int x) { return atomicAdd((unsigned *)cell, (unsigned)x); }
template <class T> T atomicCAS(T *cell, T expected, T x) {
  return atomicExch(cell, *cell == expected ? x : *cell);
}
