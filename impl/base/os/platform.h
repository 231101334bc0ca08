// Names for the platform that this build is for. Each architecture has a folder here, with the same
// files as the others.
#ifndef CJ_OS_PLATFORM_H
#define CJ_OS_PLATFORM_H

// CJ_ARCHITECTURE       its name in triples and in the system's folders
// CJ_OWN_ARCHITECTURE   its cj_architecture, and CJ_OWN_ABI its cj_abi; see target/
// CJ_KERNEL_TARGET      the oldest CPU target that can run kernels
// CJ_LLVM_BACK_END      LLVM's name for its code generator
// CJ_BASELINE_CPU       LLVM's name for the oldest processor
// CJ_BASELINE_FLAGS     the flags of `clang -cc1` that all code for it needs
#if defined __x86_64__
#define CJ_ARCHITECTURE "x86_64"
#define CJ_OWN_ARCHITECTURE CJ_X86_64
#define CJ_OWN_ABI CJ_ABI_LINUX_X86_64
#define CJ_KERNEL_TARGET "cpu+v3"
#define CJ_LLVM_BACK_END X86
#define CJ_BASELINE_CPU "x86-64"
#define CJ_BASELINE_FLAGS "-tune-cpu", "generic"
#elif defined __aarch64__
#define CJ_ARCHITECTURE "aarch64"
#define CJ_OWN_ARCHITECTURE CJ_AARCH64
#define CJ_OWN_ABI CJ_ABI_LINUX_AARCH64
#define CJ_KERNEL_TARGET "cpu+aarch64"
#define CJ_LLVM_BACK_END AArch64
#define CJ_BASELINE_CPU "generic"
#define CJ_BASELINE_FLAGS "-target-feature", "+neon", "-target-abi", "aapcs"
#else
#error "cudajit needs x86-64 or aarch64"
#endif

#define CJ_CPU_TRIPLE CJ_ARCHITECTURE "-unknown-linux-gnu"

#endif
