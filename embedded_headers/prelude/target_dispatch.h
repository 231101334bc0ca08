// The macros of <nv/target>, which NVIDIA's headers expect NVRTC to have without an #include. A
// condition expands to 0 or 1. The conditions that depend on the GPU are -D flags of each compile.
#pragma once
#define __NV_TARGET_H

#define NV_IS_HOST 0
#define NV_IS_DEVICE 1
#define NV_NO_TARGET 0
#define NV_ANY_TARGET 1
#define NV_PROVIDES_SM_35 1
#define NV_PROVIDES_SM_37 1
#define NV_TARGET_MINIMUM_SM_INTEGER (__CUDA_ARCH__ / 10)

#define __CUDAJIT_PASTE_NOW(a, ...) a##__VA_ARGS__
#define __CUDAJIT_PASTE(a, ...) __CUDAJIT_PASTE_NOW(a, __VA_ARGS__)

// A branch may or may not be in parentheses. Either way it expands to __CUDAJIT_OPEN followed by
// the bare branch, and token pasting then turns that name into a macro that expands to nothing.
#define __CUDAJIT_OPEN(...) __CUDAJIT_OPEN __VA_ARGS__
#define __CUDAJIT_DROP__CUDAJIT_OPEN
#define __CUDAJIT_BRANCH(...) {__CUDAJIT_PASTE(__CUDAJIT_DROP, __CUDAJIT_OPEN __VA_ARGS__)}

#define __CUDAJIT_IF_1(yes, ...) __CUDAJIT_BRANCH(yes)
#define __CUDAJIT_IF_0(yes, ...) __CUDAJIT_BRANCH(__VA_ARGS__)
#define NV_IF_TARGET(condition, ...) __CUDAJIT_PASTE(__CUDAJIT_IF_, condition)(__VA_ARGS__)
#define NV_IF_ELSE_TARGET(condition, ...) __CUDAJIT_PASTE(__CUDAJIT_IF_, condition)(__VA_ARGS__)

// The arguments are pairs of a condition and a branch, and the first condition that holds wins. A
// macro cannot call itself, so each pair has its own macro.
#define __CUDAJIT_TAKE_1(yes, ...) __CUDAJIT_BRANCH(yes)
#define __CUDAJIT_TAKE_0(yes, ...) __VA_ARGS__
#define NV_DISPATCH_TARGET(condition, yes, ...)                                                    \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_, condition)(yes, __VA_OPT__(__CUDAJIT_DISPATCH_1(__VA_ARGS__)))
#define __CUDAJIT_DISPATCH_1(condition, yes, ...)                                                  \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_, condition)(yes, __VA_OPT__(__CUDAJIT_DISPATCH_2(__VA_ARGS__)))
#define __CUDAJIT_DISPATCH_2(condition, yes, ...)                                                  \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_, condition)(yes, __VA_OPT__(__CUDAJIT_DISPATCH_3(__VA_ARGS__)))
#define __CUDAJIT_DISPATCH_3(condition, yes, ...)                                                  \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_, condition)(yes, __VA_OPT__(__CUDAJIT_DISPATCH_4(__VA_ARGS__)))
#define __CUDAJIT_DISPATCH_4(condition, yes, ...)                                                  \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_, condition)(yes, __VA_OPT__(__CUDAJIT_DISPATCH_5(__VA_ARGS__)))
#define __CUDAJIT_DISPATCH_5(condition, yes, ...)                                                  \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_, condition)(yes, __VA_OPT__(__CUDAJIT_DISPATCH_6(__VA_ARGS__)))
#define __CUDAJIT_DISPATCH_6(condition, yes, ...)                                                  \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_, condition)(yes, __VA_OPT__(__CUDAJIT_DISPATCH_7(__VA_ARGS__)))
#define __CUDAJIT_DISPATCH_7(condition, yes, ...)                                                  \
  __CUDAJIT_PASTE(__CUDAJIT_TAKE_,                                                                 \
                  condition)(yes, __VA_OPT__(_Pragma("GCC error \"too many targets\"")))
#define _NV_TARGET_DISPATCH NV_DISPATCH_TARGET // CUB uses this inner name
