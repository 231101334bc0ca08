// Implements `cudajit inspect`.
#include "cli.h"

#include <string.h>

static const char *const kinds[] = {"bytes", "integer", "float",  "pointer",
                                    "local", "image",   "sampler"};

static const char *space_name(const cudajit_global_info *global) {
  static const char *const names[] = {"", "global", "constant", "managed"};
  return names[global->space];
}

static void print_text(const cudajit_program *program) {
  printf("target %s\n", cudajit_program_target(program));
  const cudajit_kernel_info *kernel;
  for (size_t i = 0; (kernel = cudajit_program_kernel(program, i)); i++) {
    printf("kernel %s(", kernel->name);
    for (size_t j = 0; j < kernel->param_count; j++) {
      const cudajit_param_info *param = kernel->params[j];
      bool spaced = *param->name && *param->type && !strchr("*&", strchr(param->type, 0)[-1]);
      printf("%s%s%s%s%s", j ? ", " : "", param->type, spaced ? " " : "", param->name,
             param->bound ? " [bound]" : "");
    }
    printf(")\n  symbol %s\n", kernel->symbol);
    const uint32_t *block = kernel->bound_block;
    if (block[0]) printf("  bound to a block of %u x %u x %u\n", block[0], block[1], block[2]);
  }
  const cudajit_global_info *global;
  for (size_t i = 0; (global = cudajit_program_global(program, i)); i++)
    printf("%s %s: %s, %zu bytes\n  symbol %s\n", space_name(global), global->name, global->type,
           global->size, global->symbol);
}

static void print_field(const char *before, const char *key, const char *value) {
  printf("%s\"%s\": ", before, key);
  print_json_string(value);
}

static void print_json(const cudajit_program *program) {
  print_field("{\n  ", "target", cudajit_program_target(program));
  printf(",\n  \"kernels\": [");
  const cudajit_kernel_info *kernel;
  for (size_t i = 0; (kernel = cudajit_program_kernel(program, i)); i++) {
    print_field(i ? ",\n    {" : "\n    {", "name", kernel->name);
    print_field(", ", "symbol", kernel->symbol);
    printf(", \"params\": [");
    for (size_t j = 0; j < kernel->param_count; j++) {
      const cudajit_param_info *param = kernel->params[j];
      print_field(j ? ",\n      {" : "\n      {", "name", param->name);
      print_field(", ", "type", param->type);
      print_field(", ", "kind", kinds[param->kind]);
      printf(", \"size\": %zu, \"alignment\": %zu}", param->size, param->alignment);
    }
    printf("]}");
  }
  printf("],\n  \"globals\": [");
  const cudajit_global_info *global;
  for (size_t i = 0; (global = cudajit_program_global(program, i)); i++) {
    print_field(i ? ",\n    {" : "\n    {", "name", global->name);
    print_field(", ", "symbol", global->symbol);
    print_field(", ", "type", global->type);
    print_field(", ", "space", space_name(global));
    printf(", \"size\": %zu, \"alignment\": %zu}", global->size, global->alignment);
  }
  printf("]\n}\n");
}

void run_inspect(char **words) {
  request request = new_request(words);
  bool json = false;
  while (*words)
    if (take_flag(&words, "--json")) json = true;
    else take_compile_word(&words, &request);

  cudajit_program *program = restore_or_compile(&request, NULL);
  if (json) print_json(program);
  else print_text(program);
}
