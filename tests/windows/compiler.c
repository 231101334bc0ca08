// What is particular to Windows in the compiler, its cache and its isolator.
#include "base/os/windows/system.h"
#include "device.h"

#include <tlhelp32.h>

static char *with_backslashes(const char *path) {
  char *changed = format("%s", path);
  for (char *slash; (slash = strchr(changed, '/'));) *slash = '\\';
  return changed;
}

TEST(windows_paths_have_drives_and_either_slash) {
  CHECK(!mkdir(scratch("目录 é"), 0) && !mkdir(scratch("目录 é/sub"), 0) && scratch("")[1] == ':');
  write_scratch("目录 é/sub/a.h", "#pragma once\r\n#include \"..\\b.h\"\r\nconst int a = b + 1;");
  write_scratch("目录 é/b.h", "const int b = 1233;");
  const char *const folders[] = {scratch("目录 é"), with_backslashes(scratch("目录 é"))};
  for (size_t i = 0; i < COUNT(folders); i++) {
    const char *source =
        format("#include \"sub/a.h\"\n#include \"SUB\\A.H\"\n#include \"%s/sub/a.h\"\n"
               "#include \"given.h\"\n__global__ void k(int *p) { *p = a + given; }",
               folders[i]);
    const cudajit_header given = {"given.h", "const int given = 1000;"};
    cudajit_compile_desc desc = {.source = source, .headers = &given, .header_count = 1};
    const char *const *options = LIST("-I", folders[i]);
    for (int beside = 0; beside < 3; beside++) {
      if (beside)
        desc.name = format(beside == 1 ? "%s/k.cu" : "%s\\k.cu", folders[i]), options = NULL;
      cudajit_program *program;
      OK(try_compile(desc, options, &program));
      CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "2234");
    }
  }
}

TEST(windows_paths_may_be_longer_than_260_characters) {
  const char *folder = scratch(format("%0200d", 1));
  CHECK(!mkdir(folder, 0));
  const char *path = write_scratch(format("%0200d/%0200d.h", 1, 2), "const int a = 4321;");
  CHECK_CONTAINS(
      ptx_of(format("#include \"%s\"\n__global__ void k(int *p) { *p = a; }", path), NULL), "4321");
}

TEST(windows_limits_headers_to_the_allowed_folders) {
  CHECK(!mkdir(scratch("in"), 0) && !mkdir(scratch("inner"), 0));
  write_scratch("in/a.h", ""), write_scratch("inner/a.h", "");
  const char *const *options = LIST(format("--allow-folder=%s", with_backslashes(scratch("in"))));
  compile(format("#include \"%s\"", scratch("in/a.h")), options);
  for (const char *const *path = LIST("inner/a.h", "in\\..\\inner\\a.h"); *path; path++)
    FAILS(refusal(format("#include \"%s\"", scratch(*path)), options), COMPILE, "not found");
}

static LONG hosts_filter(EXCEPTION_POINTERS *crash) {
  return (void)crash, EXCEPTION_CONTINUE_SEARCH;
}

TEST(windows_compiles_leave_the_hosts_handlers_and_print_nothing) {
  SetUnhandledExceptionFilter(hosts_filter);
  const UINT mode = GetErrorMode();
  start_capture(stderr);
  compile("__global__ void k() {}", NULL);
  FAILS(refusal(read_file("cases/must-be-errors/intrinsic_for_another_processor.cu", NULL), NULL),
        COMPILE, "sse2.pause");
  CHECK_TEXT(end_capture(stderr), "");
  CHECK(SetUnhandledExceptionFilter(NULL) == hosts_filter && GetErrorMode() == mode);
}

TEST(windows_refuses_what_needs_the_systems_compiler) {
  FAILS(refusal("int f(void);", LIST("-arch=cpu", "-x", "c")), UNSUPPORTED, "only on Linux");
  FAILS(refusal("int main() {}", LIST("--host-code=true")), UNSUPPORTED, "only on Linux");
  cudajit_library *library;
  FAILS(cudajit_library_load(compile("", LIST("-arch=cpu")), NULL, 0, &library), UNSUPPORTED,
        "only on Linux");
}

static cudajit_cache_stats compile_through_cache(const char *source) {
  cudajit_cache *cache;
  OK(cudajit_cache_open(
      &(cudajit_cache_desc){sizeof(cudajit_cache_desc), .folder = scratch("cache")}, &cache));
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source, .cache = cache}, NULL, &program));
  CHECK_EQUAL(cudajit_program_kernel_count(program), 1);
  cudajit_cache_stats stats = {sizeof stats};
  OK(cudajit_cache_statistics(cache, &stats));
  return stats;
}

static const char long_source[] = "#include <cub/block/block_scan.cuh>\n__global__ void k() {}";

// The next two tests start themselves again, with a role.
TEST(windows_processes_share_one_compile) {
  if (getenv("ROLE")) exit(10 + (int)compile_through_cache(long_source).stores);
  setenv("ROLE", "compile", 1);
  HANDLE others[4];
  for (size_t i = 0; i < COUNT(others); i++) others[i] = start_self(__func__, stdout);
  WaitForMultipleObjects(COUNT(others), others, TRUE, INFINITE);
  DWORD sum = 0;
  for (DWORD i = 0, code; i < COUNT(others) && GetExitCodeProcess(others[i], &code); i++)
    sum += code;
  CHECK_EQUAL(sum, 10 * COUNT(others) + 1);
}

TEST(windows_cache_survives_a_holder_that_is_killed) {
  if (getenv("ROLE")) exit((int)compile_through_cache(long_source).stores);
  setenv("ROLE", "compile", 1);
  HANDLE holder = start_self(__func__, stdout);
  while (glob(scratch("cache/*.lock"), 0, NULL, &(glob_t){0}))
    CHECK(WaitForSingleObject(holder, 1));
  CHECK(TerminateProcess(holder, 1) && !WaitForSingleObject(holder, INFINITE));
  alarm(100); // less than a waiter's patience
  CHECK_EQUAL(compile_through_cache(long_source).stores, 1);
  CHECK_EQUAL(compile_through_cache(long_source).hits, 1);
}

// Returns NULL if the process has no worker.
static HANDLE worker_of(DWORD host) {
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32W each = {.dwSize = sizeof each};
  for (BOOL more = Process32FirstW(all, &each); more; more = Process32NextW(all, &each))
    if (each.th32ParentProcessID == host && _wcsicmp(each.szExeFile, L"rundll32.exe") == 0)
      return OpenProcess(PROCESS_TERMINATE | SYNCHRONIZE, FALSE, each.th32ProcessID);
  return NULL;
}

static void compile_in(cudajit_isolator *isolator) {
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = "__global__ void k() {}", .isolator = isolator},
                 NULL, &program));
}

TEST(windows_workers_are_replaced_and_end_with_their_host) {
  cudajit_isolator *isolator;
  OK(cudajit_isolator_create(NULL, &isolator));
  compile_in(isolator);
  if (getenv("ROLE")) write_scratch("ready", ""), Sleep(INFINITE);
  HANDLE worker = worker_of(GetCurrentProcessId());
  CHECK(worker && TerminateProcess(worker, 1) && !WaitForSingleObject(worker, 20000));
  compile_in(isolator);

  setenv("ROLE", "host", 1);
  HANDLE host = start_self(__func__, stdout);
  while (access(scratch("ready"), F_OK)) CHECK(WaitForSingleObject(host, 5));
  CHECK((worker = worker_of(GetProcessId(host))) && TerminateProcess(host, 1));
  CHECK(!WaitForSingleObject(worker, 20000));
}
