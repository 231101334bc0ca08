// Implements cudajit_translate, which is a compile of CUDA for the target opencl.
#include "base/error.h"
#include "compile/findings.h"
#include "entry/descriptor.h"

#include <stdlib.h>

static cudajit_error *find_host_code(const cudajit_compile_desc *desc, bool *found) {
  cj_buffer text = {0}; // the lexer needs a NUL at the end
  cj_buffer_append(&text, desc->source, desc->source_size);
  cudajit_error *error =
      text.failed
          ? cj_out_of_memory()
          : cj_bridge_error(cj_bridge_find_host_code(cj_buffer_text(&text), text.size, found));
  cj_buffer_free(&text);
  return error;
}

cudajit_error *cudajit_translate(const cudajit_compile_desc *desc, cudajit_program **program) {
  CJ_RESULT(program);
  CJ_REQUIRE(desc);
  cudajit_compile_desc own;
  CJ_TRY(cj_read_compile_descriptor(desc, &own));
  bool has_host_code = false;
  CJ_TRY(find_host_code(&own, &has_host_code));
  const char **options = (const char **)calloc(own.option_count + 3, sizeof *options);
  if (!options) return cj_out_of_memory();
  options[0] = has_host_code ? "--host-code=true" : "--host-code=false";
  options[1] = "--language=cuda";
  options[2] = "-arch=opencl";
  for (size_t i = 0; i < own.option_count; i++) options[3 + i] = own.options[i];
  own.struct_size = sizeof own;
  own.options = options;
  own.option_count += 3;
  cudajit_error *error = cudajit_compile(&own, program);
  free((void *)options);
  if (error || *cudajit_program_opencl(*program, NULL)) return error;
  cudajit_program_release(*program);
  *program = NULL;
  return cj_error(CUDAJIT_ERROR_OPTION, "a translation is for the target opencl; leave -arch out");
}
