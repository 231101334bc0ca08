// Runs the kernels of cases/check/, which case.h there describes. If CUDAJIT_TEST_REPORTS names a
// file, the first line of each kernel's report is added to it, for tests/peer/sanitizer.py.
#include "device.h"

enum { INTS = 128, BYTES = INTS * sizeof(int) };

// Returns the report, or "" if there is none.
static const char *run_case(cudajit_program *program, const char *name) {
  cudajit_module *module;
  OK(cudajit_module_load(device, program, &module));
  int values[INTS];
  for (int i = 0; i < INTS; i++) values[i] = i;
  void *in = to_device(values, BYTES);
  void *out = to_device(allocate(BYTES, 1), BYTES);
  void *fresh;
  OK(cudajit_alloc(device, BYTES, &fresh));
  void *gone = poisoned(BYTES);
  OK(cudajit_free(device, gone));
  cudajit_image *image;
  uint64_t texture;
  OK(cudajit_image_create(
      device, &(cudajit_image_desc){.width = INTS, .memory = in, .format = CUDAJIT_FORMAT_I32},
      &image));
  OK(cudajit_image_texture(image, NULL, &texture));
  OK(cudajit_launch(kernel_of(module, format("k_%s", name)),
                    SHAPE(.grid = {2}, .block = {64}, .shared_bytes = 256),
                    ARGS(POINTER(in), POINTER(out), POINTER(fresh), POINTER(gone),
                         cudajit_arg_i32(INTS), cudajit_arg_i32(0), cudajit_arg_u64(texture))));
  cudajit_module_release(module);
  cudajit_error *error = cudajit_device_synchronize(device);
  if (error) CHECK_EQUAL(cudajit_error_code(error), CUDAJIT_ERROR_KERNEL_FAULT);
  return cudajit_error_message(error);
}

static void keep_report(const char *option, const char *name, const char *report) {
  const char *path = getenv("CUDAJIT_TEST_REPORTS");
  FILE *file = path ? fopen(path, "a") : NULL;
  if (!file) return;
  fprintf(file, "%s\t%s\t%.*s\n", option, name, (int)strcspn(report, "\n"), report);
  fclose(file);
}

static void run_file(const char *kind, const char *option, size_t least) {
  on_cpu = true, need_device();
  const char *path = format("cases/check/%s.cu", kind);
  const char *source = read_file(path, NULL);
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source, .name = path, .target = "cpu"},
                 LIST(option, "-w"), &program));
  size_t count = 0;
  const char *wrong = "";
  for (const char *line = source; (line = strchr(line, '\n')); line++) {
    char name[64];
    char part[64];
    bool is_bug = sscanf(line + 1, "BUG(%63[^,], \"%63[^\"]", name, part) == 2;
    if (!is_bug && sscanf(line + 1, "GOOD(%63[^)]", name) != 1) continue;
    const char *report = run_case(program, name);
    keep_report(option, name, report);
    if (is_bug ? !strstr(report, part) : *report != 0)
      wrong = format("%s\n%s: %s", wrong, name, *report ? report : "no report");
    count++;
  }
  if (*wrong) FAIL("%s", wrong);
  CHECK(count == cudajit_program_kernel_count(program) && count >= least);
}

TEST(cpu_check_planted_memory_faults) { run_file("memory", "--check=memory", 40); }
TEST(cpu_check_planted_races) { run_file("race", "--check", 19); }
TEST(cpu_check_planted_global_races) { run_file("global-race", "--check=global-race", 8); }
TEST(cpu_check_planted_uninitialised_reads) { run_file("init", "--check=init", 12); }
TEST(cpu_check_planted_skipped_meetings) { run_file("sync", "--check=sync", 12); }
TEST(cpu_check_planted_leaks) { run_file("leak", "--check=leak", 3); }
TEST(cpu_check_planted_nothing) { run_file("correct", "--check=all", 60); }
// Most accesses take another, shorter way when only their bounds are checked.
TEST(cpu_check_planted_nothing_in_memory) { run_file("correct", "--check=memory", 60); }
