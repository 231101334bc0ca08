// A whole program is parsed with these declarations before it is translated: the system's C
// library, CUDA's run-time calls, and the device functions that builtins.txt translates. Nothing
// here needs a definition.

// The translator takes no variable from a system header. A failed assertion sets the first of
// these. The second lets textures make a pointer of an address.
__attribute__((device)) int cuda_assertion_failed;
__attribute__((device)) char *cuda_null_pointer;

#pragma clang system_header

#include <prelude/qualifiers.h>

// OpenCL has no clusters, so it cannot count a grid in them.
#undef __block_size__

#undef __CUDAJIT_INLINE
#define __CUDAJIT_INLINE inline __host__ __device__
#define __CUDAJIT__ 1
#define __CUDAJIT_OPENCL__ 1
#define __CUDACC__ 1

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include <cuda_runtime.h>

#include "host_math.h"
#include <prelude/builtin_variables.h>

// Clang checks the <<<...>>> of a launch against this declaration.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);

// Both sides can call these, because the parse also sees what `#ifdef __CUDA_ARCH__` hides from the
// host.
typedef long long __i64;
typedef unsigned long long __u64;

void __syncthreads(), __threadfence(), __threadfence_block(), __syncwarp(unsigned = ~0U);
int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
int __any_sync(unsigned, int), __all_sync(unsigned, int);
unsigned __ballot_sync(unsigned, int);
template <class T> T __ldg(const T *);
template <class T> T __ldca(const T *);
template <class T> T __ldcs(const T *);
template <class T, class Value> void __stcs(T *, Value);
template <class T, class Value> void __stwb(T *, Value);

#define __SHUFFLES(T)                                                                              \
  T __shfl_sync(unsigned, T, int, int = 32), __shfl_xor_sync(unsigned, T, int, int = 32);          \
  T __shfl_up_sync(unsigned, T, unsigned, int = 32),                                               \
      __shfl_down_sync(unsigned, T, unsigned, int = 32);
#define __INTEGERS(T)                                                                              \
  __SHUFFLES(T)                                                                                    \
  T atomicAdd(T *, T), atomicSub(T *, T), atomicMin(T *, T), atomicMax(T *, T), atomicAnd(T *, T); \
  T atomicOr(T *, T), atomicXor(T *, T), atomicExch(T *, T), atomicCAS(T *, T, T);
__INTEGERS(int)
__INTEGERS(unsigned)
__INTEGERS(__i64)
__INTEGERS(__u64)
__SHUFFLES(long)
__SHUFFLES(unsigned long)
unsigned atomicInc(unsigned *, unsigned), atomicDec(unsigned *, unsigned);
float atomicExch(float *, float);

#define __ROUNDED(T, mode)                                                                         \
  int __##T##2int_##mode(T);                                                                       \
  unsigned __##T##2uint_##mode(T);                                                                 \
  __i64 __##T##2ll_##mode(T);                                                                      \
  __u64 __##T##2ull_##mode(T);                                                                     \
  T __int2##T##_##mode(int), __uint2##T##_##mode(unsigned), __ll2##T##_##mode(__i64),              \
      __ull2##T##_##mode(__u64);
#define __REALS(T, f, letter)                                                                      \
  __SHUFFLES(T)                                                                                    \
  __ROUNDED(T, rn);                                                                                \
  __ROUNDED(T, rz);                                                                                \
  __ROUNDED(T, ru);                                                                                \
  __ROUNDED(T, rd);                                                                                \
  T atomicAdd(T *, T), rsqrt##f(T), rcbrt##f(T), sinpi##f(T), cospi##f(T), normcdf##f(T);          \
  T rhypot##f(T, T), norm3d##f(T, T, T), norm4d##f(T, T, T, T), __fma##f##_rn(T, T, T);            \
  T __##letter##add_rn(T, T), __##letter##sub_rn(T, T), __##letter##mul_rn(T, T);                  \
  T __##letter##div_rn(T, T), __##letter##rcp_rn(T), __##letter##sqrt_rn(T);
__REALS(float, f, f)
__REALS(double, , d)
float rsqrt(float), fdividef(float, float), __fdividef(float, float), __saturatef(float);
float __int_as_float(int), __uint_as_float(unsigned), __double2float_rn(double);
double __longlong_as_double(__i64), __hiloint2double(int, int);
int __float_as_int(float), __double2hiint(double), __double2loint(double);
unsigned __float_as_uint(float);
__i64 __double_as_longlong(double), __mul64hi(__i64, __i64);

int __popc(unsigned), __popcll(__u64), __clz(int), __clzll(__i64), __ffs(int), __ffsll(__i64);
int __mul24(int, int), __mulhi(int, int), __hadd(int, int), __rhadd(int, int);
unsigned __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned), __brev(unsigned);
unsigned __sad(int, int, unsigned), __usad(unsigned, unsigned, unsigned);
unsigned __byte_perm(unsigned, unsigned, unsigned), umin(unsigned, unsigned),
    umax(unsigned, unsigned);
unsigned __funnelshift_l(unsigned, unsigned, unsigned),
    __funnelshift_r(unsigned, unsigned, unsigned);
__u64 __brevll(__u64), __umul64hi(__u64, __u64);
float __cudajit_widen_half(unsigned short);
unsigned short __cudajit_round_half(float);
// glibc's math.h already declares __expf, __sinf and similar functions.
