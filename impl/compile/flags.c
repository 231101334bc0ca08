#include "compile/flags.h"

#include "base/error.h"
#include "base/os/folder.h"
#include "compile/dialect.h"
#include "compile/files.h"
#include "compile/kinds.h"

static void add_target_macros(cj_target target, const char *kind_macro, cj_strings *flags) {
  // The precompiled prelude serves every GPU, so it leaves these undefined.
  cj_strings_add(flags, "-D__CUDA_ARCH__=%u0", target.sm);
  cj_strings_add(flags, "-D__CUDA_ARCH_LIST__=%u0", target.sm);
  if (kind_macro) cj_strings_add(flags, "-D%s", kind_macro);
  if (target.variant) cj_strings_add(flags, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%u0", target.sm);
  if (target.variant == 'a') {
    cj_strings_add(flags, "-D__CUDA_ARCH_SPECIFIC__=%u0", target.sm);
    cj_strings_add(flags, "-D__CUDA_ARCH_FEAT_SM%u_ALL", target.sm);
  }
}

// Defines the macros that prelude/target_dispatch.h uses.
static void add_target_conditions(cj_target target, cj_strings *flags) {
  unsigned sm;
  for (size_t i = 0; (sm = cj_target_known_sm(i)); i++) {
    cj_strings_add(flags, "-DNV_PROVIDES_SM_%u=%d", sm, target.sm >= sm);
    cj_strings_add(flags, "-DNV_IS_EXACTLY_SM_%u=%d", sm, target.sm == sm);
    if (sm < 90) continue;
    cj_strings_add(flags, "-DNV_HAS_FEATURE_SM_%ua=%d", sm,
                   target.sm == sm && target.variant == 'a');
    cj_strings_add(
        flags, "-DNV_HAS_FEATURE_SM_%uf=%d", sm,
        target.variant &&
            cj_target_fits_gpu((cj_target){CJ_TARGET_GPU, .sm = sm, .variant = 'f'}, target.sm));
  }
}

static void add_prelude(const cj_options *options, cj_target target, cj_strings *flags) {
  bool move_forward = cj_chosen(options->move_forward, true);
  bool initializer_list = cj_chosen(options->initializer_list, true);
  cj_strings_add(flags, "-include-pch");
  if (move_forward && initializer_list && options->abi == CJ_OWN_ABI) {
    size_t tier = CJ_COUNT(cj_gpu_tiers) - 1;
    while (cj_gpu_tiers[tier] > target.sm) tier--;
    cj_strings_add(flags, CJ_TIER_PATH_FORMAT, options->standard, cj_gpu_tiers[tier]);
  } else {
    if (options->abi == CJ_OWN_ABI)
      cj_strings_add(flags, CJ_PRELUDE_PATH_FORMAT, options->standard);
    else cj_strings_add(flags, CJ_PREAMBLE_PATH); // see other_prelude.h
    cj_strings_add(flags, "-include" CJ_EMBEDDED "prelude/per_gpu.h");
  }
  cj_strings_add(flags, "-include" CJ_EMBEDDED "prelude/per_compile.h");
  if (options->standard >= 11 && move_forward) cj_strings_add(flags, "-D__NV_BUILTIN_MOVE_FORWARD");
  if (options->standard >= 11 && initializer_list)
    cj_strings_add(flags, "-D__NV_BUILTIN_INITIALIZER_LIST");
  if (options->default_device) cj_strings_add(flags, "-D__CUDAJIT_DEFAULT_DEVICE__");
  if (options->strip) cj_strings_add(flags, "-D__CUDAJIT_STRIP__");
  if (options->debug) cj_strings_add(flags, "-D__CUDACC_DEBUG__");
  if (options->int128) cj_strings_add(flags, "-D__CUDACC_RTC_INT128__");
  if (options->extensible) cj_strings_add(flags, "-D__CUDACC_EWP__");
  if (cj_chosen(options->relocatable, false)) cj_strings_add(flags, "-D__CUDACC_RDC__");
  if (options->nvrtc == 12) cj_strings_add(flags, "-D__CUDAJIT_AS_12__");
  bool fast = options->fast_math;
  cj_strings_add(flags, "-D__USE_FAST_MATH__=%d", fast);
  cj_strings_add(flags, "-D__CUDA_FTZ=%d", cj_chosen(options->flush_denormals, fast));
  cj_strings_add(flags, "-D__CUDA_PREC_DIV=%d", cj_chosen(options->precise_division, !fast));
  cj_strings_add(flags, "-D__CUDA_PREC_SQRT=%d", cj_chosen(options->precise_sqrt, !fast));
}

// Each flag is followed by its value, except the warning flags.
static void add_users_flags(const cj_options *options, cj_source_part part, cj_strings *flags) {
  const char *const *given = cj_strings_items(&options->clang);
  for (size_t i = 0; i < options->clang.count; i++) {
    bool paired = given[i][1] != 'W';
    bool in_preamble = paired && given[i][1] != 'I';
    if (part != CJ_FOR_REST || !in_preamble)
      for (size_t k = i; k <= i + paired; k++) cj_strings_add(flags, "%s", given[k]);
    i += paired;
  }
}

static void add_plain_language(const cj_options *options, cj_target target, cj_strings *flags) {
  if (options->language == CJ_C) {
    cj_strings_add(flags, "-xc");
    cj_strings_add(flags, "-std=gnu%u", options->c_standard ? options->c_standard : 17);
  } else {
    cj_add_flags(cj_plain_cxx_flags, CJ_COUNT(cj_plain_cxx_flags), flags);
    cj_strings_add(flags, "-std=gnu++%02u", options->standard);
  }
  cj_add_flags(cj_plain_flags, CJ_COUNT(cj_plain_flags), flags);
  cj_strings_add(flags, "-target-cpu");
  cj_strings_add(flags, "%s", cj_cpu_name(target));
  cj_strings_add(flags, cj_is_unoptimized(options) ? "-O0" : "-O2");
  cj_strings_add(flags, "-ffp-contract=%s", cj_chosen(options->fuse, true) ? "on" : "off");
  if (!options->line_info && !options->debug) return;
  cj_strings_add(flags, "-debug-info-kind=%s", options->debug ? "constructor" : "line-tables-only");
  cj_strings_add(flags, "-dwarf-version=4");
}

static void add_cuda_language(const cj_options *options, cj_strings *flags) {
  cj_add_flags(cj_dialect_flags, CJ_COUNT(cj_dialect_flags), flags);
  cj_add_flags(cj_lenient_flags, CJ_COUNT(cj_lenient_flags), flags);
  cj_strings_add(flags, "-std=c++%02u", options->standard);
  cj_strings_add(flags, "-ffp-contract=%s", cj_chosen(options->fuse, true) ? "fast" : "off");
  // See bridge/passes/define_conversions.cpp. The embedded libraries are compiled without this
  // flag.
  cj_strings_add(flags, "-fno-strict-float-cast-overflow");
  if (cj_chosen(options->relocatable, false)) cj_strings_add(flags, "-fgpu-rdc");
}

static void add_kernel_target(const cj_options *options, cj_target target, cj_strings *flags) {
  cj_rules_for(target)->add_flags(target, options, flags);
  // Clang does not know the targets for a family of GPUs. Only the code generator gets their name.
  cj_target gpu = cj_target_cuda_model(target);
  cj_strings_add(flags, "-target-cpu");
  cj_strings_add(flags, "sm_%u%s", gpu.sm, gpu.variant == 'a' ? "a" : "");
}

static void add_precompiled(const cj_options *options, cj_target target, cj_source_part part,
                            cj_strings *flags) {
  cj_strings_add(flags, "-fno-validate-pch");
  if (part == CJ_FOR_REST) {
    cj_strings_add(flags, "-include-pch");
    cj_strings_add(flags, CJ_PREAMBLE_PATH);
    if (options->default_device)
      cj_strings_add(flags, "-include" CJ_EMBEDDED "prelude/default_device.h");
  } else {
    cj_target gpu = cj_target_cuda_model(target);
    add_target_macros(gpu, cj_rules_for(target)->macro, flags);
    add_target_conditions(gpu, flags);
    add_prelude(options, gpu, flags);
  }
}

void cj_add_system_folders(cj_strings *flags) {
  cj_strings folders = {0};
  cj_system_cxx_folders(&folders);
  cj_strings_add(&folders, CJ_EMBEDDED "clang");
  cj_system_c_folders(&folders);
  flags->pointers.failed |= cj_strings_failed(&folders);
  for (size_t i = 0; !flags->pointers.failed && i < folders.count; i++) {
    cj_strings_add(flags, "-internal-isystem");
    cj_strings_add(flags, "%s", cj_strings_items(&folders)[i]);
  }
  cj_strings_free(&folders);
}

// Both sides of a program must read the source in the same way.
static void add_program_language(const cj_options *options, cj_strings *flags) {
  cj_add_flags(cj_program_flags, CJ_COUNT(cj_program_flags), flags);
  cj_add_flags(cj_lenient_flags, CJ_COUNT(cj_lenient_flags), flags);
  cj_add_system_folders(flags);
  cj_add_flags(cj_last_program_folders, CJ_COUNT(cj_last_program_folders), flags);
  cj_strings_add(flags, "-std=gnu++%02u", options->standard < 11 ? 11 : options->standard);
  if (cj_chosen(options->relocatable, false)) {
    cj_strings_add(flags, "-fgpu-rdc");
    cj_strings_add(flags, "-D__CUDACC_RDC__");
  }
  if (options->fast_math) cj_strings_add(flags, "-D__USE_FAST_MATH__");
}

static void add_device_side(const cj_options *options, cj_target target, cj_strings *flags) {
  add_program_language(options, flags);
  cj_add_flags(cj_device_side_flags, CJ_COUNT(cj_device_side_flags), flags);
  cj_strings_add(flags, "-ffp-contract=%s", cj_chosen(options->fuse, true) ? "fast" : "off");
  add_kernel_target(options, target, flags);
  add_target_macros(cj_target_cuda_model(target), cj_rules_for(target)->macro, flags);
}

static void add_last(const cj_options *options, cj_source_part part, cj_strings *flags) {
  cj_strings_add(flags, "-ferror-limit");
  cj_strings_add(flags, "100");
  if (cj_chosen(options->brief, false)) cj_strings_add(flags, "-fno-caret-diagnostics");
  if (options->no_warnings) cj_strings_add(flags, "-w");
  if (!options->nvrtc) cj_strings_add(flags, "-I" CJ_SUPPLIED);
  add_users_flags(options, part, flags);
}

void cj_host_side_flags(const cj_options *options, const cj_strings *own, cj_strings *flags) {
  add_program_language(options, flags);
  cj_add_flags(cj_strings_items(own), own->count, flags);
  add_last(options, CJ_FOR_WHOLE, flags);
}

void cj_clang_flags(const cj_options *options, cj_target target, cj_source_part part,
                    cj_strings *flags) {
  if (cj_is_plain(options)) {
    add_plain_language(options, target, flags);
  } else if (cj_is_opencl(options)) {
    cj_opencl_flags(options, flags);
    add_kernel_target(options, target, flags);
  } else if (options->is_program) {
    add_device_side(options, target, flags);
  } else if (cj_chosen(options->host_code, false)) {
    cj_host_code_flags(options, target, flags);
  } else {
    add_cuda_language(options, flags);
    if (cj_rules_for(target)->makes_source) cj_strings_add(flags, "-I" CJ_TRANSLATED_GROUPS);
    add_kernel_target(options, target, flags);
    add_precompiled(options, target, part, flags);
  }
  add_last(options, part, flags);
}
