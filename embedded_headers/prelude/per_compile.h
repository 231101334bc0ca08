// The part of the prelude that depends on the GPU or on an option. Every compile parses it, after
// the user's -D options, so it is short and uses reserved names only.
#pragma clang system_header

#if __CUDA_ARCH__ >= 600
using __cudajit_sm60::atomicAdd;
#endif

#if __CUDA_ARCH__ >= 610
using __cudajit_sm61::__dp2a_hi;
using __cudajit_sm61::__dp2a_lo;
using __cudajit_sm61::__dp4a;
#endif

#if __CUDA_ARCH__ >= 700
using __cudajit_sm70::__match_all_sync;
using __cudajit_sm70::__match_any_sync;
using __cudajit_sm70::__nanosleep;
using __cudajit_sm70::atomicCAS;
#endif

#if __CUDA_ARCH__ >= 800
using __cudajit_sm80::__reduce_add_sync;
using __cudajit_sm80::__reduce_and_sync;
using __cudajit_sm80::__reduce_max_sync;
using __cudajit_sm80::__reduce_min_sync;
using __cudajit_sm80::__reduce_or_sync;
using __cudajit_sm80::__reduce_xor_sync;
#endif

#if __CUDA_ARCH__ >= 900
using __cudajit_sm90::atomicAdd;
using __cudajit_sm90::atomicAdd_block;
using __cudajit_sm90::atomicAdd_system;
using __cudajit_sm90::atomicCAS;
using __cudajit_sm90::atomicExch;
#endif

#ifdef __CUDAJIT_STRIP__
#define __FILE__ ""
#define __FILE_NAME__ ""
#define __BASE_FILE__ ""
#define __builtin_FILE() ""
#define __builtin_FILE_NAME() ""
#endif

#if defined(NDEBUG)
#define assert(...) ((void)0)
#elif defined(__CUDAJIT_STRIP__)
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assertfail("", "", __LINE__, "", 1))
#else
#define assert(...)                                                                                \
  ((__VA_ARGS__) ? (void)0 : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))
#endif

#ifdef __NV_BUILTIN_MOVE_FORWARD
namespace std {
using __cudajit_std::forward;
using __cudajit_std::move;
} // namespace std
#endif

#ifdef __NV_BUILTIN_INITIALIZER_LIST
#include "initializer_list.h"
#endif

// The compile ends the source with the matching pop.
#ifdef __CUDAJIT_DEFAULT_DEVICE__
#pragma clang attribute __cudajit.push(__attribute__((device)), apply_to = variable(is_global))
#endif
