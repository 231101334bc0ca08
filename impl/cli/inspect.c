// Implements `cudajit inspect`.
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const kinds[] = {"bytes", "integer", "float",  "pointer",
                                    "local", "image",   "sampler"};

static const char *space_name(const cudajit_global_info *global) {
  static const char *const names[] = {"", "global", "constant", "managed"};
  return names[global->space];
}

static const cudajit_kernel_usage *usage_of(cudajit_module *module,
                                            const cudajit_kernel_info *info) {
  cudajit_kernel *kernel;
  check(cudajit_module_kernel(module, info->symbol, &kernel));
  return cudajit_kernel_resources(kernel);
}

// Both forms say more if there is a module.
static void print_text(const cudajit_program *program, cudajit_module *module) {
  printf("target %s\n", cudajit_program_target(program));
  printf("host ABI %s\n", cudajit_program_host_abi(program));
  const cudajit_kernel_info *kernel;
  for (size_t i = 0; (kernel = cudajit_program_kernel(program, i)); i++) {
    printf("kernel %s(", kernel->name);
    for (size_t j = 0; j < kernel->param_count; j++) {
      const cudajit_param_info *param = kernel->params[j];
      bool spaced = *param->name && *param->type && !strchr("*&", strchr(param->type, 0)[-1]);
      printf("%s%s%s%s%s", j ? ", " : "", param->type, spaced ? " " : "", param->name,
             param->bound ? " [bound]" : "");
      if (!*param->type) printf("%zu bytes", param->size);
    }
    printf(")\n  symbol %s\n", kernel->symbol);
    const uint32_t *block = kernel->bound_block;
    if (block[0]) printf("  bound to a block of %u x %u x %u\n", block[0], block[1], block[2]);
    if (!module) continue;
    const cudajit_kernel_usage *usage = usage_of(module, kernel);
    printf("  %" PRIu32 " registers; bytes: %" PRIu32 " local, %" PRIu32 " shared, %" PRIu32
           " constant; at most %" PRIu32 " threads\n",
           usage->registers, usage->local_bytes, usage->shared_bytes, usage->constant_bytes,
           usage->max_threads);
  }
  const cudajit_global_info *global;
  for (size_t i = 0; (global = cudajit_program_global(program, i)); i++)
    printf("%s %s: %s%s%zu bytes\n  symbol %s\n", space_name(global), global->name, global->type,
           *global->type ? ", " : "", global->size, global->symbol);
  if (*cudajit_module_log(module)) printf("\n%s\n", cudajit_module_log(module));
}

static void print_field(const char *before, const char *key, const char *value) {
  printf("%s\"%s\": ", before, key);
  print_json_string(value);
}

static void print_json(const cudajit_program *program, cudajit_module *module) {
  print_field("{\n  ", "target", cudajit_program_target(program));
  print_field(",\n  ", "host_abi", cudajit_program_host_abi(program));
  if (module) print_field(",\n  ", "assembler_log", cudajit_module_log(module));
  printf(",\n  \"kernels\": [");
  const cudajit_kernel_info *kernel;
  for (size_t i = 0; (kernel = cudajit_program_kernel(program, i)); i++) {
    print_field(i ? ",\n    {" : "\n    {", "name", kernel->name);
    print_field(", ", "symbol", kernel->symbol);
    const cudajit_kernel_usage *usage = module ? usage_of(module, kernel) : NULL;
    if (usage)
      printf(",\n     \"registers\": %" PRIu32 ", \"local_bytes\": %" PRIu32
             ", \"shared_bytes\": %" PRIu32 ", \"constant_bytes\": %" PRIu32
             ", \"max_threads\": %" PRIu32,
             usage->registers, usage->local_bytes, usage->shared_bytes, usage->constant_bytes,
             usage->max_threads);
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

static cudajit_program *open_program(const request *request, const char *target) {
  const char *ending = request->path ? strrchr(request->path, '.') : NULL;
  if (!ending || (strcmp(ending, ".ptx") != 0 && strcmp(ending, ".cubin") != 0))
    return restore_or_compile(request, target);
  contents code = read_source(request);
  cudajit_program *program;
  check(cudajit_program_import(code.bytes, code.size, &program));
  free(code.bytes);
  return program;
}

void run_inspect(char **words) {
  request request = new_request(words);
  bool json = false;
  const char *id = NULL;
  while (*words)
    if (take_flag(&words, "--json")) json = true;
    else if (!take_value(&words, "--device", &id)) take_compile_word(&words, &request);

  cudajit_device *device = NULL;
  cudajit_module *module = NULL;
  // The driver writes no log for code that it finds in its cache.
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  if (id) check(cudajit_device_open(id, &device));
  cudajit_program *program =
      open_program(&request, device ? cudajit_device_describe(device)->target : NULL);
  if (device) check(cudajit_module_load(device, program, &module));
  if (json) print_json(program, module);
  else print_text(program, module);
}
