// OpenCL's built-in functions, written in terms of CUDA's. The build compiles this file to bitcode.
// For each overload that a program calls, impl/bridge/clang/opencl/builtins.cpp generates a body
// that calls one function here.
//
// A function's name ends with the letter of its first parameter's element type, or with no letter
// if it serves all types. An EACH function is called once for each element of the vectors. A WHOLE
// function is called once. It gets vectors by address and writes to `out`; n is the number of
// elements in the result, and m the number in the first argument. Extra arguments are dropped, and
// an extra parameter gets the call's mode (see abi.h).
#include "abi.h"

#define EXPORT extern "C" __attribute__((always_inline))
#define INLINE static inline __attribute__((always_inline))
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define EACH(Result, name, ...) EXPORT Result JOIN(__cl_each_##name##_, LETTER)(__VA_ARGS__)
#define WHOLE(Result, name, ...)                                                                   \
  EXPORT void JOIN(__cl_whole_##name##_, LETTER)(                                                  \
      Result * out, [[maybe_unused]] int n, [[maybe_unused]] int m __VA_OPT__(, ) __VA_ARGS__)
// This loop unrolls completely when the function is inlined with a constant count.
#define FOR_ELEMENTS(count) _Pragma("unroll") for (int i = 0; i < 16; i++) if (i < (count))

#include "numbers.h"

#define LETTER
#include "images.h"
#include "work_items.h"
#undef LETTER

#define LETTER c
#define TYPE signed char
#include "of_type.h"
#define LETTER h
#define TYPE unsigned char
#include "of_type.h"
#define LETTER s
#define TYPE short
#include "of_type.h"
#define LETTER t
#define TYPE unsigned short
#include "of_type.h"

#define WITH_ATOMICS
#define LETTER i
#define TYPE int
#include "of_type.h"
#define LETTER j
#define TYPE unsigned
#include "of_type.h"
#define LETTER l
#define TYPE long long
#include "of_type.h"
#define LETTER m
#define TYPE unsigned long long
#include "of_type.h"

#define REAL
#define LETTER f
#define TYPE float
#include "of_type.h"
#define LETTER d
#define TYPE double
#include "of_type.h"
#undef WITH_ATOMICS
#define LETTER x
#define TYPE _Float16
#include "of_type.h"
