#include "compile/option_table.h"

#include "base/error.h"
#include "compile/options.h"

#define BOOLEAN "true|false"
// The name and its short form, which most options make by dropping a dash.
#define BOTH(name) "--" name, "-" name
#define SETS(action, member, ...) {{__VA_ARGS__}, action, offsetof(cj_options, member)}
#define DOES(action, ...) {{__VA_ARGS__}, action, 0}

#define ONLY_SPEED "accepted: it changes only the speed of NVRTC or of its code"
#define ONLY_DEVICE "passed on to an OpenCL device; it changes nothing on the others"
#define NO_PCH "accepted: --pch works in memory, and no file is written or read"
#define OTHER_NUMBERS "accepted: Clang's diagnostics have names, not NVRTC's numbers"

// clang-format off
const cj_option cj_option_table[] = {
  DOES(TARGET, "--gpu-architecture", "-arch", "TARGET", "sm_90, sm_90a, compute_75, native (the first GPU), cpu, or opencl"),
  DOES(PTX_VERSION, "--ptx-version", "", "X.Y", "the PTX version; by default the oldest that serves"),
  DOES(STANDARD, BOTH("std"), "STANDARD", "c++03, c++11, c++14, c++17 (the default) or c++20; for C, c99, c11, c17 (the default) or c23"),
  DOES(LANGUAGE, "--language", "-x", "cuda|cl|clcpp|c|c++", "by default the name's ending: .cl is OpenCL C and .clcpp is C++ for OpenCL; for the CPU, .c is C, and .cpp, .cc or .cxx is C++"),
  SETS(CHOICE, host_code, "--host-code", "", BOOLEAN, "for the target opencl, translate a whole program; cudajit translate finds this out itself"),

  DOES(MACRO, "--define-macro", "-D", "NAME[=TEXT]", "define a macro"),
  DOES(MACRO, "--undefine-macro", "-U", "NAME", "undefine a macro"),
  DOES(PATH, "--include-path", "-I", "FOLDER", "search a folder for headers"),
  DOES(PATH, "--pre-include", "-include", "HEADER", "include a header before the source"),
  SETS(SWITCH, no_source_include, BOTH("no-source-include"), "", "do not search the source's own folder"),
  SETS(SWITCH, no_file_access, "--no-file-access", "", "", "take headers from memory and the callback, never from disk"),
  DOES(ALLOWED_FOLDER, "--allow-folder", "", "FOLDER", "read from disk only within these folders; other files seem not to exist"),
  SETS(SWITCH, no_cache, BOTH("no-cache"), "", "neither look in the cache nor add to it"),
  SETS(SWITCH, reuse_headers, BOTH("pch"), "", "parse the #include lines at the source's top once in this process, and reuse them"),

  SETS(CHOICE, flush_denormals, BOTH("ftz"), BOOLEAN, "flush denormal floats to zero; false by default"),
  SETS(CHOICE, precise_division, BOTH("prec-div"), BOOLEAN, "round float division exactly; true by default"),
  SETS(CHOICE, precise_sqrt, BOTH("prec-sqrt"), BOOLEAN, "round sqrtf exactly; true by default"),
  SETS(CHOICE, fuse, BOTH("fmad"), BOOLEAN, "fuse multiplies with adds; true by default"),
  SETS(SWITCH, fast_math, BOTH("use_fast_math"), "", "flush denormals, and approximate division, sqrtf, sinf, expf, logf and their kin"),

  SETS(SWITCH, keep_ir, "--keep-ir", "", "", "keep in the program what cudajit_specialize needs"),
  DOES(REGISTERS, BOTH("maxrregcount"), "N", "the most registers for a kernel without launch bounds"),
  SETS(SWITCH, restrict_pointers, BOTH("restrict"), "", "take all pointer parameters of kernels as __restrict__"),
  SETS(SWITCH, default_device, "--device-as-default-execution-space", "-default-device", "", "take unmarked global variables as __device__; unmarked functions always are"),
  SETS(CHOICE, move_forward, BOTH("builtin-move-forward"), BOOLEAN, "declare std::move and std::forward; true by default"),
  SETS(CHOICE, initializer_list, BOTH("builtin-initializer-list"), BOOLEAN, "declare std::initializer_list; true by default"),
  SETS(SWITCH, int128, BOTH("device-int128"), "", "define __CUDACC_RTC_INT128__; the type is always there"),

  SETS(CHOICE, relocatable, "--relocatable-device-code", "-rdc", BOOLEAN, "make a part to link with others; false by default"),
  SETS(CHOOSE_TRUE, relocatable, "--device-c", "-dc", "", "the same as -rdc=true"),
  SETS(CHOOSE_FALSE, relocatable, "--device-w", "-dw", "", "the same as -rdc=false"),

  SETS(SWITCH, line_info, "--generate-line-info", "-lineinfo", "", "record source lines for profilers"),
  SETS(SWITCH, line_info, "-g", "", "", "OpenCL's name for -lineinfo"),
  SETS(SWITCH, debug, "--device-debug", "-G", "", "record debug information, and do not optimise"),
  SETS(SWITCH, optimize_debug, BOTH("dopt"), "on", "with -G, optimise and record only lines"),
  SETS(SWITCH, check, "--check", "", "", "on the CPU, report accesses out of bounds, misaligned ones, and races in shared memory"),
  SETS(SWITCH, strip, "--strip", "", "", "keep source text, paths and parameter names out of the program"),

  SETS(SWITCH, no_warnings, "--disable-warnings", "-w", "", "report no warnings"),
  DOES(WARN_REORDER, BOTH("Wreorder"), "", "warn of member initialisers that are out of order"),
  DOES(WARNINGS_AS_ERRORS, "--warning-as-error", "-Werror", "KIND,...", "make errors of all-warnings (also without a value), reorder or deprecated-declarations"),
  SETS(CHOICE, brief, "--brief-diagnostics", "-brief-diag", BOOLEAN, "leave the source line and caret out of the log"),

  DOES(WORDS, "--build-options", "", "OPTIONS", "several options in one string, as clBuildProgram takes them"),
  DOES(OPENCL_STANDARD, "-cl-std", "", "STANDARD", "CL1.1, CL1.2 (the default), CL2.0, CL3.0, CLC++1.0 or CLC++2021 (the default for C++)"),
  SETS(OPENCL, single_precision_constants, "-cl-single-precision-constant", "", "", "take 1.5 for 1.5f"),
  SETS(OPENCL, fast_math, "-cl-fast-relaxed-math", "", "", "as --use_fast_math"),
  DOES(OPENCL_FLUSH, "-cl-denorms-are-zero", "", "", "as --ftz=true"),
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

  DOES(ASSEMBLER, "--ptxas-options", "-Xptxas", "OPTIONS", "accepted, since the driver assembles with its own settings; give -fmad to cudajit itself"),
  DOES(ACCEPTED, "--extensible-whole-program", "-ewp", "", "accepted: it serves only dynamic parallelism, which is refused where it is used"),
  DOES(ACCEPTED, BOTH("extra-device-vectorization"), "", ONLY_SPEED),
  DOES(ACCEPTED, "--Ofast-compile", "-Ofc", "LEVEL", ONLY_SPEED),
  DOES(ACCEPTED, "--jump-table-density", "-jtd", "N", ONLY_SPEED),
  DOES(ACCEPTED, BOTH("split-compile"), "N", ONLY_SPEED),
  DOES(ACCEPTED, BOTH("minimal"), "", ONLY_SPEED),
  DOES(ACCEPTED, BOTH("fdevice-syntax-only"), "", "accepted: the code is generated all the same"),
  DOES(ACCEPTED, BOTH("modify-stack-limit"), BOOLEAN, "accepted: a compile has a stack of its own"),
  DOES(ACCEPTED, BOTH("frandom-seed"), "SEED", "accepted: no name is random"),
  DOES(ACCEPTED, BOTH("create-pch"), "FILE", NO_PCH),
  DOES(ACCEPTED, BOTH("use-pch"), "FILE", NO_PCH),
  DOES(ACCEPTED, BOTH("pch-dir"), "FOLDER", NO_PCH),
  DOES(ACCEPTED, BOTH("pch-verbose"), BOOLEAN, NO_PCH),
  DOES(ACCEPTED, BOTH("pch-messages"), BOOLEAN, NO_PCH),
  DOES(ACCEPTED, BOTH("instantiate-templates-in-pch"), BOOLEAN, NO_PCH),
  DOES(ACCEPTED, "--optimization-info", "-opt-info", "KIND", "accepted: there are no reports on optimisation"),
  DOES(ACCEPTED, "--display-error-number", "-err-no", "", OTHER_NUMBERS),
  DOES(ACCEPTED, "--no-display-error-number", "-no-err-no", "", OTHER_NUMBERS),
  DOES(ACCEPTED, BOTH("diag-suppress"), "N,...", OTHER_NUMBERS),
  DOES(ACCEPTED, BOTH("diag-warn"), "N,...", OTHER_NUMBERS),

  DOES(REFUSED, BOTH("diag-error"), "N,...", "refused: Clang's diagnostics do not have NVRTC's numbers; use --warning-as-error"),
  DOES(REFUSED, "--dlink-time-opt", "-dlto", "", "refused: LTO IR is a closed format of NVIDIA's; compile with -dc and link with cudajit"),
  DOES(REFUSED, BOTH("gen-opt-lto"), "", "refused: LTO IR is a closed format of NVIDIA's"),
  DOES(REFUSED, BOTH("optix-ir"), "", "refused: OptiX IR is a closed format of NVIDIA's; give OptiX the PTX"),
  DOES(REFUSED, BOTH("device-float128"), "", "refused: LLVM has no 128-bit floating point for these GPUs"),
  DOES(REFUSED, BOTH("device-stack-protector"), BOOLEAN, "refused when true: the canaries come from NVIDIA's compiler alone"),
  DOES(REFUSED, BOTH("time"), "FILE", "refused: a compile writes no file"),
  DOES(REFUSED, BOTH("fdevice-time-trace"), "FILE", "refused: a compile writes no file"),
};
// clang-format on
const size_t cj_option_count = CJ_COUNT(cj_option_table);

const cudajit_option_info *cudajit_option_at(size_t index) {
  return index < cj_option_count ? &cj_option_table[index].info : NULL;
}
