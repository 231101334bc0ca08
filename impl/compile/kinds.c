#include "compile/kinds.h"

#include "base/error.h"

static cudajit_error *refuse_nothing(cj_target target, const cj_options *options) {
  (void)target, (void)options;
  return NULL;
}

static void add_ptx_version(unsigned ptx, cj_strings *flags) {
  cj_strings_add(flags, "-target-feature");
  cj_strings_add(flags, "+ptx%u", ptx);
}

static void add_gpu_flags(cj_target target, const cj_options *options, cj_strings *flags) {
  if (cj_is_unoptimized(options)) {
    cj_strings_add(flags, "-debug-info-kind=constructor");
    cj_strings_add(flags, "-dwarf-version=2");
  } else if (options->line_info || options->debug) {
    cj_strings_add(flags, "-debug-info-kind=line-directives-only");
  }
  // Clang refuses a built-in function that needs a later PTX version. If the user did not choose
  // the version, the bridge raises it as needed, so Clang gets the latest one that serves every
  // GPU.
  enum { PTX_FOR_ALL_GPUS = 88 };
  bool can_rise = !target.ptx_chosen && target.ptx < PTX_FOR_ALL_GPUS;
  add_ptx_version(can_rise ? PTX_FOR_ALL_GPUS : target.ptx, flags);
}

static cj_bridge_lowering gpu_lowering(const cj_options *options) {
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
      .relocatable = cj_chosen(options->relocatable, false),
      .may_launch = options->extensible || cj_chosen(options->relocatable, false),
      .as_nvrtc = options->nvrtc,
      .unoptimized = cj_is_unoptimized(options),
      .keep_ir = options->keep_ir,
      .max_registers = options->max_registers,
      .never_fuse = !cj_chosen(options->fuse, true),
  };
}

static cudajit_error *refuse_for_cpu(cj_target target, const cj_options *options) {
#ifdef CJ_WITH_CPU
  if (target.architecture != CJ_OWN_ARCHITECTURE)
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED,
                    "this cudajit generates CPU code only for " CJ_ARCHITECTURE
                    "; use the cudajit for the other architecture");
  if (cj_is_plain(options) || cj_cpu_runs_kernels(target)) return NULL;
  return cj_error(CUDAJIT_ERROR_TARGET, "kernels need cpu+v3, which has AVX2 and FMA, or later");
#else
  (void)target, (void)options;
  return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "this cudajit was built without CUDAJIT_CPU");
#endif
}

static void add_cpu_flags(cj_target target, const cj_options *options, cj_strings *flags) {
  // Errors and the reports of --check need line numbers too.
  if (!options->strip)
    cj_strings_add(flags, "-debug-info-kind=%s",
                   cj_is_unoptimized(options) ? "constructor" : "line-tables-only");
  cj_strings_add(flags, "-dwarf-version=4");
  add_ptx_version(cj_target_cuda_model(target).ptx, flags);
}

// The options that trade precision for speed are left out, since a CPU gains nothing from them.
static cj_bridge_lowering cpu_lowering(const cj_options *options) {
  return (cj_bridge_lowering){.restrict_pointers = options->restrict_pointers,
                              .strip = options->strip,
                              .relocatable = cj_chosen(options->relocatable, false),
                              .as_nvrtc = options->nvrtc,
                              .unoptimized = cj_is_plain(options) && cj_is_unoptimized(options),
                              .keep_ir = options->keep_ir,
                              .keep_lines = options->line_info || options->debug,
                              .keep_variables = cj_is_unoptimized(options),
                              .check = options->check};
}

const cj_kind_rules *cj_rules_for(cj_target target) {
  static const cj_kind_rules rules[CJ_TARGET_KINDS] = {
      [CJ_TARGET_GPU] = {.refuse = refuse_nothing,
                         .add_flags = add_gpu_flags,
                         .lowering = gpu_lowering},
      [CJ_TARGET_CPU] = {.macro = "__CUDAJIT_CPU__",
                         .takes_plain_code = true,
                         .takes_check = true,
                         .refuse = refuse_for_cpu,
                         .add_flags = add_cpu_flags,
                         .lowering = cpu_lowering},
      [CJ_TARGET_OPENCL] = {.macro = "__CUDAJIT_OPENCL__",
                            .makes_source = true,
                            .refuse = refuse_nothing,
                            .add_flags = add_gpu_flags,
                            .lowering = gpu_lowering},
  };
  return &rules[target.kind];
}
