#include "compile/flags.h"

#include "base/error.h"
#include "compile/dialect.h"
#include "compile/files.h"

static void add_target(cj_target target, cj_strings *flags) {
  // Clang has no family targets; the back end gets the full name.
  cj_strings_add(flags, "-target-cpu");
  cj_strings_add(flags, "sm_%u%s", target.sm, target.variant == 'a' ? "a" : "");
  cj_strings_add(flags, "-target-feature");
  cj_strings_add(flags, "+ptx%u", target.ptx);

  // The precompiled prelude serves every GPU, so it leaves these undefined.
  cj_strings_add(flags, "-D__CUDA_ARCH__=%u0", target.sm);
  cj_strings_add(flags, "-D__CUDA_ARCH_LIST__=%u0", target.sm);
  if (target.variant) cj_strings_add(flags, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%u0", target.sm);
  if (target.variant == 'a') {
    cj_strings_add(flags, "-D__CUDA_ARCH_SPECIFIC__=%u0", target.sm);
    cj_strings_add(flags, "-D__CUDA_ARCH_FEAT_SM%u_ALL", target.sm);
  }
}

static void add_prelude(const cj_options *options, cj_strings *flags) {
  cj_strings_add(flags, "-fno-validate-pch");
  cj_strings_add(flags, "-include-pch");
  cj_strings_add(flags, CJ_PRELUDE_PATH_FORMAT, options->standard);
  cj_strings_add(flags, "-include");
  cj_strings_add(flags, CJ_EMBEDDED "prelude/per_compile.h");
  if (options->standard >= 11 && cj_chosen(options->move_forward, true))
    cj_strings_add(flags, "-D__NV_BUILTIN_MOVE_FORWARD");
  if (options->standard >= 11 && cj_chosen(options->initializer_list, true))
    cj_strings_add(flags, "-D__NV_BUILTIN_INITIALIZER_LIST");
  if (options->default_device) cj_strings_add(flags, "-D__CUDAJIT_DEFAULT_DEVICE__");
  if (options->strip) cj_strings_add(flags, "-D__CUDAJIT_STRIP__");
}

void cj_clang_flags(const cj_options *options, cj_target target, cj_strings *flags) {
  for (size_t i = 0; i < CJ_COUNT(cj_dialect_flags); i++)
    cj_strings_add(flags, "%s", cj_dialect_flags[i]);
  cj_strings_add(flags, "-std=c++%02u", options->standard);
  cj_strings_add(flags, "-ferror-limit");
  cj_strings_add(flags, "100");
  cj_strings_add(flags, "-ffp-contract=%s", cj_chosen(options->fuse, true) ? "fast" : "off");
  if (options->line_info) cj_strings_add(flags, "-debug-info-kind=line-directives-only");
  if (options->no_warnings) cj_strings_add(flags, "-w");
  add_target(target, flags);
  add_prelude(options, flags);

  cj_strings_add(flags, "-I" CJ_SUPPLIED);
  for (size_t i = 0; i < options->preprocessor.count; i++)
    cj_strings_add(flags, "%s", cj_strings_items(&options->preprocessor)[i]);
}

cj_bridge_lowering cj_lowering(const cj_options *options) {
  bool fast = options->fast_math;
  return (cj_bridge_lowering){
      .flush_denormals = cj_chosen(options->flush_denormals, fast),
      .division = cj_chosen(options->precise_division, !fast) ? CJ_DIVIDE_IEEE
                  : fast                                      ? CJ_DIVIDE_APPROXIMATE
                                                              : CJ_DIVIDE_FULL_RANGE,
      .approximate_sqrt = !cj_chosen(options->precise_sqrt, !fast),
      .fast_functions = fast,
      .restrict_pointers = options->restrict_pointers,
      .strip = options->strip,
      .max_registers = options->max_registers,
  };
}
