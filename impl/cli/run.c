// Implements `cudajit run`.
#include "kernel_arguments.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REPEATS = 1000000 };

static cudajit_arg prepare(cudajit_device *device, const cudajit_kernel_info *kernel, size_t index,
                           char *word, argument *made) {
  const cudajit_param_info *param = kernel->params[index];
  cudajit_arg arg = {.kind = param->kind, .size = (uint32_t)param->size};
  if (param->kind == CUDAJIT_KIND_POINTER && strstr(word, ".npy"))
    prepare_array(device, word, made), check_element(param, made);
  else if (names_array(word))
    return cudajit_arg_bytes(read_value(word, param->type, param->size).data, arg.size);
  else if (param->kind == CUDAJIT_KIND_POINTER ? strcmp(word, "null") != 0
                                               : !parse_number(word, &arg))
    fail(EXIT_USAGE, "argument %zu (%s %s) cannot be '%s'; see cudajit --help", index + 1,
         param->type, param->name, word);
  return param->kind == CUDAJIT_KIND_POINTER ? cudajit_arg_pointer(made->memory) : arg;
}

static void set_global(cudajit_device *device, cudajit_module *module, const char *setting) {
  size_t length = strcspn(setting, "=");
  if (!setting[length]) fail(EXIT_USAGE, "--global takes NAME=FILE.npy, not '%s'", setting);
  char *name = memcpy(allocate(length + 1, 1), setting, length);
  void *memory;
  size_t size;
  check(cudajit_module_global(module, name, &memory, &size));
  check(cudajit_upload(device, memory, read_value(setting + length + 1, name, size).data, size,
                       NULL));
  free(name);
}

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The output files hold the results of the first launch.
static void launch_and_time(cudajit_device *device, cudajit_kernel *kernel,
                            const cudajit_launch_desc *launch, char **words, uint32_t repeats) {
  const cudajit_kernel_info *info = cudajit_kernel_describe(kernel);
  size_t count = 0;
  while (words[count]) count++;
  if (count != info->param_count)
    fail(EXIT_USAGE, "%s takes %zu arguments after --, and got %zu", info->name, info->param_count,
         count);
  argument *made = allocate(count + 1, sizeof *made);
  cudajit_arg *args = allocate(count + 1, sizeof *args);
  for (size_t i = 0; i < count; i++) args[i] = prepare(device, info, i, words[i], &made[i]);

  double *times = allocate(repeats, sizeof *times);
  cudajit_event *start;
  cudajit_event *end;
  check(cudajit_event_create(device, &start));
  check(cudajit_event_create(device, &end));
  for (uint32_t round = 0; round < repeats; round++) {
    check(cudajit_event_record(start, NULL));
    check(cudajit_launch(kernel, launch, args, count));
    check(cudajit_event_record(end, NULL));
    check(cudajit_event_elapsed(start, end, &times[round]));
    for (size_t i = 0; !round && i < count; i++)
      if (made[i].output) write_result(device, &made[i]);
  }
  check(cudajit_device_synchronize(device));
  qsort(times, repeats, sizeof *times, compare_times);
  const cudajit_device_info *on = cudajit_device_describe(device);
  printf("%s on %s (%s): %.3f ms", info->name, on->id, on->name, times[repeats / 2]);
  printf(repeats > 1 ? ", the median of %u\n" : "\n", repeats);
  free(times);
  free(args);
  free(made);
}

void run_kernel(char **words) {
  request request = new_request(words);
  cudajit_launch_desc launch = {.struct_size = sizeof launch};
  const char *id = "any";
  const char *name = NULL;
  const char *value;
  uint32_t repeats = 1;
  uint32_t shared_bytes = 0;
  // The --global settings are stored over the words that have already been read.
  const char **globals = (const char **)words;
  size_t global_count = 0;
  while (*words && !take_flag(&words, "--")) {
    if (take_value(&words, "--grid", &value)) parse_counts("--grid", value, launch.grid, 3);
    else if (take_value(&words, "--block", &value)) parse_counts("--block", value, launch.block, 3);
    else if (take_value(&words, "--shared", &value))
      parse_counts("--shared", value, &shared_bytes, 1);
    else if (take_value(&words, "--repeat", &value)) parse_counts("--repeat", value, &repeats, 1);
    else if (take_value(&words, "--global", &value)) globals[global_count++] = value;
    else if (!take_value(&words, "--device", &id) && !take_value(&words, "--kernel", &name))
      take_compile_word(&words, &request);
  }
  if (!launch.grid[0] || !launch.block[0])
    fail(EXIT_USAGE, "run needs --grid and --block; see cudajit --help");
  if (!repeats || repeats > MOST_REPEATS)
    fail(EXIT_USAGE, "--repeat takes from 1 to %d", MOST_REPEATS);
  launch.shared_bytes = shared_bytes;
  if (name && strchr(name, '<')) request.names[request.name_count++] = name;

  cudajit_device *device;
  check(cudajit_device_open(id, &device));
  cudajit_program *program = restore_or_compile(&request, cudajit_device_describe(device)->target);
  fputs(cudajit_program_log(program), stderr);
  if (!name && cudajit_program_kernel_count(program) != 1)
    fail(EXIT_USAGE, "%s has %zu kernels; name one with --kernel", request.path,
         cudajit_program_kernel_count(program));
  cudajit_module *module;
  cudajit_kernel *kernel;
  check(cudajit_module_load_cached(device, program, command_cache(), &module));
  check(cudajit_module_kernel(module, name ? name : cudajit_program_kernel(program, 0)->symbol,
                              &kernel));
  for (size_t i = 0; i < global_count; i++) set_global(device, module, globals[i]);
  launch_and_time(device, kernel, &launch, words, repeats);
  // --check=leak reports when the module is released.
  cudajit_module_release(module);
  check(cudajit_device_synchronize(device));
}
