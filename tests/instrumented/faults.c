// Fails each allocation of our C code, and each call of the driver, in turn.
#include "device.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

// NOLINTBEGIN(misc-use-internal-linkage): the library's sources are compiled to call these
static atomic_long countdown, live;

static void *counted(void *memory) { return live += memory != NULL, memory; }
static bool fails(void) { return --countdown == 0; }

void *faulty_malloc(size_t size) { return fails() ? NULL : counted(malloc(size)); }
void *faulty_calloc(size_t count, size_t size) {
  return fails() ? NULL : counted(calloc(count, size));
}
void *faulty_aligned_alloc(size_t alignment, size_t size) {
  return fails() ? NULL : counted(aligned_alloc(alignment, size));
}
void *faulty_realloc(void *memory, size_t size) {
  return !memory ? faulty_malloc(size) : fails() ? NULL : realloc(memory, size);
}
int faulty_posix_memalign(void **memory, size_t alignment, size_t size) {
  return fails() ? ENOMEM : (live++, posix_memalign(memory, alignment, size));
}
void faulty_free(void *memory) { live -= memory != NULL, free(memory); }
// NOLINTEND(misc-use-internal-linkage)

// A story is a sequence of calls. It goes on until a call fails, and then releases all that it has.
static cudajit_error *failure;
#define STEP(call) (void)(failure || (failure = (call)))

static void compile_link_and_specialize(void) {
  cudajit_program *part = NULL, *linked = NULL, *bound = NULL, *restored = NULL;
  cudajit_compile_desc desc = {sizeof desc,
                               "#include \"disk.h\"\n#warning w\ntemplate <int> __global__ void "
                               "k(int *p, int n) { *p = n + N; }",
                               .name = scratch("k.cu"),
                               .options = LIST("-dc", "--keep-ir", "-DUNUSED"),
                               .option_count = 3,
                               .headers = &(cudajit_header){"memory.h", "#define N 4000"},
                               .header_count = 1,
                               .name_expressions = LIST("k<1>"),
                               .name_expression_count = 1};
  write_scratch("disk.h", "#include <memory.h>");
  STEP(cudajit_compile(&desc, &part));
  STEP(cudajit_link(&part, 1, &linked));
  STEP(cudajit_specialize(
      linked, &(cudajit_specialize_desc){0, "k<1>", &(cudajit_binding){1, cudajit_arg_i32(321)}, 1},
      &bound));
  size_t size;
  const void *bytes = cudajit_program_save(bound, &size);
  STEP(cudajit_program_restore(bytes, size, &restored));
  if (!failure) {
    CHECK_CONTAINS(cudajit_program_ptx(restored, NULL), "4321");
    CHECK(cudajit_program_dependency_count(part) == 1 &&
          cudajit_program_diagnostic_count(part) == 1);
  }
  for (cudajit_program **each = (cudajit_program *[]){part, linked, bound, restored, NULL}; *each;
       each++)
    cudajit_program_release(*each);
}

// The shelf keeps what these compiles make, so we count only their failures, and ASan their leaks.
static void reuse_a_top(void) {
  static int round;
  long before = live;
  cudajit_compile_desc desc = {
      sizeof desc,
      "#define SPARE 1\n#include <a.h>\n__device__ int v = N + SPARE;",
      .options = LIST("--pch"),
      .option_count = 1,
      .headers = &(cudajit_header){"a.h", format("#define N %d", 70000 + 2 * ++round)},
      .header_count = 1};
  cudajit_program *program = NULL;
  STEP(cudajit_compile(&desc, &program));
  if (program) CHECK_CONTAINS(cudajit_program_ptx(program, NULL), format("%d", 70001 + 2 * round));
  cudajit_program_release(program);
  live = before;
}

static void use_cache_and_isolator(void) {
  static int round;
  cudajit_compile_desc desc = {sizeof desc, "#include \"disk.h\"\n__device__ int v = N;",
                               .name = scratch("k.cu")};
  write_scratch("disk.h", format("#define N %d", 70000 + ++round));
  STEP(cudajit_cache_open(&(cudajit_cache_desc){.folder = scratch("cache")}, &desc.cache));
  // The isolator's helper process inherits the countdown, so we clear it first to keep the helper's
  // allocations from failing.
  static cudajit_isolator *isolator;
  long left = atomic_exchange(&countdown, 0), before = live;
  if (!isolator) OK(cudajit_isolator_create(NULL, &isolator));
  desc.isolator = isolator, live = before, countdown = left;
  for (int i = 0; i < 2; i++) {
    cudajit_program *program = NULL;
    STEP(cudajit_compile(&desc, &program));
    if (program) CHECK_CONTAINS(cudajit_program_ptx(program, NULL), format("%d", 70000 + round));
    cudajit_program_release(program);
  }
  STEP(cudajit_cache_trim(desc.cache, UINT64_MAX, NULL, NULL));
  cudajit_cache_release(desc.cache);
}

static cudajit_program *ready;

static void launch(void) {
  cudajit_module *module = NULL;
  cudajit_kernel *kernel = NULL;
  cudajit_stream *stream = NULL;
  cudajit_event *event = NULL;
  cudajit_image *image = NULL;
  cudajit_program *assembled = NULL;
  cudajit_graph *graph = NULL;
  void *memory = NULL, *global;
  uint64_t texture = 0;
  int value = 20;
  device = NULL;
  STEP(cudajit_device_open(on_cpu ? "cpu" : "cuda", &device));
  STEP(cudajit_program_assemble(ready, device, &assembled));
  STEP(cudajit_module_load(device, ready, &module));
  STEP(cudajit_module_kernel(module, "k", &kernel));
  STEP(cudajit_module_global(module, "g", &global, NULL));
  STEP(cudajit_stream_create(device, &stream));
  STEP(cudajit_event_create(device, &event));
  STEP(cudajit_image_create(device, &(cudajit_image_desc){.width = 1, .format = CUDAJIT_FORMAT_I32},
                            &image));
  STEP(cudajit_image_upload(image, &value, stream));
  STEP(cudajit_image_texture(image, NULL, &texture));
  STEP(cudajit_alloc(device, sizeof value, &memory));
  STEP(cudajit_capture_begin(stream));
  STEP(cudajit_upload(device, memory, &value, sizeof value, stream));
  STEP(cudajit_launch(kernel,
                      SHAPE(.grid = {2}, .block = {1}, .shared_bytes = 60000, .stream = stream),
                      ARGS(POINTER(memory), cudajit_arg_u64(texture))));
  STEP(cudajit_event_record(event, stream));
  STEP(cudajit_capture_end(stream, &graph));
  STEP(cudajit_graph_launch(graph, stream));
  STEP(cudajit_event_record(event, stream));
  STEP(cudajit_event_synchronize(event));
  STEP(cudajit_download(device, &value, memory, sizeof value, NULL));
  if (!failure && on_cpu) CHECK_EQUAL(value, 60);
  cudajit_error_free(cudajit_free(device, memory));
  cudajit_device_release(device);
  cudajit_graph_release(graph);
  cudajit_program_release(assembled);
  cudajit_module_release(module);
  cudajit_stream_release(stream);
  cudajit_event_release(event);
  cudajit_image_release(image);
}

static void prepare_launch(void) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  ready = compile("__device__ int g; __global__ void k(int *p, cudaTextureObject_t t) { "
                  "atomicAdd(p, tex1D<int>(t, 0)); }",
                  LIST(on_cpu ? "-arch=cpu" : "-arch=sm_75"));
}

static void load_plain_code(void) {
  cudajit_library *library = NULL;
  cudajit_function function;
  STEP(cudajit_library_load(ready, NULL, 0, &library));
  STEP(cudajit_library_function(library, "f", &function));
  if (!failure) CHECK_EQUAL(((int (*)(void))function)(), 7);
  cudajit_library_release(library);
}

// A candidate that runs out of memory is skipped like any other, so this has only one.
static void tune(void) {
  cudajit_tuning *tuning = NULL;
  void *memory = NULL;
  STEP(cudajit_device_open("cpu", &device));
  STEP(cudajit_alloc(device, sizeof(int), &memory));
  STEP(cudajit_fill(device, memory, 0, sizeof(int), NULL));
  const cudajit_compile_desc source = {sizeof source, "__global__ void k(int *p) { *p = A; }"};
  const cudajit_tune_output output = {memory, sizeof(int), .format = CUDAJIT_FORMAT_I32};
  const cudajit_tune_desc desc = {sizeof desc,
                                  &source,
                                  "k",
                                  LIST("A=1,2,3"),
                                  1,
                                  .size = {1},
                                  .block = "1",
                                  .args = ARGS(POINTER(memory)),
                                  &output,
                                  1,
                                  .max_trials = 1};
  STEP(cudajit_tune(device, &desc, &tuning));
  if (!failure) CHECK_TEXT(tuning->best->settings, "A=1");
  cudajit_tuning_release(tuning);
  cudajit_error_free(cudajit_free(device, memory));
  cudajit_device_release(device);
}

static void fail_allocations(void (*story)(void)) {
  long refused = 0;
  for (long turn = 1; turn == 1 || countdown <= 0; turn++) {
    long before = live;
    failure = NULL, countdown = turn;
    story();
    long left = atomic_exchange(&countdown, 0);
    refused += failure != NULL;
    if (failure) FAILS(failure, OUT_OF_MEMORY, "");
    if (live != before) FAIL("%ld blocks leak when allocation %ld fails", live - before, turn);
    countdown = left;
  }
  CHECK(refused >= 2 && !failure);
}

TEST(faults_of_memory_in_compiles) { fail_allocations(compile_link_and_specialize); }
TEST(faults_of_memory_in_precompiling) { fail_allocations(reuse_a_top); }
TEST(faults_of_memory_in_the_cache_and_isolator) { fail_allocations(use_cache_and_isolator); }
TEST(faults_of_memory_in_a_tuning) { fail_allocations(tune); }
TEST(faults_of_memory_on_a_gpu) { prepare_launch(), fail_allocations(launch); }
TEST(faults_of_memory_on_the_cpu) { on_cpu = true, prepare_launch(), fail_allocations(launch); }
TEST(faults_of_memory_in_plain_code) {
  ready = compile("int f(void) { return 7; }", LIST("-arch=cpu", "-x", "c", "-lineinfo"));
  fail_allocations(load_plain_code);
}

TEST(faults_of_the_driver) {
  prepare_launch();
  void *mock = dlopen(MOCK_DRIVER, RTLD_NOW);
  long *calls_left = dlsym(mock, "mock_calls_until_failure");
  const long *handles = dlsym(mock, "mock_live_handles");
  long refused = 0;
  for (long turn = 1; turn == 1 || *calls_left <= 0; turn++) {
    long before = live;
    long handles_before = *handles;
    failure = NULL, *calls_left = turn;
    launch();
    refused += failure != NULL;
    // Only a release can fail without returning an error, and only then may a handle leak.
    if (failure) CHECK_EQUAL(*handles, handles_before);
    if (failure) FAILS(failure, DRIVER, "999");
    CHECK_EQUAL(live, before);
  }
  CHECK(refused >= 50 && !failure);
}
