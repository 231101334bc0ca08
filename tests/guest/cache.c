#include "device.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static cudajit_cache *cache;

static void open_cache(cudajit_cache_desc desc) {
  if (!desc.get) desc.folder = scratch("a/cäche dir");
  OK(cudajit_cache_open(&desc, &cache));
}

static cudajit_cache_stats stats(void) {
  cudajit_cache_stats now = {.struct_size = sizeof now};
  OK(cudajit_cache_statistics(cache, &now));
  return now;
}

// Returns whether it was a hit, after checking that the program is the one that a compile gives.
static bool hits_with(cudajit_compile_desc desc, const char *const *options) {
  cudajit_program *programs[2];
  OK(try_compile(desc, options, &programs[0]));
  uint64_t before = stats().hits;
  desc.cache = cache;
  OK(try_compile(desc, options, &programs[1]));
  CHECK(same_programs(programs[0], programs[1]));
  return stats().hits > before;
}

static const char *storing(int value) {
  return format("__global__ void k(int *p) { *p = %d; }", value);
}
static bool hits(int value) {
  return hits_with((cudajit_compile_desc){.source = storing(value)}, NULL);
}

static const char *only_entry(void) {
  glob_t found;
  CHECK(!glob(format("%s/[0-9a-f]*", cudajit_cache_folder(cache)), 0, NULL, &found) &&
        found.gl_pathc == 1);
  return found.gl_pathv[0];
}

TEST(cache_key_covers_what_changes_the_result) {
  open_cache((cudajit_cache_desc){0});
  const char *source = "#warning kept\n#if __has_include(<m.h>)\n#include <m.h>\n#endif\ntemplate "
                       "<int> __global__ void k() {}";
  const cudajit_header headers[] = {{"m.h", "__device__ int a;"}, {"m.h", "__device__ int b;"}};
  const struct {
    cudajit_compile_desc desc;
    const char *const *options;
  } all[] = {{{.source = source}},
             {{.source = source + 14}},
             {{.source = source, .name = "other.cu"}},
             {{.source = source, .target = "sm_80"}},
             {{.source = source, .target = "sm_80+ptx87"}},
             {{.source = source, .target = CPU_TARGET}},
             {{.source = source}, LIST("-DA", "-DB")},
             {{.source = source}, LIST("-DA=-DB")},
             {{.source = source, .name_expressions = LIST("k<1>"), .name_expression_count = 1}},
             {{.source = source, .headers = headers, .header_count = 1}},
             {{.source = source, .headers = headers + 1, .header_count = 1}}};
  for (int round = 0; round < 2; round++)
    for (size_t i = 0; i < COUNT(all); i++)
      CHECK_EQUAL(hits_with(all[i].desc, all[i].options), round);
  CHECK(!hits_with(all[0].desc, LIST("--no-cache")) && !hits_with(all[0].desc, LIST("--no-cache")));
}

static int supply(void *text, const char *name, const char **found, size_t *size) {
  *found = *(const char **)text, *size = 0;
  return strcmp(name, "h.h") == 0 && *found;
}

static void check_headers(cudajit_isolator *isolator, const char *option) {
  open_cache((cudajit_cache_desc){0});
  const char *supplied = NULL;
  cudajit_compile_desc desc = {.source = "#include <h.h>\n__device__ int v = V;",
                               .include = supply,
                               .include_context = (void *)&supplied,
                               .isolator = isolator};
  CHECK(!mkdir(scratch("first"), 0700) && !mkdir(scratch("second"), 0700));
  const char *const *options = LIST("-I", scratch("first"), "-I", scratch("second"), option);
#define MISSES_ONCE() CHECK(!hits_with(desc, options) && hits_with(desc, options))
  write_scratch("second/h.h", "#define V 1");
  MISSES_ONCE();
  write_scratch("second/h.h", "#define V 2");
  MISSES_ONCE();
  write_scratch("first/h.h", "#define V 3");
  MISSES_ONCE();
  supplied = "#define V 4";
  MISSES_ONCE();
  CHECK_EQUAL(stats().outdated, 3);

  supplied = "#define V __TIME__[7]";
  desc.cache = cache;
  for (int i = 0; i < 2; i++) OK(try_compile(desc, options, &(cudajit_program *){NULL}));
  CHECK_EQUAL(stats().hits, 4);
}

TEST(cache_sees_headers_change_and_be_shadowed) { check_headers(NULL, "-w"); }
TEST(cache_sees_headers_that_were_precompiled) { check_headers(NULL, "--pch"); }
TEST(cache_sees_headers_under_an_isolator) {
  cudajit_isolator *isolator;
  OK(cudajit_isolator_create(NULL, &isolator));
  check_headers(isolator, "--pch");
}

TEST(cache_takes_damage_for_a_miss) {
  open_cache((cudajit_cache_desc){0});
  hits(1);
  const char *path = only_entry();
  size_t size;
  char *bytes = read_file(path, &size);
  uint64_t tries = 0;
  for (size_t at = 0; at < size; at += 37, tries += 2) {
    CHECK(!truncate(path, (off_t)at));
    CHECK(!hits(1));
    int file = open(path, O_WRONLY);
    CHECK(pwrite(file, &(char){(char)(bytes[at] ^ 1)}, 1, (off_t)at) == 1 && !close(file) &&
          !hits(1));
  }
  CHECK(!rename(path, scratch("kept")) && !hits(2));
  CHECK(!rename(scratch("kept"), only_entry()) && !hits(2));
  CHECK_EQUAL(stats().damaged, tries + 1);
  path = only_entry();
  CHECK(!unlink(path) && !mkfifo(path, 0600) && !hits(2) && hits(2));
  CHECK(!chmod(path, 0666) && !hits(2) && hits(2));
  CHECK_EQUAL(stats().unavailable, 2);
}

TEST(cache_that_cannot_be_written_is_a_miss) {
  open_cache((cudajit_cache_desc){0});
  hits(1);
  struct rlimit limit;
  cudajit_program *program;
  CHECK(!getrlimit(RLIMIT_FSIZE, &limit) &&
        !setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, limit.rlim_max}));
  OK(cudajit_compile(
      &(cudajit_compile_desc){sizeof(cudajit_compile_desc), storing(2), .cache = cache}, &program));
  CHECK(!setrlimit(RLIMIT_FSIZE, &limit) && stats().failed_stores == 1 &&
        stats().last_errno == EFBIG);
  only_entry();

  OK(cudajit_cache_open(&(cudajit_cache_desc){.folder = "/proc/self/cannot/be"}, &cache));
  CHECK(!hits(1) && stats().failed_stores == 1);
  for (const char *const *name = LIST("HOME", "XDG_CACHE_HOME", "CUDAJIT_CACHE_DIR"); *name; name++)
    unsetenv(*name);
  OK(cudajit_cache_open(NULL, &cache));
  CHECK(!hits(1) && !hits(1) && stats().unavailable == 2);
}

TEST(cache_on_a_full_or_read_only_disk_is_a_miss) {
  CHECK(!mkdir(scratch("a"), 0700));
  if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
      mount("none", scratch("a"), "tmpfs", 0, "size=16k,mode=700"))
    skip("it needs the right to mount");
  open_cache((cudajit_cache_desc){0});
  for (int value = 0; value < 6; value++) hits(value);
  CHECK(stats().failed_stores && stats().last_errno == ENOSPC);
  CHECK(!mount(NULL, scratch("a"), NULL, MS_REMOUNT | MS_RDONLY, NULL) && hits(0) && !hits(9) &&
        stats().last_errno == EROFS);
}

TEST(cache_is_private_unless_shared) {
  if (!ON_LINUX) skip("Windows has no modes; see windows/loader.c");
  open_cache((cudajit_cache_desc){0});
  hits(1);
  struct stat status;
  CHECK(!stat(only_entry(), &status) && (status.st_mode & 0777) == 0600);
  const char *folder = cudajit_cache_folder(cache);
  CHECK(!stat(folder, &status) && (status.st_mode & 0777) == 0700);
  CHECK(!chmod(folder, 0770) && !hits(1) && stats().last_errno == EPERM);
  FAILS(cudajit_cache_open(&(cudajit_cache_desc){.folder = folder}, &cache), CACHE,
        "other users can write");
  open_cache((cudajit_cache_desc){.flags = CUDAJIT_CACHE_SHARED});
  CHECK(hits(1));
}

TEST(cache_follows_the_environment_until_told_not_to) {
  setenv("CUDAJIT_CACHE_DIR", scratch("chosen"), 1);
  OK(cudajit_cache_open(NULL, &cache));
  CHECK(!hits(1) && !access(scratch("chosen/usage"), F_OK));
  if (ON_LINUX) CHECK_TEXT(cudajit_cache_folder(cache), scratch("chosen"));
  setenv("CUDAJIT_CACHE", "0", 1);
  open_cache((cudajit_cache_desc){0});
  CHECK(!hits(1) && !hits(1) && access(scratch("a"), F_OK));
  cudajit_ignore_environment();
  open_cache((cudajit_cache_desc){0});
  CHECK(!hits(1) && hits(1));
  OK(cudajit_cache_open(NULL, &cache));
  CHECK_TEXT(cudajit_cache_folder(cache), "");
}

TEST(cache_evicts_the_least_recently_used) {
  open_cache((cudajit_cache_desc){0});
  hits(100);
  uint64_t entries, each, bytes;
  OK(cudajit_cache_trim(cache, UINT64_MAX, &entries, &each));
  open_cache((cudajit_cache_desc){.max_bytes = 6 * each});
  const char *others = write_scratch("a/cäche dir/notes", "the user's");
  for (int value = 101; value < 120; value++) {
    CHECK(!hits(value) && hits(100));
    OK(cudajit_cache_trim(cache, UINT64_MAX, &entries, &bytes));
    CHECK(entries <= 6 && bytes == entries * each);
  }
  CHECK(stats().evictions == 20 - entries && hits(118) && !hits(101));
  OK(cudajit_cache_trim(cache, 0, &entries, &bytes));
  CHECK(!entries && !bytes && !access(others, F_OK));
}

// An include callback that makes a compile slow.
static int dawdle(void *microseconds, const char *name, const char **text, size_t *size) {
  (void)name, (void)size;
  usleep(*(unsigned *)microseconds);
  *text = "";
  return 1;
}

static void *compile_slowly(void *microseconds) {
  cudajit_program *program;
  OK(cudajit_compile(&(cudajit_compile_desc){sizeof(cudajit_compile_desc),
                                             "#include <slow.h>\n__device__ int v = 4321;",
                                             .include = dawdle, .include_context = microseconds,
                                             .cache = cache},
                     &program));
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "4321");
  return NULL;
}

TEST(cache_has_64_processes_compile_once) {
  open_cache((cudajit_cache_desc){0});
  for (int i = 0; i < 64; i++) {
    if (fork()) continue;
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, compile_slowly, &(unsigned){300000}));
    compile_slowly(&(unsigned){300000});
    pthread_join(thread, NULL);
    _exit((int)stats().misses);
  }
  int compiles = 0;
  for (int status; wait(&status) > 0; compiles += WEXITSTATUS(status)) CHECK(WIFEXITED(status));
  CHECK_EQUAL(compiles, 1);
}

TEST(cache_is_not_blocked_by_a_killed_holder) {
  open_cache((cudajit_cache_desc){0});
  pid_t holder = fork();
  if (!holder) compile_slowly(&(unsigned){1000000000}), _exit(0);
  while (glob(format("%s/*.lock", cudajit_cache_folder(cache)), 0, NULL, &(glob_t){0}))
    usleep(1000);
  if (!fork()) usleep(200000), kill(holder, SIGKILL), _exit(0);
  alarm(60); // half the time that a compile would wait for a living holder
  compile_slowly(&(unsigned){0});
  CHECK_EQUAL(stats().stores, 1);
}

// Steps the traced process through its system calls, and kills it `stops` stops after a file that
// matches the pattern appears.
static void kill_during(pid_t traced, const char *pattern, int stops) {
  int status;
  for (bool begun = false; waitpid(traced, &status, 0) == traced && WIFSTOPPED(status);
       ptrace(PTRACE_SYSCALL, traced, 0, 0)) {
    glob_t found;
    begun = !glob(pattern, 0, NULL, &found) || begun;
    globfree(&found);
    if (begun && !stops--) kill(traced, SIGKILL);
  }
  CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

TEST(cache_survives_200_kills_during_writes) {
  open_cache((cudajit_cache_desc){0});
  cudajit_compile_desc desc = {sizeof desc, storing(7)};
  cudajit_program *expected, *got;
  OK(cudajit_compile(&desc, &expected));
  desc.cache = cache;
  const char *unfinished = format("%s/*.new", cudajit_cache_folder(cache));
  for (int round = 0; round < 200; round++) {
    OK(cudajit_cache_trim(cache, 0, NULL, NULL));
    pid_t writer = fork();
    if (!writer) {
      CHECK(!ptrace(PTRACE_TRACEME, 0, 0, 0) && !raise(SIGSTOP));
      _exit(cudajit_compile(&desc, &got) != NULL);
    }
    kill_during(writer, unfinished, round % 16);
    OK(cudajit_compile(&desc, &got));
    CHECK(same_programs(got, expected));
    cudajit_program_release(got);
  }
  CHECK(stats().damaged == 0 && stats().hits && stats().stores);
}

static struct {
  char key[65], *bytes;
  size_t size;
} slot;

static void *get(void *context, const char *key, size_t *size) {
  (void)context;
  *size = slot.size;
  return strcmp(key, slot.key) ? NULL : memcpy(allocate(slot.size, 1), slot.bytes, slot.size);
}

static int put(void *context, const char *key, const void *bytes, size_t size) {
  (void)context;
  snprintf(slot.key, sizeof slot.key, "%s", key);
  slot.bytes = memcpy(allocate(size, 1), bytes, slot.size = size);
  return 1;
}

TEST(cache_in_the_hosts_store) {
  open_cache((cudajit_cache_desc){.get = get, .put = put});
  CHECK(!hits(1) && hits(1) && strlen(slot.key) == 64);
  slot.size--;
  CHECK(!hits(1) && hits(1) && stats().damaged == 1);
  open_cache((cudajit_cache_desc){.get = get});
  CHECK(!hits(2) && hits(1));
}

TEST(gpu_loads_its_machine_code_from_the_cache) {
  need_device();
  open_cache((cudajit_cache_desc){0});
  for (int round = 0; round < 4; round++) {
    cudajit_module *module;
    OK(cudajit_module_load_cached(device, compile(storing(round % 2), NULL), cache, &module));
    CHECK(cudajit_program_cubin(cudajit_module_program(module), NULL));
    void *value = poisoned(sizeof(int));
    OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1), ARGS(POINTER(value))));
    CHECK_EQUAL(*(int *)from_device(value, sizeof(int)), round % 2);
  }
  CHECK(stats().hits == 2 && stats().misses == 2);
}
