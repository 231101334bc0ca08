// What the build's bake step and every compile must agree on: Clang's flags for the language, and
// where the embedded files appear.
#ifndef CJ_DIALECT_H
#define CJ_DIALECT_H

#include "bridge/bridge.h"

// Precompiled headers, by C++ standard.
#define CJ_BAKED_FOLDER_FORMAT CJ_EMBEDDED "baked/c++%02u/"
#define CJ_PRELUDE_PATH_FORMAT CJ_BAKED_FOLDER_FORMAT "prelude.pch"
#define CJ_TIER_PATH_FORMAT CJ_BAKED_FOLDER_FORMAT "sm_%u.pch"
#define CJ_PREAMBLE_PATH CJ_EMBEDDED "preamble.pch"
#define CJ_LIBRARY_PATH CJ_EMBEDDED "baked/math.bc"
#define CJ_CPU_LIBRARY_PATH CJ_EMBEDDED "baked/cpu.bc"

enum { CJ_DEFAULT_STANDARD = 17 };

// The GPUs from which on prelude/per_gpu.h declares more.
static const unsigned cj_gpu_tiers[] = {0, 60, 61, 70, 80, 90};

// Headers in include/cudajit/ that are precompiled, each on top of the one before it.
static const char *const cj_baked_headers[] = {"half", "bfloat16", "wmma"};

static const char *const cj_dialect_flags[] = {
    "-x", "cuda", "-triple", "nvptx64-nvidia-cuda", "-fcuda-is-device", "-O3", "-funroll-loops",
    "-nostdsysteminc", "-nobuiltininc", "-fno-rtti", "-fno-aligned-allocation",
    "-fno-threadsafe-statics", "-discard-value-names", "-disable-pragma-debug-crash",
    "-fbfloat16-excess-precision=none",
    // After the user's folders, so that their copy of a header wins.
    "-internal-isystem", CJ_EMBEDDED "include", "-internal-isystem", CJ_EMBEDDED "libcxx",
    "-internal-isystem", CJ_EMBEDDED "libc", "-internal-isystem", CJ_EMBEDDED "clang",
    // Kernels written for NVRTC pun types, fall off the end of functions and hand uninitialised
    // values to shuffles. Clang would take each as a licence to delete code.
    "-relaxed-aliasing", "-fno-strict-return", "-no-enable-noundef-analysis",
    // Errors for Clang that NVRTC lets pass.
    "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw", "-Wno-error=address-of-temporary",
    "-Wno-error=return-mismatch", "-Wno-error=invalid-constexpr",
    // Warnings about what is usual in CUDA.
    "-Wno-cuda-compat", "-Wno-gnu-folding-constant", "-Wno-pragma-clang-attribute",
    "-Wno-deprecated-attributes", "-Wno-c++26-extensions"};

// For plain C and C++. Those of C++ come first, for libc++'s headers wrap the C library's.
static const char *const cj_plain_cxx_flags[] = {"-xc++",
                                                 "-fno-rtti",
                                                 "-internal-isystem",
                                                 CJ_EMBEDDED "host/c++",
                                                 "-internal-isystem",
                                                 CJ_EMBEDDED "libcxx"};
static const char *const cj_plain_flags[] = {"-triple",
                                             CJ_CPU_TRIPLE,
                                             "-tune-cpu",
                                             "generic",
                                             "-pic-level",
                                             "2",
                                             "-pic-is-pie",
                                             "-fno-plt",
                                             "-fgnuc-version=4.2.1",
                                             "-D__CUDAJIT__",
                                             "-funroll-loops",
                                             "-nostdsysteminc",
                                             "-nobuiltininc",
                                             "-discard-value-names",
                                             "-disable-pragma-debug-crash",
                                             "-internal-isystem",
                                             CJ_EMBEDDED "host/c",
                                             "-internal-isystem",
                                             CJ_EMBEDDED "libc",
                                             "-internal-isystem",
                                             CJ_EMBEDDED "clang"};

#endif
