// The floating-point __nv_ functions that are an instruction or two. The others are in the math
// library. Under --ftz the bridge replaces each NVVM intrinsic with its flush-to-zero variant.
#pragma once

extern "C" {
#define __CUDAJIT_DEFINE(result, name, parameters, value)                                          \
  __CUDAJIT_INLINE result __nv_##name parameters { return value; }

#define __CUDAJIT_BUILTINS(type, f)                                                                \
  __CUDAJIT_DEFINE(type, fabs##f, (type x), __builtin_fabs##f(x))                                  \
  __CUDAJIT_DEFINE(type, ceil##f, (type x), __builtin_ceil##f(x))                                  \
  __CUDAJIT_DEFINE(type, floor##f, (type x), __builtin_floor##f(x))                                \
  __CUDAJIT_DEFINE(type, trunc##f, (type x), __builtin_trunc##f(x))                                \
  __CUDAJIT_DEFINE(type, sqrt##f, (type x), __builtin_sqrt##f(x))                                  \
  __CUDAJIT_DEFINE(type, fmin##f, (type x, type y), __builtin_fmin##f(x, y))                       \
  __CUDAJIT_DEFINE(type, fmax##f, (type x, type y), __builtin_fmax##f(x, y))                       \
  __CUDAJIT_DEFINE(type, copysign##f, (type x, type y), __builtin_copysign##f(x, y))               \
  __CUDAJIT_DEFINE(type, fma##f, (type x, type y, type z), __builtin_fma##f(x, y, z))
__CUDAJIT_BUILTINS(float, f)
__CUDAJIT_BUILTINS(double, )

__CUDAJIT_DEFINE(float, rsqrtf, (float x), __nvvm_rsqrt_approx_f(x))
__CUDAJIT_DEFINE(float, saturatef, (float x), __nvvm_saturate_f(x))
__CUDAJIT_DEFINE(long long, llrintf, (float x), __nvvm_f2ll_rn(x))
__CUDAJIT_DEFINE(long long, llrint, (double x), __nvvm_d2ll_rn(x))

__CUDAJIT_DEFINE(int, finitef, (float x), __builtin_isfinite(x))
__CUDAJIT_DEFINE(int, isfinited, (double x), __builtin_isfinite(x))
__CUDAJIT_DEFINE(int, isinff, (float x), __builtin_isinf(x))
__CUDAJIT_DEFINE(int, isinfd, (double x), __builtin_isinf(x))
__CUDAJIT_DEFINE(int, isnanf, (float x), __builtin_isnan(x))
__CUDAJIT_DEFINE(int, isnand, (double x), __builtin_isnan(x))
__CUDAJIT_DEFINE(int, signbitf, (float x), __builtin_signbit(x))
__CUDAJIT_DEFINE(int, signbitd, (double x), __builtin_signbit(x))

__CUDAJIT_DEFINE(int, float_as_int, (float x), __builtin_bit_cast(int, x))
__CUDAJIT_DEFINE(unsigned, float_as_uint, (float x), __builtin_bit_cast(unsigned, x))
__CUDAJIT_DEFINE(float, int_as_float, (int x), __builtin_bit_cast(float, x))
__CUDAJIT_DEFINE(float, uint_as_float, (unsigned x), __builtin_bit_cast(float, x))
__CUDAJIT_DEFINE(unsigned long long, double_as_longlong, (double x),
                 __builtin_bit_cast(long long, x))
__CUDAJIT_DEFINE(double, longlong_as_double, (long long x), __builtin_bit_cast(double, x))
__CUDAJIT_DEFINE(int, double2hiint, (double x), __nvvm_d2i_hi(x))
__CUDAJIT_DEFINE(int, double2loint, (double x), __nvvm_d2i_lo(x))
__CUDAJIT_DEFINE(double, hiloint2double, (int high, int low), __nvvm_lohi_i2d(low, high))
__CUDAJIT_DEFINE(double, int2double_rn, (int x), x)
__CUDAJIT_DEFINE(double, uint2double_rn, (unsigned x), x)

// `cuda` is CUDA's name for a rounding mode, and `ptx` is PTX's.
#define __CUDAJIT_ROUNDED_ARITHMETIC(type, f, cuda, ptx)                                           \
  __CUDAJIT_DEFINE(type, f##add_##cuda, (type x, type y), __nvvm_add_##ptx##_##f(x, y))            \
  __CUDAJIT_DEFINE(type, f##sub_##cuda, (type x, type y), __nvvm_add_##ptx##_##f(x, -y))           \
  __CUDAJIT_DEFINE(type, f##mul_##cuda, (type x, type y), __nvvm_mul_##ptx##_##f(x, y))            \
  __CUDAJIT_DEFINE(type, f##div_##cuda, (type x, type y), __nvvm_div_##ptx##_##f(x, y))            \
  __CUDAJIT_DEFINE(type, f##rcp_##cuda, (type x), __nvvm_rcp_##ptx##_##f(x))                       \
  __CUDAJIT_DEFINE(type, f##sqrt_##cuda, (type x), __nvvm_sqrt_##ptx##_##f(x))                     \
  __CUDAJIT_DEFINE(int, type##2int_##cuda, (type x), __nvvm_##f##2i_##ptx(x))                      \
  __CUDAJIT_DEFINE(unsigned, type##2uint_##cuda, (type x), __nvvm_##f##2ui_##ptx(x))               \
  __CUDAJIT_DEFINE(long long, type##2ll_##cuda, (type x), __nvvm_##f##2ll_##ptx(x))                \
  __CUDAJIT_DEFINE(unsigned long long, type##2ull_##cuda, (type x), __nvvm_##f##2ull_##ptx(x))     \
  __CUDAJIT_DEFINE(type, ll2##type##_##cuda, (long long x), __nvvm_ll2##f##_##ptx(x))              \
  __CUDAJIT_DEFINE(type, ull2##type##_##cuda, (unsigned long long x), __nvvm_ull2##f##_##ptx(x))
#define __CUDAJIT_ROUNDED(cuda, ptx)                                                               \
  __CUDAJIT_ROUNDED_ARITHMETIC(float, f, cuda, ptx)                                                \
  __CUDAJIT_ROUNDED_ARITHMETIC(double, d, cuda, ptx)                                               \
  __CUDAJIT_DEFINE(float, fmaf_##cuda, (float x, float y, float z), __nvvm_fma_##ptx##_f(x, y, z)) \
  __CUDAJIT_DEFINE(double, fma_##cuda, (double x, double y, double z),                             \
                   __nvvm_fma_##ptx##_d(x, y, z))                                                  \
  __CUDAJIT_DEFINE(float, double2float_##cuda, (double x), __nvvm_d2f_##ptx(x))                    \
  __CUDAJIT_DEFINE(float, int2float_##cuda, (int x), __nvvm_i2f_##ptx(x))                          \
  __CUDAJIT_DEFINE(float, uint2float_##cuda, (unsigned x), __nvvm_ui2f_##ptx(x))                   \
  __CUDAJIT_INLINE float __nv_fmaf_ieee_##cuda(float x, float y, float z) {                        \
    __asm__("fma." #ptx ".f32 %0, %1, %2, %3;" : "=f"(x) : "f"(x), "f"(y), "f"(z));                \
    return x;                                                                                      \
  }
__CUDAJIT_ROUNDED(rn, rn)
__CUDAJIT_ROUNDED(rz, rz)
__CUDAJIT_ROUNDED(rd, rm)
__CUDAJIT_ROUNDED(ru, rp)

__CUDAJIT_DEFINE(float, fast_fdividef, (float x, float y), __nvvm_div_approx_f(x, y))

#undef __CUDAJIT_DEFINE
#undef __CUDAJIT_BUILTINS
#undef __CUDAJIT_ROUNDED_ARITHMETIC
#undef __CUDAJIT_ROUNDED
}
