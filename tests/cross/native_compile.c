// Stands in for cudajit_compile in a program that has no compiler. It runs the command of the
// machine that emulates us, which NATIVE_COMMAND names. The source must compile.
#include "runner.h"

cudajit_error *cudajit_compile(const cudajit_compile_desc *desc, cudajit_program **program) {
  *program = NULL;
  const char *words[32] = {getenv("NATIVE_COMMAND"),
                           "compile",
                           native_path(write_scratch("source.cu", desc->source)),
                           "-o",
                           native_path(scratch("made.cjp")),
                           "--no-cache",
                           "--host-abi=" OWN_ABI};
  size_t count = list_length(words);
  CHECK(words[0] && count + desc->option_count + 2 < COUNT(words));
  if (desc->target) words[count++] = format("-arch=%s", desc->target);
  for (size_t i = 0; i < desc->option_count; i++) {
    words[count++] = desc->options[i];
    if (strcmp(desc->options[i], "-arch=native") != 0) continue;
    cudajit_device *gpu;
    cudajit_error *error = cudajit_device_open(NULL, &gpu);
    if (error) return error;
    words[count - 1] = format("-arch=%s", cudajit_device_describe(gpu)->target);
    cudajit_device_release(gpu);
  }
  run_natively(words);
  *program = restored(scratch("made.cjp"));
  return NULL;
}
