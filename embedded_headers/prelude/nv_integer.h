// The integer __nv_ functions that Clang's headers call. They are an instruction or two, so we
// define them here, and a kernel that uses them need not link the math library.
#pragma once

extern "C" {
#define __CUDAJIT_DEFINE(result, name, parameters, value)                                          \
  __CUDAJIT_INLINE result __nv_##name parameters { return value; }
typedef unsigned long long __cudajit_u64;

__CUDAJIT_DEFINE(int, abs, (int x), __builtin_elementwise_abs(x))
__CUDAJIT_DEFINE(long long, llabs, (long long x), __builtin_elementwise_abs(x))
__CUDAJIT_DEFINE(int, min, (int x, int y), x < y ? x : y)
__CUDAJIT_DEFINE(int, max, (int x, int y), x > y ? x : y)
__CUDAJIT_DEFINE(unsigned, umin, (unsigned x, unsigned y), x < y ? x : y)
__CUDAJIT_DEFINE(unsigned, umax, (unsigned x, unsigned y), x > y ? x : y)
__CUDAJIT_DEFINE(long long, llmin, (long long x, long long y), x < y ? x : y)
__CUDAJIT_DEFINE(long long, llmax, (long long x, long long y), x > y ? x : y)
__CUDAJIT_DEFINE(__cudajit_u64, ullmin, (__cudajit_u64 x, __cudajit_u64 y), x < y ? x : y)
__CUDAJIT_DEFINE(__cudajit_u64, ullmax, (__cudajit_u64 x, __cudajit_u64 y), x > y ? x : y)

__CUDAJIT_DEFINE(int, brev, (int x), __builtin_bitreverse32(x))
__CUDAJIT_DEFINE(long long, brevll, (long long x), __builtin_bitreverse64(x))
__CUDAJIT_DEFINE(int, clz, (int x), __builtin_clzg((unsigned)x, 32))
__CUDAJIT_DEFINE(int, clzll, (long long x), __builtin_clzg((__cudajit_u64)x, 64))
__CUDAJIT_DEFINE(int, ffs, (int x), __builtin_ffs(x))
__CUDAJIT_DEFINE(int, ffsll, (long long x), __builtin_ffsll(x))
__CUDAJIT_DEFINE(int, popc, (unsigned x), __builtin_popcount(x))
__CUDAJIT_DEFINE(int, popcll, (__cudajit_u64 x), __builtin_popcountll(x))
// In prmt, the fourth bit of a selector replicates the byte's sign. __byte_perm ignores that bit.
__CUDAJIT_DEFINE(int, byte_perm, (int x, int y, int selector), __nvvm_prmt(x, y, selector & 0x7777))

__CUDAJIT_DEFINE(int, mul24, (int x, int y), __nvvm_mul24_i(x, y))
__CUDAJIT_DEFINE(unsigned, umul24, (unsigned x, unsigned y), __nvvm_mul24_ui(x, y))
__CUDAJIT_DEFINE(int, mulhi, (int x, int y), __nvvm_mulhi_i(x, y))
__CUDAJIT_DEFINE(unsigned, umulhi, (unsigned x, unsigned y), __nvvm_mulhi_ui(x, y))
__CUDAJIT_DEFINE(long long, mul64hi, (long long x, long long y), __nvvm_mulhi_ll(x, y))
__CUDAJIT_DEFINE(__cudajit_u64, umul64hi, (__cudajit_u64 x, __cudajit_u64 y),
                 __nvvm_mulhi_ull(x, y))
__CUDAJIT_DEFINE(int, sad, (int x, int y, int sum), __nvvm_sad_i(x, y, sum))
__CUDAJIT_DEFINE(unsigned, usad, (unsigned x, unsigned y, unsigned sum), __nvvm_sad_ui(x, y, sum))

__CUDAJIT_DEFINE(int, hadd, (int x, int y), (x & y) + ((x ^ y) >> 1))
__CUDAJIT_DEFINE(int, rhadd, (int x, int y), (x | y) - ((x ^ y) >> 1))
__CUDAJIT_DEFINE(int, uhadd, (unsigned x, unsigned y), (x & y) + ((x ^ y) >> 1))
__CUDAJIT_DEFINE(unsigned, urhadd, (unsigned x, unsigned y), (x | y) - ((x ^ y) >> 1))

#undef __CUDAJIT_DEFINE
}
