// Compiles a CUDA source: once for each device, and once for the host. These run at the same time.
#include "base/os/platform.h"
#include "cc/host_side.h"
#include "cli/cc/cc.h"
#include "runtime/bundle.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
  cudajit_compile_desc desc;
  pthread_t thread;
  cudajit_program *program;
  cudajit_error *error;
} device_side;

typedef struct {
  const settings *all;
  device_side sides[CJ_BUNDLE_MOST_ENTRIES];
  size_t count;
  contents bundle; // made when the host's side needs it
} compilation;

static const char *resolve_target(const char *target) {
  if (strcmp(target, "native") != 0) return target;
  cudajit_device *device;
  cudajit_error *error = cudajit_device_open("cuda", &device);
  if (!error) return cudajit_device_describe(device)->target;
  fprintf(stderr, "cudajit: warning: -arch=native finds no GPU, so the code is for sm_75\n");
  cudajit_error_free(error);
  return "sm_75";
}

static int by_number(const void *first, const void *second) {
  return *(const int *)first - *(const int *)second;
}

// Libraries choose their code by this list, so it must name every device that may run the program.
static void add_architectures(const settings *all, const words *gpus, words *options) {
  enum { CPU_ARCHITECTURE = 80 };
  int numbers[CJ_BUNDLE_MOST_ENTRIES];
  size_t count = 0;
  for (; count < gpus->count; count++)
    numbers[count] = (int)strtol(gpus->items[count] + strlen("sm_"), NULL, 10);
  if (!all->no_cpu) numbers[count++] = CPU_ARCHITECTURE;
  qsort(numbers, count, sizeof *numbers, by_number);
  const char *list = "";
  for (size_t i = 0; i < count; i++)
    if (!i || numbers[i] != numbers[i - 1])
      list = text_of("%s%s%d0", list, i ? "," : "", numbers[i]);
  add(options, "-U__CUDA_ARCH_LIST__");
  add(options, "-D__CUDA_ARCH_LIST__=%s", list);
}

// Returns the descriptor that all sides share, and lists the GPUs.
static cudajit_compile_desc describe(const settings *all, const char *path, contents source,
                                     words *gpus) {
  if (all->targets.count >= CJ_BUNDLE_MOST_ENTRIES) fail(EXIT_USAGE, "there are too many GPUs");
  for (size_t i = 0; !all->checked && i < all->targets.count; i++)
    add(gpus, "%s", resolve_target(all->targets.items[i]));
  words options = {0};
  add(&options, "--host-code=true");
  add(&options, "--language=cuda");
  if (all->standard) {
    const char *number = all->standard + strcspn(all->standard, "0123456789");
    add(&options, "--std=c++%s",
        is_one_of(number, "0x 98 03") ? "11"
        : strcmp(number, "1y") == 0   ? "14"
        : strcmp(number, "1z") == 0   ? "17"
        : strcmp(number, "2a") == 0   ? "20"
                                      : number);
  }
  if (all->relocatable) add(&options, "-rdc=true");
  add_architectures(all, gpus, &options);
  if (all->openmp) {
    // Only the host's side has OpenMP, but all must see the same declarations.
    add(&options, "-U_OPENMP");
    add(&options, "-D_OPENMP=202011");
  }
  add_all(&options, &all->options);
  return (cudajit_compile_desc){.struct_size = sizeof(cudajit_compile_desc),
                                .source = source.bytes,
                                .source_size = source.size,
                                .name = path,
                                .options = options.items,
                                .option_count = options.count,
                                .headers = intrinsics_headers,
                                .header_count = intrinsics_header_count};
}

static void *compile_for_device(void *context) {
  device_side *side = context;
  side->error = cudajit_compile(&side->desc, &side->program);
  return NULL;
}

static void start(compilation *work, cudajit_compile_desc desc, const char *target,
                  const words *more) {
  words options = {0};
  add_all(&options, &(words){(const char **)desc.options, desc.option_count});
  add_all(&options, more);
  device_side *side = &work->sides[work->count++];
  side->desc = desc;
  side->desc.target = target;
  side->desc.options = options.items;
  side->desc.option_count = options.count;
  if (pthread_create(&side->thread, NULL, compile_for_device, side))
    fail(EXIT_FAULT, "cannot start a thread");
}

// The program still builds if only its code for the CPU fails, unless it is to be checked.
static bool is_optional(const compilation *work, const device_side *side) {
  return starts_with(side->desc.target, "cpu") && !work->all->checked;
}

static void finish_devices(compilation *work) {
  if (work->bundle.bytes) return;
  device_code codes[CJ_BUNDLE_MOST_ENTRIES];
  for (size_t i = 0; i < work->count; i++) {
    pthread_join(work->sides[i].thread, NULL);
    codes[i] = (device_code){work->sides[i].program, cudajit_error_message(work->sides[i].error)};
  }
  work->bundle = make_bundle(codes, work->count,
                             (work->all->relocatable ? CJ_BUNDLE_PART : 0U) |
                                 (work->all->checked ? CJ_BUNDLE_CHECKED : 0U));
}

static int supply_bundle(void *context, const char *name, const char **text, size_t *size) {
  if (strcmp(name, CUDAJIT_BUNDLE_NAME) != 0) return 0;
  compilation *work = context;
  finish_devices(work);
  *text = work->bundle.bytes;
  *size = work->bundle.size;
  return 1;
}

static void write_rule(const settings *all, const char *path, const char *target,
                       const char *depfile, const char **headers) {
  size_t count = 0;
  for (const char **each = headers; *each; each++)
    if (!all->users_headers_only || !starts_with(*each, "/usr/")) headers[count++] = *each;
  headers[count] = NULL;
  write_depfile(&(request){.path = path,
                           .output = all->rule_target ? all->rule_target : target,
                           .depfile = depfile,
                           .wants_depfile = true},
                headers);
}

// Returns the result of the host's side, which has its log and its dependencies.
static cudajit_program *compile_for_host(compilation *work, cudajit_compile_desc desc,
                                         const char *output) {
  const settings *all = work->all;
  words flags = {0};
  if (all->openmp) add(&flags, "-fopenmp");
  if (!all->for_shared_library) add(&flags, "-pic-is-pie");
  add(&flags, "-Wno-unknown-warning-option");
  add_all(&flags, &all->host_side);
  desc.include = supply_bundle;
  desc.include_context = work;
  cudajit_program *result;
  const void *object = NULL;
  size_t size = 0;
  cudajit_error *error =
      cudajit_private_compile_host_side(&desc, flags.items, flags.count, &result, &object, &size);
  finish_devices(work);
  check(error);
  for (size_t i = 0; i < work->count; i++)
    if (!is_optional(work, &work->sides[i])) check(work->sides[i].error);
  // Each side would give the same warnings.
  fputs(cudajit_program_log(result), stderr);
  write_file(output, object, size);
  return result;
}

void compile_cuda(const settings *all, const char *path, const char *output) {
  compilation work = {.all = all};
  words gpus = {0};
  cudajit_compile_desc desc = describe(all, path, read_file(path), &gpus);
  for (size_t i = 0; i < gpus.count; i++) start(&work, desc, gpus.items[i], &(words){0});
  if (!all->no_cpu) start(&work, desc, CJ_KERNEL_TARGET, &all->cpu_only);
  cudajit_program *both[] = {compile_for_host(&work, desc, output), work.sides[0].program};
  if (all->wants_depfile && all->goal == COMPILE)
    write_rule(all, path, output,
               all->depfile
                   ? all->depfile
                   : text_of("%.*s.d", (int)(strlen(output) - strlen(ending_of(output))), output),
               dependencies(both, 2));
  cudajit_program_release(both[0]);
  for (size_t i = 0; i < work.count; i++) cudajit_program_release(work.sides[i].program);
  free(work.bundle.bytes);
}

// Clang registers the code of a source without kernels only if it is relocatable.
void wrap_bundle(contents bundle, const char *output) {
  const settings plain = {.relocatable = true};
  compilation work = {.all = &plain, .bundle = bundle};
  words gpus = {0};
  compile_for_host(&work, describe(&plain, "linked.cu", (contents){"\n", 1}, &gpus), output);
}

static cudajit_program *compile_for_first_gpu(const settings *all, const char *path) {
  words gpus = {0};
  cudajit_compile_desc desc = describe(all, path, read_file(path), &gpus);
  desc.target = gpus.count ? gpus.items[0] : NULL;
  cudajit_program *program;
  check(cudajit_compile(&desc, &program));
  fputs(cudajit_program_log(program), stderr);
  return program;
}

void compile_to_ptx(const settings *all, const char *path, const char *output) {
  size_t size;
  const char *ptx = cudajit_program_ptx(compile_for_first_gpu(all, path), &size);
  write_file(output, ptx, size);
}

void list_dependencies(const settings *all, const char *path, const char *target) {
  cudajit_program *program = compile_for_first_gpu(all, path);
  write_rule(all, path, target,
             all->depfile  ? all->depfile
             : all->output ? all->output
                           : "-",
             dependencies(&program, 1));
}
