// A 16-bit floating-point type and its pair. half.h and bfloat16.h each include this file
// after defining, for example:
//   __CUDAJIT_ONE, __CUDAJIT_TWO     __half, __half2
//   __CUDAJIT_RAW, __CUDAJIT_RAW2    __half_raw, __half2_raw
//   __CUDAJIT_NATIVE                 _Float16, which does the arithmetic
//   __CUDAJIT_NAME(__float2, _rn)    __float2half_rn
//   __CUDAJIT_NAME2(__, 2, 2)        __half2half2

#include <cudajit/narrow_types.h>

#include <cudajit/narrow_conversions.h>

#include <cudajit/narrow_arithmetic.h>

#include <cudajit/narrow_memory.h>

#undef __CUDAJIT_ONE
#undef __CUDAJIT_TWO
#undef __CUDAJIT_RAW
#undef __CUDAJIT_RAW2
#undef __CUDAJIT_NATIVE
#undef __CUDAJIT_NAME
#undef __CUDAJIT_NAME2
#undef __CUDAJIT_JOIN_HALVES
#undef __CUDAJIT_BFLOAT16
#undef __CUDAJIT_NO_CONVERSIONS
#undef __CUDAJIT_NO_OPERATORS
#undef __CUDAJIT_NO_PAIR_OPERATORS
