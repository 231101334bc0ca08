// What the build's bake step and every compile must agree on: Clang's flags for the language, and
// where the embedded files appear.
#ifndef CJ_DIALECT_H
#define CJ_DIALECT_H

#include "base/error.h"
#include "bridge/bridge.h"

// Precompiled headers, by C++ standard.
#define CJ_BAKED_FOLDER_FORMAT CJ_EMBEDDED "baked/c++%02u/"
#define CJ_PRELUDE_PATH_FORMAT CJ_BAKED_FOLDER_FORMAT "prelude.pch"
#define CJ_TIER_PATH_FORMAT CJ_BAKED_FOLDER_FORMAT "sm_%u.pch"
#define CJ_PRELUDE_SOURCE CJ_EMBEDDED "prelude/prelude.h"
#define CJ_TRANSLATED_GROUPS CJ_EMBEDDED "translate/groups"
#define CJ_PREAMBLE_PATH CJ_EMBEDDED "preamble.pch"

enum { CJ_DEFAULT_STANDARD = 17 };

// The GPU architectures at which prelude/per_gpu.h starts to declare more.
static const unsigned cj_gpu_tiers[] = {0, 60, 61, 70, 80, 90, 100};

// Headers in include/cudajit/ that are precompiled, each on top of the one before it.
static const char *const cj_baked_headers[] = {"half", "bfloat16", "wmma"};

static const char *const cj_dialect_flags[] = {
    "-x", "cuda", "-triple", "nvptx64-nvidia-cuda", "-fcuda-is-device", "-O3", "-funroll-loops",
    "-nostdsysteminc", "-nobuiltininc", "-fno-rtti", "-fnew-alignment=16",
    "-fno-threadsafe-statics", "-discard-value-names", "-disable-pragma-debug-crash",
    "-fbfloat16-excess-precision=none",
    // These come after the user's folders, so that the user's copy of a header wins.
    "-internal-isystem", CJ_EMBEDDED "include", "-internal-isystem", CJ_EMBEDDED "libcxx",
    "-internal-isystem", CJ_EMBEDDED "libc", "-internal-isystem", CJ_EMBEDDED "clang",
    "-internal-isystem", CJ_CCCL_FOLDER,
    // Kernels written for NVRTC pun types, fall off the end of functions and pass uninitialised
    // values to shuffles. Clang would treat each as a licence to delete code.
    "-relaxed-aliasing", "-fno-strict-return", "-no-enable-noundef-analysis"};

// Every compile of CUDA gets these.
static const char *const cj_lenient_flags[] = {
    // Clang treats these as errors, but NVRTC accepts them.
    "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw", "-Wno-error=address-of-temporary",
    "-Wno-error=return-mismatch", "-Wno-error=invalid-constexpr",
    // These would warn about code that is normal in CUDA.
    "-Wno-cuda-compat", "-Wno-gnu-folding-constant", "-Wno-pragma-clang-attribute",
    "-Wno-deprecated-attributes", "-Wno-c++26-extensions", "-Wno-user-defined-literals"};

static inline void cj_add_flags(const char *const *given, size_t count, cj_strings *flags) {
  for (size_t i = 0; i < count; i++) cj_strings_add(flags, "%s", given[i]);
}

// Adds the flags with which the prelude and the libraries are compiled. `fusing` is a value for
// -ffp-contract.
static inline void cj_add_baking_flags(unsigned standard, const char *fusing, cj_strings *flags) {
  // We name the newest GPU, so that Clang declares every builtin.
  static const char *const extra[] = {"-target-cpu", "sm_121",   "-target-feature",    "+ptx90",
                                      "-Werror",     "-isystem", CJ_EMBEDDED "prelude"};
  cj_add_flags(cj_dialect_flags, CJ_COUNT(cj_dialect_flags), flags);
  cj_add_flags(cj_lenient_flags, CJ_COUNT(cj_lenient_flags), flags);
  cj_add_flags(extra, CJ_COUNT(extra), flags);
  cj_strings_add(flags, "-std=c++%02u", standard);
  cj_strings_add(flags, "-ffp-contract=%s", fusing);
}

// The flags for both sides of a whole program. The system's folders come between the two lists, so
// that its standard headers win over those that we have for kernels.
static const char *const cj_program_flags[] = {
    "-x", "cuda", "-fgnuc-version=4.2.1", "-fcxx-exceptions", "-fexceptions", "-nostdsysteminc",
    "-nobuiltininc", "-discard-value-names", "-disable-pragma-debug-crash",
    // This version makes Clang launch kernels through cudaLaunchKernel.
    "-target-sdk-version=12.0",
    // nvcc and GCC accept these.
    "-Wno-writable-strings", "-Wno-vla-cxx-extension", "-Wno-c99-designator",
    "-Wno-c++17-extensions", "-Wno-c++20-extensions", "-Wno-error=non-pod-varargs",
    "-fno-strict-return", "-internal-isystem", CJ_EMBEDDED "program",
    "-include" CJ_EMBEDDED "program/cudajit/program.h"};
static const char *const cj_last_program_folders[] = {
    "-internal-isystem", CJ_CCCL_FOLDER,        "-internal-isystem", CJ_EMBEDDED "include",
    "-internal-isystem", CJ_EMBEDDED "prelude", "-internal-isystem", CJ_EMBEDDED};
static const char *const cj_device_side_flags[] = {
    "-triple", "nvptx64-nvidia-cuda", "-aux-triple", CJ_CPU_TRIPLE, "-fcuda-is-device", "-O3",
    // These have the same purposes as for a source without host code.
    "-funroll-loops", "-fno-threadsafe-statics", "-fbfloat16-excess-precision=none",
    "-relaxed-aliasing", "-no-enable-noundef-analysis", "-fno-strict-float-cast-overflow"};

static const char *const cj_opencl_dialect[] = {
    "-triple", "nvptx64-nvidia-cuda", "-O3", "-funroll-loops", "-nostdsysteminc", "-nobuiltininc",
    "-discard-value-names", "-disable-pragma-debug-crash", "-internal-isystem", CJ_EMBEDDED "clang",
    "-finclude-default-header", "-fdeclare-opencl-builtins",
    "-include" CJ_EMBEDDED "prelude/opencl.h",
    // All pointers have one address space, so the names must tell the overloads apart.
    "-faddress-space-map-mangling=no", "-relaxed-aliasing", "-no-enable-noundef-analysis",
    // OpenCL's usual compilers, which are older, only warn about these errors.
    "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types", "-Wno-error=implicit-int",
    "-cl-ext=-all,+cl_khr_byte_addressable_store,+cl_khr_fp16,+cl_khr_fp64,+__opencl_c_fp64,"
    "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
    "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
    "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+__opencl_c_images,"
    "+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables,"
    "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,"
    "+__opencl_c_atomic_scope_device,+cl_khr_subgroups,+__opencl_c_subgroups,"
    "+cl_khr_subgroup_shuffle,+cl_khr_subgroup_ballot,+cl_clang_storage_class_specifiers,"
    "+__cl_clang_non_portable_kernel_param_types"};

// The flags for translating a whole program with its host code. Clang generates no code for it.
static const char *const cj_host_code_dialect[] = {
    "-x", "cuda", "-triple", CJ_CPU_TRIPLE, "-fgnuc-version=4.2.1", "-fcxx-exceptions",
    "-fexceptions", "-nostdsysteminc", "-nobuiltininc", "-disable-pragma-debug-crash",
    // nvcc and GCC accept these.
    "-Wno-writable-strings", "-Wno-vla-cxx-extension", "-Wno-c99-designator",
    "-Wno-error=non-pod-varargs", "-Wno-trigraphs",
    // The translator takes the headers in these two folders as the user's own.
    "-I" CJ_TRANSLATED_GROUPS, "-I" CJ_EMBEDDED "translate/libraries",
    // The host code gets the contents of these from translate/host.h.
    "-internal-isystem", CJ_EMBEDDED "translate/include", "-internal-isystem",
    CJ_EMBEDDED "program", "-internal-isystem", CJ_EMBEDDED,
    "-include" CJ_EMBEDDED "translate/device.h",
    "-include" CJ_EMBEDDED "translate/libraries/textures.h"};

// The flags for plain C and C++. The C++ flags must come first, because libc++'s headers wrap the C
// library's.
static const char *const cj_plain_cxx_flags[] = {"-xc++",
                                                 "-fno-rtti",
                                                 "-internal-isystem",
                                                 CJ_EMBEDDED "host/c++",
                                                 "-internal-isystem",
                                                 CJ_EMBEDDED "libcxx"};
static const char *const cj_plain_flags[] = {"-triple",
                                             CJ_CPU_TRIPLE,
                                             CJ_BASELINE_FLAGS,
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
