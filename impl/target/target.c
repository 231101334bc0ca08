#include "target/target.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/os/processor.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

// The first PTX version for each GPU and its variants (0: no such variant), from the release
// history in the PTX ISA. Versions below 7.0 are listed as 7.0, which every supported driver reads.
static const struct gpu {
  unsigned char sm, plain, specific, family;
} gpus[] = {
    {50, 70, 0, 0},    {52, 70, 0, 0},    {53, 70, 0, 0},    {60, 70, 0, 0},    {61, 70, 0, 0},
    {62, 70, 0, 0},    {70, 70, 0, 0},    {72, 70, 0, 0},    {75, 70, 0, 0},    {80, 70, 0, 0},
    {86, 71, 0, 0},    {87, 74, 0, 0},    {88, 90, 0, 0},    {89, 78, 0, 0},    {90, 78, 80, 0},
    {100, 86, 86, 88}, {101, 86, 86, 88}, {103, 88, 88, 88}, {110, 90, 90, 90}, {120, 87, 87, 88},
    {121, 88, 88, 88},
};

static const struct version {
  unsigned ptx, first_driver;
} versions[] = {
    {70, 11000}, {71, 11010}, {72, 11020}, {73, 11030}, {74, 11040}, {75, 11050}, {76, 11060},
    {77, 11070}, {78, 11080}, {80, 12000}, {81, 12010}, {82, 12020}, {83, 12030}, {84, 12040},
    {85, 12050}, {86, 12070}, {87, 12080}, {88, 12090}, {90, 13000},
};

// PTX 9.0 renamed sm_101 to sm_110.
enum { RENAMED_SM = 101, LAST_PTX_BEFORE_RENAME = 88 };

unsigned cj_target_known_sm(size_t index) { return index < CJ_COUNT(gpus) ? gpus[index].sm : 0; }

static unsigned first_ptx(cj_target target) {
  for (const struct gpu *gpu = gpus; gpu < gpus + CJ_COUNT(gpus); gpu++)
    if (gpu->sm == target.sm)
      return !target.variant ? gpu->plain : target.variant == 'a' ? gpu->specific : gpu->family;
  return 0;
}

unsigned cj_target_first_driver(cj_target target) {
  for (size_t i = 0; i < CJ_COUNT(versions); i++)
    if (versions[i].ptx == target.ptx) return versions[i].first_driver;
  return UINT_MAX;
}

static bool skip(const char **text, const char *prefix) {
  size_t length = strlen(prefix);
  if (strncmp(*text, prefix, length) != 0) return false;
  *text += length;
  return true;
}

// Reads up to three digits. Returns 0 if there are none or the first is 0.
static unsigned read_number(const char **text) {
  unsigned number = 0;
  if (**text == '0') return 0;
  for (int i = 0; i < 3 && isdigit((unsigned char)**text); i++)
    number = 10 * number + (unsigned)(*(*text)++ - '0');
  return number;
}

static cudajit_error *unknown_target(const char *text) {
  cj_buffer known = {0};
  for (const struct gpu *gpu = gpus; gpu < gpus + CJ_COUNT(gpus); gpu++)
    cj_buffer_printf(&known, " %u%s%s", gpu->sm, gpu->specific ? "[a" : "",
                     gpu->family     ? "|f]"
                     : gpu->specific ? "]"
                                     : "");
  cudajit_error *error = cj_error(
      CUDAJIT_ERROR_TARGET,
      "unknown target '%s'; use native, opencl, cpu, cpu+v1 to cpu+v4, cpu+aarch64, or sm_N "
      "or compute_N where N is one of%s",
      text, cj_buffer_text(&known));
  cj_buffer_free(&known);
  return error;
}

// Each of these three parses the rest of a target's name, after the prefix for its kind.
static cudajit_error *parse_gpu(const char *text, const char *rest, cj_target *target) {
  target->sm = read_number(&rest);
  if (*rest == 'a' || *rest == 'f') target->variant = *rest++;
  target->ptx = first_ptx(*target);
  unsigned ptx = 0;
  bool chosen = skip(&rest, "+ptx");
  if (chosen) ptx = read_number(&rest);
  if (*rest || !target->ptx) return unknown_target(text);
  return chosen ? cj_target_set_ptx(target, ptx) : NULL;
}

static cudajit_error *parse_cpu(const char *text, const char *rest, cj_target *target) {
  enum { HIGHEST_LEVEL = 4 };
  if (!*rest) *target = cj_own_cpu();
  else if (skip(&rest, "+v")) target->level = read_number(&rest);
  else if (skip(&rest, "+aarch64")) target->architecture = CJ_AARCH64, target->level = 1;
  return *rest || !target->level || target->level > HIGHEST_LEVEL ? unknown_target(text) : NULL;
}

static cudajit_error *parse_opencl(const char *text, const char *rest, cj_target *target) {
  (void)target;
  return *rest ? unknown_target(text) : NULL;
}

static const struct {
  const char *prefix;
  cudajit_error *(*parse)(const char *text, const char *rest, cj_target *target);
  unsigned model_sm; // see cj_target_cuda_model
} kinds[CJ_TARGET_KINDS] = {
    [CJ_TARGET_GPU] = {"sm_", parse_gpu, 0},
    [CJ_TARGET_CPU] = {"cpu", parse_cpu, 80},
    [CJ_TARGET_OPENCL] = {"opencl", parse_opencl, 60},
};

cudajit_error *cj_target_parse(const char *text, cj_target *target) {
  const char *rest = text;
  for (cj_target_kind kind = 0; kind < CJ_TARGET_KINDS; kind++) {
    *target = (cj_target){.kind = kind};
    if (skip(&rest, kinds[kind].prefix) || (kind == CJ_TARGET_GPU && skip(&rest, "compute_")))
      return kinds[kind].parse(text, rest, target);
  }
  return unknown_target(text);
}

cj_target cj_target_cuda_model(cj_target target) {
  unsigned sm = kinds[target.kind].model_sm;
  return sm ? (cj_target){CJ_TARGET_GPU, .sm = sm, .ptx = versions[0].ptx} : target;
}

bool cj_target_same_processor(cj_target first, cj_target second) {
  return first.kind == second.kind && first.sm == second.sm && first.variant == second.variant &&
         first.architecture == second.architecture && first.level == second.level;
}

cudajit_error *cj_target_set_ptx(cj_target *target, unsigned ptx) {
  char gpu[CJ_TARGET_NAME_SIZE];
  cj_target_gpu_name(*target, gpu);
  unsigned first = first_ptx(*target);
  unsigned last =
      target->sm == RENAMED_SM ? LAST_PTX_BEFORE_RENAME : versions[CJ_COUNT(versions) - 1].ptx;
  target->ptx = ptx;
  target->ptx_chosen = true;
  if (ptx >= first && ptx <= last && cj_target_first_driver(*target) != UINT_MAX) return NULL;
  return cj_error(CUDAJIT_ERROR_TARGET,
                  "there is no PTX %u.%u for %s; choose a version from %u.%u to %u.%u", ptx / 10,
                  ptx % 10, gpu, first / 10, first % 10, last / 10, last % 10);
}

void cj_target_gpu_name(cj_target target, char name[CJ_TARGET_NAME_SIZE]) {
  snprintf(name, CJ_TARGET_NAME_SIZE, "sm_%u%.1s", target.sm, &target.variant);
}

void cj_target_name(cj_target target, char name[CJ_TARGET_NAME_SIZE]) {
  const char *prefix = kinds[target.kind].prefix;
  if (target.sm)
    snprintf(name, CJ_TARGET_NAME_SIZE, "%s%u%.1s+ptx%u", prefix, target.sm, &target.variant,
             target.ptx);
  else if (target.architecture == CJ_AARCH64)
    snprintf(name, CJ_TARGET_NAME_SIZE, "%s+aarch64", prefix);
  else if (target.level) snprintf(name, CJ_TARGET_NAME_SIZE, "%s+v%u", prefix, target.level);
  else snprintf(name, CJ_TARGET_NAME_SIZE, "%s", prefix);
}

cj_target cj_own_cpu(void) {
  return (cj_target){CJ_TARGET_CPU, .architecture = CJ_OWN_ARCHITECTURE,
                     .level = cj_processor_level()};
}

bool cj_cpu_runs_kernels(cj_target target) {
  return target.architecture == CJ_AARCH64 || target.level >= 3;
}

const char *cj_cpu_name(cj_target target) {
  static const char *const names[] = {NULL, "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
  return target.architecture == CJ_AARCH64 ? "generic" : names[target.level];
}

cudajit_error *cj_target_for_device(unsigned sm, unsigned driver, cj_target *target) {
  *target = (cj_target){0};
  for (size_t i = 0; i < CJ_COUNT(versions); i++)
    if (versions[i].first_driver <= driver) target->ptx = versions[i].ptx;
  for (const struct gpu *gpu = gpus; gpu < gpus + CJ_COUNT(gpus); gpu++)
    if (gpu->sm <= sm && gpu->plain <= target->ptx &&
        (gpu->sm != RENAMED_SM || target->ptx <= LAST_PTX_BEFORE_RENAME))
      target->sm = gpu->sm;
  if (target->sm) return NULL;
  return cj_error(CUDAJIT_ERROR_UNSUPPORTED,
                  "the GPU has compute capability %u.%u; cudajit needs 5.0 or later", sm / 10,
                  sm % 10);
}

bool cj_target_fits_gpu(cj_target target, unsigned sm) {
  if (target.kind != CJ_TARGET_GPU) return false;
  if (target.variant == 'a' || (target.variant && (sm == RENAMED_SM || target.sm == RENAMED_SM)))
    return sm == target.sm;
  return sm >= target.sm && (!target.variant || sm / 10 == target.sm / 10);
}
