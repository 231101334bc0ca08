// Implements `cudajit devices` and `cudajit arch`.
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The descriptions live until the command ends.
static const cudajit_device_info *describe_gpu(size_t index) {
  char id[32];
  snprintf(id, sizeof id, "cuda:%zu", index);
  cudajit_device *device;
  check(cudajit_device_open(id, &device));
  return cudajit_device_describe(device);
}

static void print_others(const char *kind, const char *units) {
  size_t count;
  cudajit_error_free(cudajit_device_count(kind, &count));
  for (size_t i = 0; i < count; i++) {
    char id[32];
    snprintf(id, sizeof id, "%s:%zu", kind, i);
    cudajit_device *device;
    cudajit_error_free(cudajit_device_open(id, &device));
    const cudajit_device_info *info = cudajit_device_describe(device);
    if (info)
      printf("%s  %s  target %s  %" PRIu32 " %s  %" PRIu64 " MiB\n", info->id, info->name,
             info->target, info->multiprocessors, units, info->memory_bytes >> 20);
    cudajit_device_release(device);
  }
}

void run_devices(char **words) {
  if (*words) unexpected(*words);
  size_t count;
  cudajit_error *no_gpu = cudajit_device_count("cuda", &count);
  for (size_t i = 0; i < count; i++) {
    const cudajit_device_info *gpu = describe_gpu(i);
    printf("%s  %s  target %s  compute capability %" PRIu32 ".%" PRIu32 "  %" PRIu32
           " multiprocessors  %" PRIu64 " MiB  CUDA driver %" PRIu32 ".%" PRIu32 "\n",
           gpu->id, gpu->name, gpu->target, gpu->compute_major, gpu->compute_minor,
           gpu->multiprocessors, gpu->memory_bytes >> 20, gpu->driver_version / 1000,
           gpu->driver_version % 1000 / 10);
  }
  print_others("cpu", "cores");
  print_others("opencl", "compute units");
  fflush(stdout);
  // Scripts use the exit status to tell whether there is a GPU.
  check(no_gpu);
}

// In `pattern`, # stands for the number. Without a separator only the first GPU is printed.
static const struct format {
  const char *name, *pattern, *separator;
} formats[] = {
    {"number", "#", NULL},
    {"sm", "sm_#", NULL},
    {"compute", "compute_#", NULL},
    {"nvcc", "--generate-code=arch=compute_#,code=sm_#", " "},
    {"cmake", "#", ";"},
};

static const struct format *find_format(const char *name) {
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
    if (strcmp(formats[i].name, name) == 0) return &formats[i];
  fail(EXIT_USAGE, "--format takes number, sm, compute, nvcc or cmake, not '%s'", name);
}

// Returns 75 for "7.5", "75" or "sm_75".
static unsigned long parse_capability(const char *text) {
  const char *digits = strncmp(text, "sm_", 3) == 0 ? text + 3 : text;
  size_t length = strspn(digits, "0123456789");
  const char *rest = digits + length;
  unsigned long number = strtoul(digits, NULL, 10);
  if (length && length < 3 && rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9' && !rest[2])
    return 10 * number + (unsigned long)(rest[1] - '0');
  if (!*rest && number >= 20 && length <= 3) return number;
  fail(EXIT_USAGE, "--min takes a compute capability like 7.5, not '%s'", text);
}

void run_arch(char **words) {
  const char *format_name = "number";
  const char *least = NULL;
  while (*words)
    if (!take_value(&words, "--format", &format_name) && !take_value(&words, "--min", &least))
      unexpected(*words);
  const struct format *format = find_format(format_name);
  unsigned long minimum = least ? parse_capability(least) : 0;

  size_t count;
  check(cudajit_device_count("cuda", &count));
  if (!format->separator) count = 1;
  unsigned *found = allocate(count, sizeof *found);
  for (size_t i = 0; i < count; i++) {
    const cudajit_device_info *gpu = describe_gpu(i);
    found[i] = 10 * gpu->compute_major + gpu->compute_minor;
    if (found[i] < minimum)
      fail(EXIT_FAULT, "%s (%s) has compute capability %u.%u, and %lu.%lu or later is needed",
           gpu->name, gpu->id, found[i] / 10, found[i] % 10, minimum / 10, minimum % 10);
  }
  for (size_t i = 0; i < count; i++) {
    size_t first = 0;
    while (found[first] != found[i]) first++;
    if (first < i) continue;
    if (i) fputs(format->separator, stdout);
    for (const char *at = format->pattern; *at; at++)
      if (*at == '#') printf("%u", found[i]);
      else putchar(*at);
  }
  putchar('\n');
  free(found);
}
