// The parts of the test runner and of its helpers that are particular to Windows.
#include "base/os/windows/crash.h"
#include "runner.h"

#include <fcntl.h>
#include <io.h>
#include <psapi.h>

void *start_self(const char *test, FILE *output) {
  setenv("CUDAJIT_TEST_CHILD", test, 1);
  HANDLE file = (HANDLE)_get_osfhandle(fileno(output)); // NOLINT(performance-no-int-to-ptr)
  STARTUPINFOW start = {
      .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = file, .hStdError = file};
  PROCESS_INFORMATION process;
  CHECK(CreateProcessW(cj_module_path(NULL), NULL, NULL, NULL, TRUE, 0, NULL, NULL, &start,
                       &process));
  CloseHandle(process.hThread);
  return process.hProcess;
}

void start_test(struct test *test) {
  static unsigned count;
  char temporary[MAX_PATH];
  CHECK(GetTempPathA(sizeof temporary, temporary));
  snprintf(test->folder, sizeof test->folder, "%.200scudajit-test-%d-%llu-%u", temporary, getpid(),
           GetTickCount64(), count++);
  for (char *slash; (slash = strchr(test->folder, '\\'));) *slash = '/';
  CHECK(!mkdir(test->folder, 0) &&
        (test->output = fopen(format("%s/.output", test->folder), "w+")));
  setenv("SCRATCH", test->folder, 1);
  fflush(stdout);
  test->process = (intptr_t)start_self(test->name, test->output);
}

static DWORD end_in_time(void *seconds) {
  Sleep(1000 * (DWORD)(uintptr_t)seconds);
  return (DWORD)TerminateProcess(GetCurrentProcess(), STATUS_TIMEOUT);
}

unsigned alarm(unsigned seconds) { // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (seconds) CloseHandle(CreateThread(NULL, 0, end_in_time, (void *)(uintptr_t)seconds, 0, NULL));
  return 0;
}

int shorten_file(const char *path, long size) {
  int file = open(path, O_WRONLY);
  return _chsize(file, size) || close(file);
}

static void end_at_once(DWORD code) { TerminateProcess(GetCurrentProcess(), code); }

void resume_if_child(const struct test *tests, size_t count) {
  _set_fmode(_O_BINARY);
  for (int stream = 1; stream < 3; stream++) _setmode(stream, _O_BINARY);
  const char *name = getenv("CUDAJIT_TEST_CHILD");
  for (const struct test *test = tests; name && test < tests + count; test++) {
    if (strcmp(test->name, name) != 0) continue;
    cj_catch_crashes(end_at_once);
    alarm(TIME_LIMIT_SECONDS);
    test->run();
    exit(0);
  }
  CHECK(!name);
}

struct test *wait_for_test(struct test *tests, size_t count, outcome *end) {
  for (;; Sleep(5))
    for (struct test *test = tests; test < tests + count; test++) {
      HANDLE process = (HANDLE)test->process; // NOLINT(performance-no-int-to-ptr)
      DWORD code;
      if (!process || WaitForSingleObject(process, 0) || !GetExitCodeProcess(process, &code))
        continue;
      CloseHandle(process);
      *end = (outcome){(int)code, code == STATUS_TIMEOUT ? "out of time" : cj_crash_name(code)};
      return test;
    }
}

// Only the last part of the pattern may have wildcards, and its only set is `[0-9a-f]`.
int glob(const char *pattern, int flags, void *on_error, glob_t *found) {
  (void)on_error;
  if (!(flags & GLOB_APPEND)) *found = (glob_t){0};
  const char *slash = strrchr(pattern, '/');
  const char *set = strchr(slash, '[');
  WIN32_FIND_DATAW entry;
  HANDLE listing = FindFirstFileW(
      cj_widen_path(set ? format("%.*s*", (int)(set - pattern), pattern) : pattern), &entry);
  if (listing == INVALID_HANDLE_VALUE) return 1;
  do {
    const char *name = cj_narrow(entry.cFileName);
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || (set && !isxdigit(*name))) continue;
    char **more = (char **)realloc((void *)found->gl_pathv, ++found->gl_pathc * sizeof(char *));
    CHECK(found->gl_pathv = more);
    more[found->gl_pathc - 1] = format("%.*s/%s", (int)(slash - pattern), pattern, name);
  } while (FindNextFileW(listing, &entry));
  FindClose(listing);
  return !found->gl_pathc;
}

void remove_folder(const char *path) { // NOLINT(misc-no-recursion)
  glob_t all;
  glob(format("%s/*", path), 0, NULL, &all);
  for (size_t i = 0; i < all.gl_pathc; i++)
    if (remove(all.gl_pathv[i])) remove_folder(all.gl_pathv[i]);
  rmdir(path);
}

const char *native_path(const char *path) {
  void *convert = (void *)GetProcAddress(GetModuleHandleW(L"kernel32"), "wine_get_unix_file_name");
  CHECK(convert);
  return ((char *(*)(const wchar_t *))convert)(cj_widen(path));
}

// Wine can start a program of Linux but not wait for it, so a script leaves its status in a file.
void run_natively(const char *const *words) {
  const char *script = "";
  for (; *words; words++) CHECK(!strchr(*words, '\'')), script = format("%s '%s'", script, *words);
  const char *status = native_path(scratch("status"));
  script = format("%s; echo $? >'%s.new'; mv '%s.new' '%s'", script, status, status, status);
  remove(scratch("status"));
  CHECK(CreateProcessW(L"Z:\\bin\\sh",
                       cj_widen(format("sh \"%s\"", native_path(write_scratch("script", script)))),
                       NULL, NULL, FALSE, 0, NULL, NULL,
                       &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &(PROCESS_INFORMATION){0}));
  while (access(scratch("status"), F_OK)) Sleep(2);
  CHECK_TEXT(read_file(scratch("status"), NULL), "0\n");
}

static PROCESS_MEMORY_COUNTERS counters(void) {
  PROCESS_MEMORY_COUNTERS all;
  CHECK(GetProcessMemoryInfo(GetCurrentProcess(), &all, sizeof all));
  return all;
}

size_t memory_in_use(void) { return counters().PagefileUsage; }

size_t resident_bytes(void) { return counters().WorkingSetSize; }

// This is the generator that POSIX defines, so that the tests draw the same numbers as on Linux.
static uint64_t state;
void srand48(long seed) { state = (uint64_t)(uint32_t)seed << 16 | 0x330e; }
long mrand48(void) { return (int32_t)((state = state * 0x5deece66d + 11) >> 16); }
