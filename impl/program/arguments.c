// Reports arguments that do not fit a kernel's parameters.
#include "base/error.h"
#include "program/program.h"

#include <inttypes.h>

static const char *kind_name(uint32_t kind) {
  static const char *const names[] = {"a struct or raw bytes",
                                      "an integer",
                                      "a floating-point number",
                                      "a pointer",
                                      "a size of local memory",
                                      "an image",
                                      "a sampler"};
  return kind < CJ_COUNT(names) ? names[kind] : "of an unknown kind";
}

cudajit_error *cj_signature_error(const cudajit_kernel_info *kernel, cj_buffer *fault) {
  cj_buffer text = {0};
  cj_append_signature(&text, kernel);
  cudajit_error *error = text.failed || fault->failed ? cj_out_of_memory()
                                                      : cj_error(CUDAJIT_ERROR_LAUNCH_ARGUMENT,
                                                                 "%s%s", text.data, fault->data);
  cj_buffer_free(&text);
  cj_buffer_free(fault);
  return error;
}

cudajit_error *cj_arg_mismatch(const cudajit_kernel_info *kernel, const cudajit_arg *arg,
                               size_t index) {
  const cudajit_param_info *param = kernel->params[index];
  cj_buffer fault = {0};
  if (arg->kind == CUDAJIT_KIND_BYTES && !arg->value.pointer)
    cj_buffer_printf(&fault, ": the bytes of argument %zu are at NULL", index + 1);
  else if (!*param->type)
    cj_buffer_printf(&fault, ": argument %zu must have %zu bytes, and is %s of %" PRIu32, index + 1,
                     param->size, kind_name(arg->kind), arg->size);
  else
    cj_buffer_printf(&fault, ": argument %zu must be %s of %zu bytes (%s), and is %s of %" PRIu32,
                     index + 1, kind_name(param->kind), param->size, param->type,
                     kind_name(arg->kind), arg->size);
  return cj_signature_error(kernel, &fault);
}
