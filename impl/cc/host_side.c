#include "cc/host_side.h"

#include "base/error.h"
#include "compile/attempt.h"
#include "entry/descriptor.h"
#include "program/program.h"

cudajit_error *cudajit_private_compile_host_side(const cudajit_compile_desc *desc,
                                                 const char *const *flags, size_t flag_count,
                                                 cudajit_program **result, const void **object,
                                                 size_t *size) {
  static const char *const fixed[] = {
      "-triple", CJ_CPU_TRIPLE, "-aux-triple", "nvptx64-nvidia-cuda", "-target-cpu",
      CJ_BASELINE_CPU, CJ_BASELINE_FLAGS, "-pic-level", "2", "-funwind-tables=2",
      "-mconstructor-aliases", "-fmath-errno",
      // GCC rarely exploits a signed overflow, so host code that has one works with nvcc.
      "-fwrapv", "-ffp-contract=on", "-fcuda-include-gpubinary",
      CJ_SUPPLIED "/" CUDAJIT_BUNDLE_NAME};
  CJ_RESULT(result);
  cudajit_compile_desc own;
  CJ_TRY(cj_read_compile_descriptor(desc, &own));
  cj_host_side side = {cj_bridge_compile_host_side, .flags = {.count = 0}};
  for (size_t i = 0; i < CJ_COUNT(fixed); i++) cj_strings_add(&side.flags, "%s", fixed[i]);
  for (size_t i = 0; i < flag_count; i++) cj_strings_add(&side.flags, "%s", flags[i]);
  cj_attempt attempt = {.desc = &own, .host_side = &side};
  cudajit_error *error = cj_options_parse(own.options, own.option_count, &attempt.options);
  if (!error) error = cj_target_parse(CJ_KERNEL_TARGET, &attempt.target);
  if (!error)
    error = cj_strings_failed(&side.flags) ? cj_out_of_memory() : cj_attempt_prepare(&attempt);
  if (!error) error = cj_compile_in_process(&attempt, result);
  if (!error) *object = (*result)->object, *size = (*result)->object_size;
  cj_attempt_free(&attempt);
  cj_strings_free(&side.flags);
  return error;
}
