#include "device.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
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
  for (const char *const *option = LIST("-lineinfo", "--pch", "--pch", "-arch=cpu+v3", "-dc");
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

TEST(isolation_turns_bombs_and_crashes_into_errors) {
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
  FAILS(isolated(format("#if %s1\n#endif", repeated("!", 3000000)), NULL), CRASHED,
        "Segmentation fault");
  FAILS(isolated("#include \"/dev/zero\"", NULL), COMPILE, "/dev/zero");
  OK(isolated(good, NULL));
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

static size_t token_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
  return length ? length : *text != 0;
}

static const char *some_token(const char *text) {
  const char *at = text + random_bits() % strlen(text);
  while (at > text && token_length(at - 1) > 1) at--;
  return at;
}

// Replaces a number or a type with another. The result mostly still compiles, and so reaches the
// code generator.
static const char *with_like_token(const char *text) {
  static const char *const numbers[] = {"0", "1", "-1", "33", "2147483647", "4294967296"};
  static const char *const types[] = {"float",       "int",        "double",      "unsigned",
                                      "bool",        "char",       "__int128",    "_Float16",
                                      "long double", "_BitInt(7)", "volatile int"};
  for (int tries = 0; tries < 1000; tries++) {
    const char *at = some_token(text);
    size_t length = token_length(at);
    bool is_type = false;
    for (size_t i = 0; i < 4; i++)
      is_type |= strlen(types[i]) == length && !strncmp(at, types[i], length);
    if (is_type || isdigit((unsigned char)*at))
      return format("%.*s%s%s", (int)(at - text), text,
                    is_type ? types[random_bits() % COUNT(types)]
                            : numbers[random_bits() % COUNT(numbers)],
                    at + length);
  }
  return text;
}

// Drops tokens, or replaces them with a troublesome word, another token of the same source, or a
// piece of another kernel.
static const char *mutated(const char *text, const char *other) {
  static const char *const words[] = {"0",
                                      "-1",
                                      "4000000000",
                                      "1e999",
                                      "auto",
                                      "void",
                                      "__int128",
                                      "long double",
                                      "_Float16",
                                      "volatile",
                                      "static",
                                      "extern",
                                      "__shared__",
                                      "__constant__",
                                      "__global__",
                                      "template <class T>",
                                      "&",
                                      "*",
                                      "[]",
                                      "[0]",
                                      "...",
                                      "new int",
                                      "asm(\"%0\")",
                                      "throw",
                                      "goto",
                                      "this",
                                      "sizeof",
                                      "_Complex",
                                      "thread_local",
                                      "constexpr"};
  if (random_bits() % 2) return with_like_token(with_like_token(text));
  for (uint64_t changes = 1 + random_bits() % 2; changes--;) {
    const char *at = some_token(text);
    uint64_t kind = random_bits() % 5;
    const char *with =
        kind < 2 ? words[random_bits() % COUNT(words)] : some_token(kind == 2 ? other : text);
    size_t length = kind < 2    ? strlen(with)
                    : kind == 2 ? random_bits() % 40
                                : token_length(with) * (kind == 3);
    text = format("%.*s %.*s %s", (int)(at - text), text, (int)length, with,
                  at + (kind ? token_length(at) : 0));
  }
  return text;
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
    const char *source = mutated(read_file(files.gl_pathv[random_bits() % files.gl_pathc], NULL),
                                 read_file(files.gl_pathv[random_bits() % files.gl_pathc], NULL));
    cudajit_compile_desc desc = {sizeof desc, source, .target = round % 8 ? "sm_90" : "cpu+v3",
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
