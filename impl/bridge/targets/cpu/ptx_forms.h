// Every form of instruction that inline PTX can use on the CPU. Any other is a compile error.
//
// `opcodes` and each group in `words` list alternatives. An instruction needs one word of each
// group, unless the group ends in '?'. Its types must come in the order of their groups, and the
// other words in any order.
//
// `operands` has a letter for each result, then '=', then a letter for each source:
//
//   T, U, V  the instruction's first, second and third type
//   W        twice the size of T
//   r, l, p  32 bits, 64 bits, a predicate
//   a        an address
//   c        the carry flag, which is not written as an operand; it is a result only with .cc
//   |p       a predicate that may follow the first result after a bar
#ifndef CJ_BRIDGE_CPU_PTX_FORMS_H
#define CJ_BRIDGE_CPU_PTX_FORMS_H

#include "bridge/targets/cpu/ptx.h"

namespace cj::ptx {

#define BITS "b16|b32|b64"
#define INTEGERS "u16|u32|u64|s16|s32|s64"
#define WORDS "u32|s32"
#define LONG_WORDS "u32|s32|u64|s64"
#define ALL_INTEGERS "u8|s8|" INTEGERS
#define HALVES "f16|f16x2"
#define BRAINS "bf16|bf16x2"
#define REGISTERS BITS "|" INTEGERS "|f32|f64"
#define ROUND "rn|rz|rm|rp"
#define ROUND_WHOLE "rni|rzi|rmi|rpi"
#define ORDER "eq|ne|lt|le|gt|ge"
#define INTEGER_ORDER ORDER "|lo|ls|hi|hs"
#define REAL_ORDER ORDER "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define LOGIC "and|or|xor"
#define SHARED "shared|shared::cta"
#define SCOPE "cta|gpu|sys"
#define MOVED "v2|v4? b8|u8|s8|b128|" REGISTERS
#define FETCH_HINTS "L2::cache_hint? L2::64B|L2::128B|L2::256B? "
#define EVICTION                                                                                   \
  "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate? "
#define PRIORITY "L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged"
#define ATOMIC "relaxed|acquire|release|acq_rel? " SCOPE "? global|" SHARED "? L2::cache_hint? "
#define PRODUCT "sync aligned row col "

// clang-format off
constexpr Form forms[] = {
    {Family::move, "mov", "pred|b128|" REGISTERS},
    {Family::branch, "bra", "uni?"},

    {Family::integer, "add|sub", "cc? " INTEGERS, "Tc=TT"},
    {Family::integer, "add|sub", "sat s32", "T=TT"},
    {Family::integer, "addc|subc", "cc? " LONG_WORDS, "Tc=TTc"},
    {Family::integer, "mul", "lo|hi " INTEGERS, "T=TT"},
    {Family::integer, "mul", "wide u16|s16|" WORDS, "W=TT"},
    {Family::integer, "mad", "lo|hi cc? " INTEGERS, "Tc=TTT"},
    {Family::integer, "mad", "hi sat s32", "T=TTT"},
    {Family::integer, "mad", "wide u16|s16|" WORDS, "W=TTW"},
    {Family::integer, "madc", "lo|hi cc? " LONG_WORDS, "Tc=TTTc"},
    {Family::integer, "mul24", "lo|hi " WORDS, "T=TT"},
    {Family::integer, "mad24", "lo|hi " WORDS, "T=TTT"},
    {Family::integer, "sad", INTEGERS, "T=TTT"},
    {Family::integer, "div|rem|min|max", INTEGERS, "T=TT"},
    {Family::integer, "abs|neg", "s16|s32|s64", "T=T"},
    {Family::integer, LOGIC, "pred|" BITS, "T=TT"},
    {Family::integer, "not", "pred|" BITS, "T=T"},
    {Family::integer, "cnot", BITS, "T=T"},
    {Family::integer, "lop3", "b32", "T=TTTr"},
    {Family::integer, "shl", BITS, "T=Tr"},
    {Family::integer, "shr", BITS "|" INTEGERS, "T=Tr"},
    {Family::integer, "shf", "l|r clamp|wrap b32", "T=TTr"},
    {Family::integer, "prmt", "f4e|b4e|rc8|ecl|ecr|rc16? b32", "T=TTT"},
    {Family::integer, "popc|clz", "b32|b64", "r=T"},
    {Family::integer, "brev", "b32|b64", "T=T"},
    {Family::integer, "bfind", "shiftamt? " LONG_WORDS, "r=T"},
    {Family::integer, "bfe", LONG_WORDS, "T=Trr"},
    {Family::integer, "bfi", "b32|b64", "T=TTrr"},
    {Family::integer, "fns", "b32", "T=TTT"},
    {Family::integer, "szext", "clamp|wrap " WORDS, "T=Tr"},
    {Family::integer, "bmsk", "clamp|wrap b32", "T=TT"},
    {Family::integer, "setp", INTEGER_ORDER " " BITS "|u16|u32|u64", "p|p=TT"},
    {Family::integer, "setp", INTEGER_ORDER " " LOGIC " " BITS "|u16|u32|u64", "p|p=TTp"},
    {Family::integer, "setp", ORDER " s16|s32|s64", "p|p=TT"},
    {Family::integer, "setp", ORDER " " LOGIC " s16|s32|s64", "p|p=TTp"},
    {Family::integer, "set", INTEGER_ORDER " f32|" WORDS " " BITS "|u16|u32|u64", "T=UU"},
    {Family::integer, "set", ORDER " f32|" WORDS " s16|s32|s64", "T=UU"},
    {Family::integer, "set", ORDER " " LOGIC " f32|" WORDS " " BITS "|" INTEGERS, "T=UUp"},
    {Family::integer, "selp", REGISTERS, "T=TTp"},
    {Family::integer, "slct", REGISTERS " s32", "T=TTU"},
    {Family::integer, "cvt", "sat? " ALL_INTEGERS " " ALL_INTEGERS, "T=U"},
    {Family::integer, "dp4a", WORDS " " WORDS, "r=rrr"},
    {Family::integer, "dp2a", "lo|hi " WORDS " " WORDS, "r=rrr"},
    {Family::integer, "vadd|vsub|vabsdiff|vmin|vmax", "sat? " WORDS " " WORDS " " WORDS, "r=rr"},
    {Family::integer, "vadd|vsub|vabsdiff|vmin|vmax", "add " WORDS " " WORDS " " WORDS, "r=rrr"},
    {Family::integer, "vshl|vshr", "clamp|wrap " WORDS " " WORDS " u32", "r=rr"},
    {Family::integer, "vshl|vshr", "clamp|wrap add " WORDS " " WORDS " u32", "r=rrr"},
    {Family::integer, "vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4",
     "sat|add? " WORDS " " WORDS " " WORDS, "r=rrr"},
    {Family::integer, "vset2|vset4", ORDER " add? " WORDS " " WORDS, "r=rrr"},

    {Family::real, "add|sub|mul", ROUND "? ftz? sat? f32", "T=TT"},
    {Family::real, "add|sub|mul", ROUND "? f64", "T=TT"},
    {Family::real, "add|sub|mul", "rn? ftz? sat? " HALVES, "T=TT"},
    {Family::real, "add|sub|mul", "rn? " BRAINS, "T=TT"},
    {Family::real, "fma|mad", ROUND " ftz? sat? f32", "T=TTT"},
    {Family::real, "fma|mad", ROUND " f64", "T=TTT"},
    {Family::real, "fma", "rn ftz? sat|relu? " HALVES, "T=TTT"},
    {Family::real, "fma", "rn relu? " BRAINS, "T=TTT"},
    {Family::real, "div", "approx|full|" ROUND " ftz? f32", "T=TT"},
    {Family::real, "div", ROUND " f64", "T=TT"},
    {Family::real, "rcp|sqrt", "approx|" ROUND " ftz? f32", "T=T"},
    {Family::real, "rcp|sqrt", ROUND " f64", "T=T"},
    {Family::real, "rcp", "approx ftz f64", "T=T"},
    {Family::real, "rsqrt", "approx ftz? f32|f64", "T=T"},
    {Family::real, "sin|cos|lg2|ex2", "approx ftz? f32", "T=T"},
    {Family::real, "ex2", "approx " HALVES, "T=T"},
    {Family::real, "ex2", "approx ftz " BRAINS, "T=T"},
    {Family::real, "tanh", "approx f32|" HALVES "|" BRAINS, "T=T"},
    {Family::real, "abs|neg", "ftz? f32|" HALVES, "T=T"},
    {Family::real, "abs|neg", "f64|" BRAINS, "T=T"},
    {Family::real, "min|max", "ftz? NaN? f32|" HALVES, "T=TT"},
    {Family::real, "min|max", "NaN? " BRAINS, "T=TT"},
    {Family::real, "min|max", "f64", "T=TT"},
    {Family::real, "copysign", "f32|f64", "T=TT"},
    {Family::real, "testp", "finite|infinite|number|notanumber|normal|subnormal f32|f64", "p=T"},
    {Family::real, "setp", REAL_ORDER " ftz? f32|" HALVES, "p|p=TT"},
    {Family::real, "setp", REAL_ORDER " f64|" BRAINS, "p|p=TT"},
    {Family::real, "setp", REAL_ORDER " " LOGIC " ftz? f32|" HALVES, "p|p=TTp"},
    {Family::real, "setp", REAL_ORDER " " LOGIC " f64|" BRAINS, "p|p=TTp"},
    {Family::real, "set", REAL_ORDER " ftz? f32|" WORDS " f32", "T=UU"},
    {Family::real, "set", REAL_ORDER " f32|" WORDS " f64", "T=UU"},
    {Family::real, "set", REAL_ORDER " " LOGIC " f32|" WORDS " f32|f64", "T=UUp"},
    {Family::real, "set", REAL_ORDER " ftz? f16|u16|s16|" WORDS " f16", "T=UU"},
    {Family::real, "set", REAL_ORDER " ftz? f16x2|" WORDS " f16x2", "T=UU"},
    {Family::real, "set", REAL_ORDER " bf16x2|" WORDS " bf16x2", "T=UU"},
    {Family::real, "slct", "ftz? " REGISTERS " f32", "T=TTU"},
    {Family::real, "cvt", ROUND_WHOLE " ftz? sat? " ALL_INTEGERS " f16|bf16|f32|f64", "T=U"},
    {Family::real, "cvt", ROUND " ftz? sat? f16|bf16|f32|f64 " ALL_INTEGERS, "T=U"},
    {Family::real, "cvt", ROUND " ftz? sat? f16|bf16|f32 f64", "T=U"},
    {Family::real, "cvt", ROUND " ftz? sat? f16|bf16 f32", "T=U"},
    {Family::real, "cvt", "rn|rz relu? satfinite? f16|bf16 f32", "T=U"},
    {Family::real, "cvt", "rn|rz relu? satfinite? f16x2|bf16x2 f32", "T=UU"},
    {Family::real, "cvt", "ftz? sat? f32|f64 f16|bf16|f32", "T=U"},
    {Family::real, "cvt", ROUND_WHOLE "? sat? f16 f16", "T=U"},
    {Family::real, "cvt", ROUND_WHOLE " bf16 bf16", "T=U"},
    {Family::real, "cvt", ROUND_WHOLE " ftz? sat? f32 f32", "T=U"},
    {Family::real, "cvt", ROUND_WHOLE "? sat? f64 f64", "T=U"},
    {Family::real, "cvt", "rna tf32 f32", "T=U"},

    {Family::thread, "activemask", "b32", "T="},
    {Family::thread, "shfl", "sync up|down|bfly|idx b32", "T|p=Trrr"},
    {Family::thread, "vote", "sync all|any|uni pred", "p=pr"},
    {Family::thread, "vote", "sync ballot b32", "T=pr"},
    {Family::thread, "match", "sync any b32|b64", "r=Tr"},
    {Family::thread, "match", "sync all b32|b64", "r|p=Tr"},
    {Family::thread, "redux", "sync add|min|max " WORDS, "T=Tr"},
    {Family::thread, "redux", "sync " LOGIC " b32", "T=Tr"},
    {Family::thread, "bar", "warp sync", "=r"},
    {Family::thread, "bar|barrier", "cta? sync aligned?", "=r"},
    {Family::thread, "bar|barrier", "cta? red popc aligned? u32", "T=rp"},
    {Family::thread, "bar|barrier", "cta? red and|or aligned? pred", "T=rp"},
    {Family::thread, "membar", "cta|gl|sys", "="},
    {Family::thread, "fence", "sc|acq_rel|acquire|release? " SCOPE, "="},
    {Family::thread, "trap", "", "="},
    {Family::thread, "isspacep", "global|shared", "p=l"},
    {Family::thread, "mbarrier", "init " SHARED "? b64", "=ar"},
    {Family::thread, "mbarrier", "inval " SHARED "? b64", "=a"},
    {Family::thread, "mbarrier", "arrive|arrive_drop release? cta? " SHARED "? b64", "l=a"},
    {Family::thread, "mbarrier", "arrive|arrive_drop noComplete release? cta? " SHARED "? b64", "l=ar"},
    {Family::thread, "mbarrier", "test_wait acquire? cta? " SHARED "? b64", "p=al"},
    {Family::thread, "mbarrier", "test_wait parity acquire? cta? " SHARED "? b64", "p=ar"},
    {Family::thread, "mbarrier", "pending_count b64", "r=l"},

    {Family::memory, "ld", "weak? global|local|const|" SHARED "? ca|cg|cs|lu|cv? " EVICTION FETCH_HINTS MOVED},
    {Family::memory, "ld", "global nc ca|cg|cs? " EVICTION FETCH_HINTS MOVED},
    {Family::memory, "ld", "volatile global|local|" SHARED "? " FETCH_HINTS MOVED},
    {Family::memory, "ld", "relaxed|acquire mmio? " SCOPE " global|" SHARED "? " EVICTION FETCH_HINTS MOVED},
    {Family::memory, "ldu", "global? " MOVED},
    {Family::memory, "st", "weak? global|local|" SHARED "? wb|cg|cs|wt? L2::cache_hint? " EVICTION MOVED},
    {Family::memory, "st", "volatile global|local|" SHARED "? " MOVED},
    {Family::memory, "st", "relaxed|release mmio? " SCOPE " global|" SHARED "? L2::cache_hint? " EVICTION MOVED},
    {Family::memory, "atom|red", ATOMIC LOGIC " b32|b64"},
    {Family::memory, "atom|red", ATOMIC "add|min|max " LONG_WORDS},
    {Family::memory, "atom|red", ATOMIC "inc|dec u32"},
    {Family::memory, "atom|red", ATOMIC "add f32|f64"},
    {Family::memory, "atom|red", ATOMIC "add noftz " HALVES "|" BRAINS},
    {Family::memory, "atom", ATOMIC "exch b32|b64"},
    {Family::memory, "atom", ATOMIC "cas " BITS},
    {Family::memory, "cvta", "to? global|local|const|" SHARED " u64"},
    {Family::memory, "cp", "async ca|cg " SHARED " global " FETCH_HINTS},

    // A copy is complete at once, so nothing has to wait for it.
    {Family::hint, "cp", "async commit_group|wait_group|wait_all"},
    {Family::hint, "cp", "async mbarrier arrive " SHARED "? b64"},
    {Family::hint, "prefetch|prefetchu", "global|local? L1|L2|L2::evict_last|L2::evict_normal"},
    {Family::hint, "applypriority", "global? L2::evict_normal"},
    {Family::hint, "discard", "global? L2"},
    {Family::hint, "createpolicy", "fractional|range global? " PRIORITY " " PRIORITY "? b64"},
    {Family::hint, "nanosleep", "u32"},

    {Family::matrix, "ldmatrix|stmatrix", "sync aligned m8n8 x1|x2|x4 trans? " SHARED "? b16"},
    {Family::matrix, "movmatrix", "sync aligned m8n8 trans b16"},
    {Family::matrix, "mma", PRODUCT "m16n8k8|m16n8k16 f16|f32 f16 f16 f16|f32"},
    {Family::matrix, "mma", PRODUCT "m16n8k8|m16n8k16 f32 bf16 bf16 f32"},
    {Family::matrix, "mma", PRODUCT "m16n8k4|m16n8k8 f32 tf32 tf32 f32"},
    {Family::matrix, "mma", PRODUCT "m8n8k4|m16n8k4|m16n8k8|m16n8k16 rn? f64 f64 f64 f64"},
    {Family::matrix, "mma", PRODUCT "m8n8k16|m16n8k16|m16n8k32 satfinite? s32 u8|s8 u8|s8 s32"},
    {Family::matrix, "mma", PRODUCT "m8n8k32|m16n8k32|m16n8k64 satfinite? s32 u4|s4 u4|s4 s32"},
    {Family::matrix, "mma", PRODUCT "m8n8k128|m16n8k128|m16n8k256 xor|and popc s32 b1 b1 s32"},
    {Family::matrix, "wmma", PRODUCT "mma m8n8k128 xor|and popc s32 b1 b1 s32"},
};
// clang-format on

} // namespace cj::ptx

#endif
