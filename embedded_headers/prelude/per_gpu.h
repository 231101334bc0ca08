// The declarations that depend on the GPU or on an option. The build precompiles them on top of the
// prelude for each of cj_gpu_tiers, with the default options. A compile that changes those options
// parses this file instead.
#pragma clang system_header

#if __CUDAJIT_ARCH >= 600
using __cudajit_sm60::atomicAdd;
#endif

#if __CUDAJIT_ARCH >= 610
using __cudajit_sm61::__dp2a_hi;
using __cudajit_sm61::__dp2a_lo;
using __cudajit_sm61::__dp4a;
#endif

#if __CUDAJIT_ARCH >= 700
using __cudajit_sm70::__match_all_sync;
using __cudajit_sm70::__match_any_sync;
using __cudajit_sm70::__nanosleep;
using __cudajit_sm70::atomicCAS;
#endif

#if __CUDAJIT_ARCH >= 800
using __cudajit_sm80::__reduce_add_sync;
using __cudajit_sm80::__reduce_and_sync;
using __cudajit_sm80::__reduce_max_sync;
using __cudajit_sm80::__reduce_min_sync;
using __cudajit_sm80::__reduce_or_sync;
using __cudajit_sm80::__reduce_xor_sync;
#endif

#if __CUDAJIT_ARCH >= 900
using __cudajit_sm90::atomicAdd;
using __cudajit_sm90::atomicAdd_block;
using __cudajit_sm90::atomicAdd_system;
using __cudajit_sm90::atomicCAS;
using __cudajit_sm90::atomicCAS_block;
using __cudajit_sm90::atomicCAS_system;
using __cudajit_sm90::atomicExch;
using __cudajit_sm90::atomicExch_block;
using __cudajit_sm90::atomicExch_system;
#endif

#if __CUDAJIT_ARCH >= 1000
using __cudajit_sm100::__fadd2_rd;
using __cudajit_sm100::__fadd2_rn;
using __cudajit_sm100::__fadd2_ru;
using __cudajit_sm100::__fadd2_rz;
using __cudajit_sm100::__ffma2_rd;
using __cudajit_sm100::__ffma2_rn;
using __cudajit_sm100::__ffma2_ru;
using __cudajit_sm100::__ffma2_rz;
using __cudajit_sm100::__fmul2_rd;
using __cudajit_sm100::__fmul2_rn;
using __cudajit_sm100::__fmul2_ru;
using __cudajit_sm100::__fmul2_rz;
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

#ifdef __CUDAJIT_BAKING__
#undef __CUDAJIT_BAKING__
#undef __CUDA_ARCH__
#undef __NV_BUILTIN_MOVE_FORWARD
#undef __NV_BUILTIN_INITIALIZER_LIST
#endif
