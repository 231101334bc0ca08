// The Windows implementation of base/os/command.h.
#include "base/os/command.h"

#include "base/os/windows/crash.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

static UINT consoles_code_page;

static void restore_console(void) {
  fflush(NULL);
  SetConsoleOutputCP(consoles_code_page);
}

// The C library's own arguments are in the system's code page, which cannot hold every path.
char **cj_command_start(char **words) {
  (void)words;
  for (int stream = 0; stream < 3; stream++) _setmode(stream, _O_BINARY);
  if ((consoles_code_page = GetConsoleOutputCP()) && !atexit(restore_console))
    SetConsoleOutputCP(CP_UTF8);
  int count = 0;
  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
  char **narrow = wide ? (char **)calloc((size_t)count + 1, sizeof *narrow) : NULL;
  for (int i = 0; narrow && i < count; i++)
    if (!(narrow[i] = cj_narrow(wide[i]))) return NULL; // NOLINT(clang-analyzer-unix.Malloc)
  LocalFree((void *)wide);
  return narrow;
}

static cj_ending *report;

static DWORD report_crash(void *name) {
  report(true, name);
  return 0;
}

// The thread that crashed may have no stack left.
static void on_crash(DWORD code) {
  const char *name = cj_crash_name(code);
  HANDLE thread = CreateThread(NULL, 0, report_crash, (void *)(name ? name : "Exception"), 0, NULL);
  if (thread) WaitForSingleObject(thread, INFINITE);
}

int cj_command_watch(cj_ending *ending) {
  report = ending;
  cj_catch_crashes(on_crash);
  return 0;
}

static bool describe(const char *path, DWORD flags, cj_file_status *status) {
  cj_handle file = cj_portable(cj_open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags));
  bool found = file != CJ_NO_FILE && !cj_file_describe(file, status);
  cj_file_close(file);
  return found;
}

bool cj_command_is_same_file(const char *first, const char *second) {
  cj_file_status a;
  cj_file_status b;
  return describe(first, 0, &a) && describe(second, 0, &b) && a.kind == CJ_REGULAR_FILE &&
         a.device == b.device && a.number == b.number;
}

bool cj_command_is_special_file(const char *path) {
  cj_file_status status;
  return describe(path, FILE_FLAG_OPEN_REPARSE_POINT, &status) && status.kind != CJ_REGULAR_FILE;
}
