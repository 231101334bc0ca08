#include "compile/option_table.h"

#include "base/error.h"
#include "compile/options.h"

#define BOOLEAN "true|false"
// The name and its short form, which most options make by dropping a dash.
#define BOTH(name) "--" name, "-" name
#define SETS(action, member, ...) {{__VA_ARGS__}, action, offsetof(cj_options, member)}
#define DOES(action, ...) {{__VA_ARGS__}, action, 0}

#define ONLY_SPEED "ignored, because it affects only the speed of NVRTC or of its output"
#define ONLY_DEVICE "passed to an OpenCL device, and ignored for other targets"
#define NO_PCH "ignored, because precompiled headers are kept in memory and in the cache"
#define OTHER_NUMBERS "ignored, because Clang's diagnostics do not have NVRTC's numbers"

// clang-format off
const cj_option cj_option_table[] = {
  DOES(TARGET, "--gpu-architecture", "-arch", "TARGET", "choose the target, such as sm_90, sm_90a, compute_75, native (the first GPU), cpu or opencl"),
  DOES(PTX_VERSION, "--ptx-version", "", "X.Y", "choose the PTX version; the default is the oldest that supports the target and the code"),
  DOES(HOST_ABI, "--host-abi", "", "linux-x86_64|linux-aarch64|windows-x64", "follow the ABI of the host that will load the program; the default is this host's"),
  DOES(STANDARD, BOTH("std"), "STANDARD", "choose c++03, c++11, c++14, c++17 (the default) or c++20; for plain C, choose c99, c11, c17 (the default) or c23"),
  DOES(LANGUAGE, "--language", "-x", "cuda|cl|clcpp|c|c++", "choose the language instead of going by the file extension, where .cl means OpenCL C and .clcpp means C++ for OpenCL; for the target cpu, .c means C, and .cpp, .cc and .cxx mean C++"),
  DOES(NVRTC_VERSION, "--nvrtc", "", "12|13", "follow that version of NVRTC where cudajit has rules of its own: in its version macros, its order of searching for headers, its symbols, and in leaving undefined functions to the driver"),
  SETS(CHOICE, host_code, "--host-code", "", BOOLEAN, "the source has host code, and may include the system's headers; for the target opencl that code is translated too, and other targets compile only the kernels"),

  DOES(MACRO, "--define-macro", "-D", "NAME[=TEXT]", "define a macro"),
  DOES(MACRO, "--undefine-macro", "-U", "NAME", "undefine a macro"),
  DOES(PATH, "--include-path", "-I", "FOLDER", "search a folder for headers"),
  DOES(PATH, "--pre-include", "-include", "HEADER", "include a header before the source"),
  SETS(SWITCH, no_source_include, BOTH("no-source-include"), "", "do not search the source file's folder for headers"),
  SETS(SWITCH, no_file_access, "--no-file-access", "", "", "read headers only from memory and the include callback, never from disk"),
  DOES(ALLOWED_FOLDER, "--allow-folder", "", "FOLDER", "read files only within the allowed folders, and treat all other files as missing"),
  SETS(SWITCH, no_cache, BOTH("no-cache"), "", "do not read or write the cache"),
  SETS(SWITCH, reuse_headers, BOTH("pch"), "", "precompile the headers at the top of the source at once, not when a second compile uses them"),
  SETS(SWITCH, no_reuse, BOTH("no-pch"), "", "neither precompile the top of the source nor reuse a precompiled one"),

  SETS(CHOICE, flush_denormals, BOTH("ftz"), BOOLEAN, "flush denormal floats to zero; false by default"),
  SETS(CHOICE, precise_division, BOTH("prec-div"), BOOLEAN, "round float division correctly; true by default"),
  SETS(CHOICE, precise_sqrt, BOTH("prec-sqrt"), BOOLEAN, "round sqrtf correctly; true by default"),
  SETS(CHOICE, fuse, BOTH("fmad"), BOOLEAN, "fuse multiplications with additions; true by default"),
  SETS(SWITCH, fast_math, BOTH("use_fast_math"), "", "flush denormals, and use approximations for division, sqrtf, sinf, expf, logf and similar functions"),

  SETS(SWITCH, keep_ir, "--keep-ir", "", "", "keep the LLVM IR in the program, so that cudajit_specialize can use it"),
  DOES(REGISTERS, BOTH("maxrregcount"), "N", "limit the registers per thread in kernels that have no launch bounds"),
  SETS(SWITCH, restrict_pointers, BOTH("restrict"), "", "treat all pointer parameters of kernels as __restrict__"),
  SETS(SWITCH, default_device, "--device-as-default-execution-space", "-default-device", "", "treat global variables without a qualifier as __device__, as functions always are"),
  SETS(CHOICE, move_forward, BOTH("builtin-move-forward"), BOOLEAN, "declare std::move and std::forward; true by default"),
  SETS(CHOICE, initializer_list, BOTH("builtin-initializer-list"), BOOLEAN, "declare std::initializer_list; true by default"),
  SETS(SWITCH, int128, BOTH("device-int128"), "", "define __CUDACC_RTC_INT128__; the type __int128 is available even without this option"),

  SETS(CHOICE, relocatable, "--relocatable-device-code", "-rdc", BOOLEAN, "make a relocatable program that can be linked with others; false by default"),
  SETS(CHOOSE_TRUE, relocatable, "--device-c", "-dc", "", "the same as -rdc=true"),
  SETS(CHOOSE_FALSE, relocatable, "--device-w", "-dw", "", "the same as -rdc=false"),
  SETS(SWITCH, extensible, "--extensible-whole-program", "-ewp", "", "let a whole program call NVIDIA's device runtime, which you then link with the PTX"),

  SETS(SWITCH, line_info, "--generate-line-info", "-lineinfo", "", "record line numbers for profilers"),
  SETS(SWITCH, line_info, "-g", "", "", "OpenCL's name for -lineinfo"),
  SETS(SWITCH, debug, "--device-debug", "-G", "", "record debug information, and do not optimise"),
  SETS(SWITCH, optimize_debug, BOTH("dopt"), "on", "with -G, optimise anyway and record only line numbers"),
  DOES(CHECKS, "--check", "", "", "on the CPU, report bad memory accesses and races in shared memory; --check=memory,race,global-race,init,sync,leak chooses among all kinds of fault, and --check=all takes them all"),
  SETS(SWITCH, strip, "--strip", "", "", "keep source text, paths and parameter names out of the program"),

  SETS(SWITCH, no_warnings, "--disable-warnings", "-w", "", "report no warnings"),
  DOES(SEVERITY, BOTH("diag-suppress"), "N,...", "suppress the warnings that have these numbers in NVRTC"),
  DOES(SEVERITY, BOTH("diag-warn"), "N,...", "report them as warnings again"),
  DOES(SEVERITY, BOTH("diag-error"), "N,...", "report them as errors"),
  DOES(WARN_REORDER, BOTH("Wreorder"), "", "warn about member initialisers that are out of order"),
  DOES(WARNINGS_AS_ERRORS, "--warning-as-error", "-Werror", "KIND,...", "treat these kinds of warning as errors: all-warnings (the default if there is no value), reorder or deprecated-declarations"),
  SETS(CHOICE, brief, "--brief-diagnostics", "-brief-diag", BOOLEAN, "leave the source line and caret out of the log"),

  DOES(WORDS, "--build-options", "", "OPTIONS", "pass several options in one string, as clBuildProgram takes them"),
  DOES(OPENCL_STANDARD, "-cl-std", "", "STANDARD", "choose CL1.1, CL1.2 (the default), CL2.0, CL3.0, CLC++1.0 or CLC++2021 (the default for C++)"),
  SETS(OPENCL, single_precision_constants, "-cl-single-precision-constant", "", "", "treat floating-point constants such as 1.5 as float"),
  SETS(OPENCL, fast_math, "-cl-fast-relaxed-math", "", "", "the same as --use_fast_math"),
  DOES(OPENCL_FLUSH, "-cl-denorms-are-zero", "", "", "the same as --ftz=true"),
  DOES(OPENCL, "-cl-fp32-correctly-rounded-divide-sqrt", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-mad-enable", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-no-signed-zeros", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-unsafe-math-optimizations", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-finite-math-only", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-opt-disable", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-strict-aliasing", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-uniform-work-group-size", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-no-subgroup-ifp", "", "", ONLY_DEVICE),
  DOES(OPENCL, "-cl-kernel-arg-info", "", "", ONLY_DEVICE),

  DOES(ASSEMBLER, "--ptxas-options", "-Xptxas", "OPTIONS", "ignored, because the driver assembles with its own settings; -fmad is an error here, so pass it to cudajit directly"),
  DOES(ACCEPTED, BOTH("extra-device-vectorization"), "", ONLY_SPEED),
  DOES(ACCEPTED, "--Ofast-compile", "-Ofc", "LEVEL", ONLY_SPEED),
  DOES(ACCEPTED, "--jump-table-density", "-jtd", "N", ONLY_SPEED),
  DOES(ACCEPTED, BOTH("split-compile"), "N", ONLY_SPEED),
  DOES(ACCEPTED, BOTH("minimal"), "", ONLY_SPEED),
  DOES(ACCEPTED, BOTH("fdevice-syntax-only"), "", "ignored, so code is still generated"),
  DOES(ACCEPTED, BOTH("modify-stack-limit"), BOOLEAN, "ignored, because each compile runs on its own stack"),
  DOES(ACCEPTED, BOTH("frandom-seed"), "SEED", "ignored, because cudajit generates no random names"),
  DOES(ACCEPTED, BOTH("create-pch"), "FILE", NO_PCH),
  DOES(ACCEPTED, BOTH("use-pch"), "FILE", NO_PCH),
  DOES(ACCEPTED, BOTH("pch-dir"), "FOLDER", NO_PCH),
  DOES(ACCEPTED, BOTH("pch-verbose"), BOOLEAN, NO_PCH),
  DOES(ACCEPTED, BOTH("pch-messages"), BOOLEAN, NO_PCH),
  DOES(ACCEPTED, BOTH("instantiate-templates-in-pch"), BOOLEAN, NO_PCH),
  DOES(ACCEPTED, "--use-bundled-headers", "", "FOLDER", "ignored, because the headers are always built in"),
  DOES(ACCEPTED, "--optimization-info", "-opt-info", "KIND", "ignored, because cudajit has no optimisation reports"),
  DOES(ACCEPTED, "--display-error-number", "-err-no", "", OTHER_NUMBERS),
  DOES(ACCEPTED, "--no-display-error-number", "-no-err-no", "", OTHER_NUMBERS),

  DOES(REFUSED, "--dlink-time-opt", "-dlto", "", "refused: LTO IR is a closed format that belongs to NVIDIA; compile with -dc and link with cudajit instead"),
  DOES(REFUSED, BOTH("gen-opt-lto"), "", "refused: LTO IR is a closed format that belongs to NVIDIA"),
  DOES(REFUSED, BOTH("optix-ir"), "", "refused: OptiX IR is a closed format that belongs to NVIDIA; pass the PTX to OptiX instead"),
  DOES(REFUSED, BOTH("device-float128"), "", "refused: LLVM has no 128-bit floating point for these GPUs"),
  DOES(REFUSED, BOTH("device-stack-protector"), BOOLEAN, "refused when true: only NVIDIA's compiler can add the stack canaries"),
  DOES(REFUSED, BOTH("time"), "FILE", "refused: the compiler does not write files"),
  DOES(REFUSED, BOTH("fdevice-time-trace"), "FILE", "refused: the compiler does not write files"),
};
// clang-format on
const size_t cj_option_count = CJ_COUNT(cj_option_table);

const cudajit_option_info *cudajit_option_at(size_t index) {
  return index < cj_option_count ? &cj_option_table[index].info : NULL;
}
