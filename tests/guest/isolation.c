#include "../fuzz/mutation.h"
#include "device.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char good[] = "#warning fine\n__global__ void k(float *x) { *x = expf(*x); }";

static cudajit_isolator *isolator;

static cudajit_error *isolated(const char *source, const char *const *options) {
  cudajit_program *program;
  cudajit_error *error = try_compile((cudajit_compile_desc){.source = source, .isolator = isolator},
                                     options, &program);
  cudajit_program_release(program);
  return error;
}

static const char *repeated(const char *part, size_t count) {
  char *text = allocate(count * strlen(part) + 1, 1);
  for (char *end = text; count--;) end = stpcpy(end, part);
  return text;
}

TEST(isolation_gives_what_a_plain_compile_gives) {
  OK(cudajit_isolator_create(NULL, &isolator));
  CHECK(!chdir(scratch("")));
  write_scratch("disk.h", "#pragma once\n#include \"memory.h\"\n__device__ int v = N;");
  cudajit_compile_desc desc = {.source = "#include \"disk.h\"\n#include \"./disk.h\"\n#warning "
                                         "kept\ntemplate <int> __global__ void k() { v++; }",
                               .headers = &(cudajit_header){"memory.h", "#define N 5"},
                               .header_count = 1,
                               .name_expressions = LIST("k<2>"),
                               .name_expression_count = 1};
  for (const char *const *option = LIST("-lineinfo", "--pch", "--pch", "-arch=" CPU_TARGET, "-dc");
       *option; option++) {
    cudajit_program *programs[2];
    for (int i = 0; i < 2; i++)
      desc.isolator = i ? isolator : NULL, OK(try_compile(desc, LIST(*option), &programs[i]));
    CHECK(same_programs(programs[0], programs[1]));
  }
  cudajit_error *error = isolated("\nint x = ;", NULL);
  CHECK_TEXT(cudajit_error_log(error), cudajit_error_log(refusal("\nint x = ;", NULL)));
  CHECK_EQUAL(cudajit_error_diagnostic(error, 0)->line, 2);
  FAILS(error, COMPILE, "source.cu:2:9: error: expected expression");
  cudajit_isolator_release(isolator);
}

// Each macro expands to ten uses of the one below it.
static const char *macro_bomb(const char *leaf, const char *use) {
  const char *text = format("#define M0 %s\n#define SAME(...) __VA_ARGS__\n", leaf);
  for (int level = 1; level <= 12; level++)
    text = format("%s#define M%d %s\n", text, level, repeated(format("M%d ", level - 1), 10));
  return format("%s%s", text, use);
}

TEST(isolation_turns_bombs_into_errors) {
  OK(cudajit_isolator_create(&(cudajit_isolator_desc){.milliseconds = 300}, &isolator));
  FAILS(isolated(macro_bomb("+ 1", "#if M12\n#endif"), NULL), LIMIT,
        "longer than its limit of 300 ms");
  FAILS(isolated("template <int D, long I> struct T { enum { v = T<D - 1, 2 * I>::v + T<D - 1, 2 * "
                 "I + 1>::v }; };"
                 "template <long I> struct T<0, I> { enum { v = 0 }; }; int x = T<40, 0>::v;",
                 NULL),
        LIMIT, "300 ms");
  OK(cudajit_isolator_create(&(cudajit_isolator_desc){.memory_bytes = 200 << 20}, &isolator));
  FAILS(isolated(macro_bomb("x", "SAME(M12)"), NULL), LIMIT,
        "more memory than its limit of 200 MiB");
  OK(isolated(good, NULL));
  FAILS(isolated("#include \"/dev/zero\"", NULL), COMPILE, "/dev/zero");
  OK(isolated(good, NULL));
}

static pid_t only_child_of(pid_t parent) {
  glob_t all;
  CHECK(!glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &all));
  for (size_t i = 0; i < all.gl_pathc; i++) {
    char text[512] = "";
    int file = open(all.gl_pathv[i], O_RDONLY);
    bool found = file >= 0 && read(file, text, sizeof text - 1) > 0 &&
                 strtol(strrchr(text, ')') + strlen(") S"), NULL, 10) == parent &&
                 strrchr(text, ')')[2] != 'Z';
    if (file >= 0) close(file);
    if (found) return (pid_t)strtol(text, NULL, 10);
  }
  FAIL("process %d has no child", parent);
}

// The worker is the child of its keeper, which is the child of the helper.
static int signal_the_worker(void *number, const char *name, const char **text, size_t *size) {
  (void)name, *text = "", *size = 0;
  if (*(int *)number)
    CHECK(!kill(only_child_of(only_child_of(only_child_of(getpid()))), *(int *)number));
  return *(int *)number = 0;
}

static cudajit_error *compile_until_signal(int number) {
  cudajit_compile_desc desc = {
      .source = "#include \"a.h\"", .include = signal_the_worker, .include_context = &number};
  OK(cudajit_isolator_create(NULL, &desc.isolator));
  cudajit_error *error = try_compile(desc, NULL, &(cudajit_program *){NULL});
  desc.source = good;
  OK(try_compile(desc, NULL, &(cudajit_program *){NULL}));
  cudajit_isolator_release(desc.isolator);
  while (wait(NULL) > 0) {}
  return error;
}

TEST(isolation_tells_a_crash_from_a_kill) {
  CHECK(!prctl(PR_SET_CHILD_SUBREAPER, 1)); // the helper then becomes our child
  FAILS(compile_until_signal(SIGTERM), CANCELLED, "was ended from outside (Terminated)");
  FAILS(compile_until_signal(SIGKILL), CRASHED, "was killed from outside");
  cudajit_error *error = compile_until_signal(SIGSEGV);
  CHECK(!strstr(cudajit_error_message(error), "nest"));
  FAILS(error, CRASHED, "the compiler crashed (Segmentation fault)");
}

static atomic_bool holds_the_loader, may_let_go;

// The thread that creates an isolator takes no signal meanwhile, so this one has to end a hang.
static int stay_in_the_loader(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)object, (void)size, (void)unused;
  holds_the_loader = true;
  for (int waits = 0; !may_let_go; usleep(1000))
    if (++waits > 120000) _exit(1);
  return 1;
}

static void *hold_the_loader(void *unused) {
  return dl_iterate_phdr(stay_in_the_loader, NULL), unused;
}

TEST(isolation_starts_while_a_thread_holds_the_loaders_lock) {
  char *volatile large = allocate(512, 1 << 20); // the helper frees its copy of this
  pthread_t thread;
  CHECK(large && !pthread_create(&thread, NULL, hold_the_loader, NULL));
  while (!holds_the_loader) usleep(100);
  OK(cudajit_isolator_create(NULL, &isolator));
  may_let_go = true;
  pthread_join(thread, NULL);
  OK(isolated(good, NULL));
}

static int note_standard_files(void *any_open, const char *name, const char **text, size_t *size) {
  (void)name, *text = "", *size = 0;
  for (int file = 0; file <= STDERR_FILENO; file++) *(bool *)any_open |= fcntl(file, F_GETFD) >= 0;
  return 0;
}

// The include callback runs while the compile holds its sockets and its claim in the cache.
TEST(isolation_and_the_cache_leave_closed_standard_streams_closed) {
  if (!ON_LINUX) skip("Windows does not number its handles so");
  int output = dup(STDOUT_FILENO);
  CHECK(output >= 0);
  for (int file = 0; file <= STDERR_FILENO; file++) close(file);
  bool any_open = false;
  cudajit_compile_desc desc = {.source = "#if __has_include(\"a.h\")\n#endif",
                               .include = note_standard_files,
                               .include_context = &any_open};
  cudajit_error *error = cudajit_isolator_create(NULL, &desc.isolator);
  if (!error)
    error = cudajit_cache_open(&(cudajit_cache_desc){.folder = scratch("cache")}, &desc.cache);
  if (!error) error = try_compile(desc, NULL, &(cudajit_program *){NULL});
  note_standard_files(&any_open, "", &(const char *){NULL}, &(size_t){0});
  CHECK(dup2(output, STDOUT_FILENO) >= 0);
  OK(error);
  CHECK(!any_open);
}

static void *cancel_soon(void *cancel) {
  return usleep(100000), cudajit_cancel_request(cancel), NULL;
}

TEST(isolation_can_be_cancelled_anywhere) {
  cudajit_compile_desc desc = {.source = macro_bomb("+ 1", "#if M12\n#endif")};
  OK(cudajit_isolator_create(NULL, &desc.isolator));
  OK(cudajit_cancel_create(&desc.cancel));
  pthread_t thread;
  CHECK(!pthread_create(&thread, NULL, cancel_soon, desc.cancel));
  FAILS(try_compile(desc, NULL, &(cudajit_program *){NULL}), CANCELLED, "cancelled");
  pthread_join(thread, NULL);
}

TEST(isolation_and_plain_compiles_read_only_the_allowed_folders) {
  CHECK(!mkdir(scratch("open"), 0700) && !mkdir(scratch("open-not"), 0700));
  write_scratch("open/a.h", "");
  const char *secret = write_scratch("open-not/b.h", "");
  CHECK(!symlink(secret, scratch("open/link.h")));
  const char *const *options = LIST("-I", scratch("open"), "--allow-folder", scratch("open"));
  for (int round = 0; round < 2; round++) {
    OK(isolated("#include <a.h>\n#include <cuda_fp16.h>", options));
    for (const char *const *name = LIST(secret, "../open-not/b.h", "link.h"); *name; name++) {
      OK(isolated(format("#include \"%s\"", *name), LIST("-I", scratch("open"))));
      FAILS(isolated(format("#include \"%s\"", *name), options), COMPILE, "not found");
    }
    FAILS(isolated("#include <a.h>", LIST("-I", scratch("open"), "--no-file-access")), COMPILE,
          "not found");
    FAILS(
        isolated(format("__asm__(\".incbin \\\"%s\\\"\");", secret), LIST("-arch=cpu", "-x", "c")),
        COMPILE, "incbin");
    OK(cudajit_isolator_create(NULL, &isolator));
  }
}

TEST(isolation_leaves_the_hosts_children_and_pipes_alone) {
  pid_t child = fork();
  if (!child) _exit(42);
  int ends[2];
  CHECK(!pipe(ends));
  OK(cudajit_isolator_create(NULL, &isolator));
  OK(isolated(good, NULL));
  CHECK(!close(ends[1]) && read(ends[0], &(char){0}, 1) == 0);
  int status;
  CHECK(wait(&status) == child && WEXITSTATUS(status) == 42);
  CHECK(wait(&status) < 0 && errno == ECHILD);

  // A forked child has its own workers, so releasing the isolator there ends none of the parent's.
  child = fork();
  for (int i = 0; i < 5; i++) OK(isolated(good, NULL));
  if (!child) cudajit_isolator_release(isolator), _exit(0);
  CHECK(wait(&status) == child && !status);
  OK(isolated(good, NULL));
  cudajit_isolator_release(isolator);
}

static void *compile_for_ever(void *unused) {
  for (;;)
    cudajit_error_free(
        cudajit_compile(&(cudajit_compile_desc){.source = good}, &(cudajit_program *){NULL}));
  return unused;
}

static void start_compiling(void) {
  pthread_t thread;
  for (int i = 0; i < 2; i++)
    CHECK(!pthread_create(&thread, NULL, compile_for_ever, NULL) && !pthread_detach(thread));
}

// Each process starts its threads afresh, so that some forks happen while LLVM is starting.
TEST(guest_forks_and_exits_during_compiles) {
  for (unsigned round = 0; round < 25; round++) {
    int status;
    if (fork()) {
      CHECK(wait(&status) > 0 && !status);
      continue;
    }
    start_compiling();
    usleep(round * round * 60);
    pid_t child = fork();
    if (child) OK(cudajit_isolator_create(NULL, &isolator));
    alarm(60);
    OK(isolated(good, NULL));
    CHECK(!child || (waitpid(child, &status, 0) == child && !status));
    exit(0);
  }
}

TEST(gpu_goes_on_beside_an_isolator_and_is_refused_after_a_fork) {
  cudajit_kernel *kernel =
      kernel_of(load_source("__global__ void k(int *p) { ++*p; }", NULL, NULL), "k");
  void *value = poisoned(sizeof(int));
  OK(cudajit_isolator_create(NULL, &isolator));
  OK(isolated(good, NULL));
  int status;
  if (!fork()) {
    FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(value))), DRIVER, "fork");
    FAILS(cudajit_device_open("cuda", &(cudajit_device *){NULL}), DRIVER, "fork");
    compile(good, NULL);
    _exit(0);
  }
  CHECK(wait(&status) > 0 && !status);
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(value))));
  CHECK_EQUAL(*(int *)from_device(value, sizeof(int)), 0);
}

TEST(isolation_gives_programs_or_errors_for_mutated_kernels) {
  glob_t files;
  CHECK(!glob("bench/kernels/*.cu", 0, NULL, &files) &&
        !glob("kernels/t*.cu", GLOB_APPEND, NULL, &files));
  OK(cudajit_isolator_create(
      &(cudajit_isolator_desc){.milliseconds = 10000, .memory_bytes = 1 << 30}, &isolator));
  const char *samples = getenv("CUDAJIT_TEST_SAMPLES");
  int counts[100] = {0};
  for (long round = 0; round < (samples ? strtol(samples, NULL, 10) : 300); round++) {
    const char *original = read_file(files.gl_pathv[random_bits() % files.gl_pathc], NULL);
    const char *other = read_file(files.gl_pathv[random_bits() % files.gl_pathc], NULL);
    const char *source = mutated(original, other, random_bits());
    cudajit_compile_desc desc = {sizeof desc, source, .target = round % 8 ? "sm_90" : CPU_TARGET,
                                 .isolator = isolator};
    cudajit_program *program;
    cudajit_error *error = cudajit_compile(&desc, &program);
    cudajit_code code = cudajit_error_code(error);
    CHECK(!code == !!program && (!code || code == CUDAJIT_ERROR_COMPILE ||
                                 code == CUDAJIT_ERROR_CRASHED || code == CUDAJIT_ERROR_LIMIT));
    if (samples && code &&
        (code != CUDAJIT_ERROR_COMPILE || strstr(cudajit_error_message(error), "LLVM cannot")))
      printf("// %s: %s\n%s\n", desc.target, cudajit_error_message(error), source);
    counts[code]++;
    cudajit_error_free(error);
    cudajit_program_release(program);
  }
  printf("        %d programs, %d compile errors, %d crashes, %d past a limit\n", counts[0],
         counts[CUDAJIT_ERROR_COMPILE], counts[CUDAJIT_ERROR_CRASHED], counts[CUDAJIT_ERROR_LIMIT]);
  CHECK(counts[0] && counts[CUDAJIT_ERROR_COMPILE]);
}
