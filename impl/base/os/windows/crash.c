#include "base/os/windows/crash.h"

const char *cj_crash_name(DWORD code) {
  return code == EXCEPTION_ACCESS_VIOLATION ? "Access violation"
         : code == EXCEPTION_STACK_OVERFLOW ? "Stack overflow"
         : code >= EXCEPTION_GUARD_PAGE     ? "Processor exception"
                                            : NULL;
}

static void (*end_process)(DWORD code);

static LONG at_last(EXCEPTION_POINTERS *crash) {
  end_process(crash->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

// Windows cannot unwind through LLVM or a kernel, so a crash there would never reach at_last. Other
// libraries may handle their own exceptions.
static LONG at_first(EXCEPTION_POINTERS *crash) {
  DWORD code = crash->ExceptionRecord->ExceptionCode;
  if (code == EXCEPTION_STACK_OVERFLOW) return at_last(crash);
  if (code < EXCEPTION_ACCESS_VIOLATION) return EXCEPTION_CONTINUE_SEARCH;
  HMODULE module = cj_module_at(crash->ExceptionRecord->ExceptionAddress);
  return !module || GetProcAddress(module, "cudajit_version") ? at_last(crash)
                                                              : EXCEPTION_CONTINUE_SEARCH;
}

// The seal takes the usual name of this function away.
__declspec(dllimport) void *RtlAddVectoredExceptionHandler(ULONG first,
                                                           PVECTORED_EXCEPTION_HANDLER handler);

void cj_catch_crashes(void (*end)(DWORD code)) {
  end_process = end;
  RtlAddVectoredExceptionHandler(FALSE, at_first);
  SetUnhandledExceptionFilter(at_last);
}
