// Names for the platform that this build is for. Each architecture has a folder here, with the same
// files as the others, and so has each system.
#ifndef CJ_OS_PLATFORM_H
#define CJ_OS_PLATFORM_H

// CJ_ARCHITECTURE       its name in triples and in the system's folders
// CJ_OWN_ARCHITECTURE   its cj_architecture; see target/
// CJ_LINUX_ABI          the cj_abi that Linux has on it
// CJ_KERNEL_TARGET      the oldest CPU target that can run kernels
// CJ_LLVM_BACK_END      LLVM's name for its code generator
// CJ_BASELINE_CPU       LLVM's name for the oldest processor
// CJ_BASELINE_FLAGS     the flags of `clang -cc1` that all code for it needs
#if defined __x86_64__
#define CJ_ARCHITECTURE "x86_64"
#define CJ_OWN_ARCHITECTURE CJ_X86_64
#define CJ_LINUX_ABI CJ_ABI_LINUX_X86_64
#define CJ_KERNEL_TARGET "cpu+v3"
#define CJ_LLVM_BACK_END X86
#define CJ_BASELINE_CPU "x86-64"
#define CJ_BASELINE_FLAGS "-tune-cpu", "generic"
#elif defined __aarch64__
#define CJ_ARCHITECTURE "aarch64"
#define CJ_OWN_ARCHITECTURE CJ_AARCH64
#define CJ_LINUX_ABI CJ_ABI_LINUX_AARCH64
#define CJ_KERNEL_TARGET "cpu+aarch64"
#define CJ_LLVM_BACK_END AArch64
#define CJ_BASELINE_CPU "generic"
#define CJ_BASELINE_FLAGS "-target-feature", "+neon", "-target-abi", "aapcs"
#else
#error "cudajit needs x86-64 or aarch64"
#endif

// Programs for the CPU are the same on every system.
#define CJ_CPU_TRIPLE CJ_ARCHITECTURE "-unknown-linux-gnu"

// CJ_OWN_ABI               the cj_abi of this host
// CJ_TAKES_HOST_CODE       whether we can compile code that calls the system's libraries
// CJ_SEPARATORS            the characters that end a folder's name in a path
// CJ_DRIVER_LIBRARY        the NVIDIA driver, and CJ_ASSEMBLER_LIBRARY its assembler
// CJ_OPENCL_LIBRARY        the OpenCL loader
// CJ_NVRTC_BUILTINS        a format for NVRTC's second library, from its major and minor version
// CJ_HOME_VARIABLE         the environment variable on which the cache's usual place depends
// CJ_MAKE_PRIVATE          how a user keeps others from writing to a folder
// CJ_CONSTANTS_SECTION     the assembler's name for read-only data
#ifdef _WIN32
#include "windows/names.h"
#else
#include "linux/names.h"
#endif

// Defines `name` as the bytes of a file followed by a zero, and `name`_end as the address of that
// zero.
#define CJ_INCLUDE_FILE(name, path)                                                                \
  __asm__(".pushsection " CJ_CONSTANTS_SECTION "\n.balign 16\n" #name ": .incbin \"" path          \
          "\"\n" #name "_end: .byte 0\n.popsection");                                              \
  __attribute__((visibility("hidden"))) extern const char(name)[], name##_end[]

#endif
