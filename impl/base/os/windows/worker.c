// The Windows implementation of base/os/worker.h. Each worker is a rundll32 that loads this DLL. In
// place of the helper and the keepers there is a job, which ends the workers when
// the host closes it or dies.
#include "base/os/worker.h"

#include "base/cancel.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "base/os/windows/crash.h"

#include <psapi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum {
  PATIENCE_MS = 20000,
  KILLED = 0x4b494c4c, // the exit code that we give
  SEEN_WITHIN_MS = 10
};

const char *cj_workers_lack(void) { return NULL; }

int cj_helper_start(const cj_worker_program *program, cj_helper *helper) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  HANDLE job = CreateJobObjectW(NULL, NULL);
  *helper = (cj_helper){job ? cj_portable(job) : CJ_NO_FILE, 0, program->memory_bytes};
  if (job &&
      SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
    return 0;
  int failure = cj_last_errno();
  cj_helper_end(helper);
  return failure;
}

void cj_helper_end(cj_helper *helper) {
  cj_file_close(helper->control);
  helper->control = CJ_NO_FILE;
}

static int spawn(const cj_helper *helper, const wchar_t *pipe, PROCESS_INFORMATION *process) {
  wchar_t folder[MAX_PATH];
  wchar_t runner[MAX_PATH + 16];
  wchar_t *library = cj_module_path(cj_module_at((const void *)&cj_workers_lack));
  if (!library || !GetSystemDirectoryW(folder, MAX_PATH)) return free(library), ENOENT;
  swprintf(runner, sizeof runner / sizeof *runner, L"%ls\\rundll32.exe", folder);
  size_t room = wcslen(library) + wcslen(pipe) + 100;
  wchar_t *line = calloc(room, sizeof *line);
  if (!line) return free(library), ENOMEM;
  swprintf(line, room, L"rundll32 \"%ls\",cudajit_private_worker %llu %ls", library,
           (unsigned long long)helper->memory_bytes, pipe);
  STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_FORCEOFFFEEDBACK};
  bool started = CreateProcessW(runner, line, NULL, NULL, FALSE,
                                CREATE_SUSPENDED | DETACHED_PROCESS, NULL, folder, &start, process);
  bool runs = started && AssignProcessToJobObject(cj_native(helper->control), process->hProcess) &&
              ResumeThread(process->hThread) != (DWORD)-1;
  int failure = runs ? 0 : cj_last_errno();
  if (started) CloseHandle(process->hThread);
  free(line);
  free(library);
  return failure;
}

// The system writes to `call` until it has ended.
static void call_off(HANDLE pipe, OVERLAPPED *call) {
  DWORD count;
  CancelIoEx(pipe, call);
  GetOverlappedResult(pipe, call, &count, TRUE);
}

// Any process can open the pipe by its name, so we check which one did.
static int await_worker(HANDLE pipe, const PROCESS_INFORMATION *process) {
  OVERLAPPED call = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
  if (!call.hEvent) return cj_last_errno();
  if (!ConnectNamedPipe(pipe, &call) && GetLastError() == ERROR_IO_PENDING) {
    WaitForMultipleObjects(2, (HANDLE[]){call.hEvent, process->hProcess}, FALSE, PATIENCE_MS);
    call_off(pipe, &call);
  }
  CloseHandle(call.hEvent);
  ULONG client = 0;
  return GetNamedPipeClientProcessId(pipe, &client) && client == process->dwProcessId ? 0 : ENOEXEC;
}

int cj_worker_start(const cj_helper *helper, cj_worker_process *worker) {
  enum { BUFFER_BYTES = 1 << 16 };
  static atomic_uint count;
  wchar_t name[96];
  swprintf(name, sizeof name / sizeof *name, L"\\\\.\\pipe\\cudajit-%d-%u-%lld", cj_process_id(),
           count++, (long long)cj_nanoseconds());
  HANDLE pipe = CreateNamedPipeW(
      name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_REJECT_REMOTE_CLIENTS, 1, BUFFER_BYTES, BUFFER_BYTES, 0, NULL);
  if (pipe == INVALID_HANDLE_VALUE) return cj_last_errno();
  PROCESS_INFORMATION process = {0};
  int failure = spawn(helper, name, &process);
  if (!failure) failure = await_worker(pipe, &process);
  *worker = (cj_worker_process){cj_portable(pipe),
                                process.hProcess ? cj_portable(process.hProcess) : CJ_NO_FILE};
  if (failure) cj_worker_stop(*worker);
  return failure;
}

bool cj_worker_is_alive(cj_worker_process worker) {
  return WaitForSingleObject(cj_native(worker.keeper), 0) == WAIT_TIMEOUT;
}

void cj_worker_leave(cj_worker_process worker) {
  cj_file_close(worker.channel);
  cj_file_close(worker.keeper);
}

cj_worker_end cj_worker_stop(cj_worker_process worker) {
  DWORD code = KILLED;
  // As a process, INVALID_HANDLE_VALUE would be the host itself.
  if (worker.keeper != CJ_NO_FILE) {
    TerminateProcess(cj_native(worker.keeper), KILLED);
    WaitForSingleObject(cj_native(worker.keeper), PATIENCE_MS);
    GetExitCodeProcess(cj_native(worker.keeper), &code);
  }
  cj_worker_leave(worker);
  if (code == ENOMEM || code == STATUS_NO_MEMORY)
    return (cj_worker_end){CJ_WORKER_OUT_OF_MEMORY, NULL};
  if (cj_crash_name(code)) return (cj_worker_end){CJ_WORKER_CRASHED, cj_crash_name(code)};
  return (cj_worker_end){CJ_WORKER_KILLED, NULL};
}

// An event that only a worker has.
static HANDLE is_working;

static int await(HANDLE pipe, OVERLAPPED *call, double deadline, const cudajit_cancel *cancel) {
  if (is_working) ResetEvent(is_working);
  int failure = 0;
  while (!failure && WaitForSingleObject(call->hEvent, deadline > 0 ? SEEN_WITHIN_MS : INFINITE))
    failure = cj_is_cancelled(cancel) ? ECANCELED : cj_seconds() > deadline ? ETIMEDOUT : 0;
  if (failure) call_off(pipe, call);
  if (is_working) SetEvent(is_working);
  return failure;
}

int cj_worker_transfer(cj_handle channel, bool sends, void *bytes, size_t size, double deadline,
                       const cudajit_cancel *cancel) {
  enum { MOST = 1 << 20 };
  if (cj_is_cancelled(cancel)) return ECANCELED;
  if (deadline > 0 && cj_seconds() > deadline) return ETIMEDOUT;
  HANDLE pipe = cj_native(channel);
  OVERLAPPED call = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
  int failure = call.hEvent ? 0 : cj_last_errno();
  for (char *at = bytes; size && !failure;) {
    DWORD count = size < MOST ? (DWORD)size : MOST;
    BOOL done =
        sends ? WriteFile(pipe, at, count, NULL, &call) : ReadFile(pipe, at, count, NULL, &call);
    if (!done && GetLastError() != ERROR_IO_PENDING) failure = cj_last_errno();
    else if (!done) failure = await(pipe, &call, deadline, cancel);
    if (!failure && !GetOverlappedResult(pipe, &call, &count, TRUE)) failure = cj_last_errno();
    if (!failure) at += count, size -= count;
  }
  if (call.hEvent) CloseHandle(call.hEvent);
  return failure;
}

// ---- In a worker

static uint64_t bytes_at_start;

uint64_t cj_worker_growth(void) {
  PROCESS_MEMORY_COUNTERS counters = {0};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.PagefileUsage > bytes_at_start ? counters.PagefileUsage - bytes_at_start : 0;
}

void cj_worker_exit(int status) {
  for (;;) TerminateProcess(GetCurrentProcess(), (UINT)status);
}

static void end_at_once(DWORD code) { cj_worker_exit((int)code); }

// A job's limit would make an allocation fail inside LLVM. We end the worker from a thread of its
// own instead, which sleeps while the worker waits for the host.
static void *watch_memory(void *most) {
  while (cj_worker_growth() <= *(const uint64_t *)most) {
    WaitForSingleObject(is_working, INFINITE);
    Sleep(SEEN_WITHIN_MS);
  }
  cj_worker_exit(ENOMEM);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): rundll32 calls this
__declspec(dllexport) void cudajit_private_workerW(HWND window, HINSTANCE instance,
                                                   const wchar_t *words, int show) {
  (void)window, (void)instance, (void)show;
  cj_catch_crashes(end_at_once);
  wchar_t *pipe;
  const cj_worker_program program = cj_own_worker(_wcstoui64(words, &pipe, 10));
  bytes_at_start = cj_worker_growth();
  is_working = CreateEventW(NULL, TRUE, TRUE, NULL);
  cj_thread watcher;
  if (!is_working || cj_thread_start(&watcher, 0, watch_memory, (void *)&program.memory_bytes))
    cj_worker_exit(ENOMEM);
  HANDLE channel = CreateFileW(pipe + wcsspn(pipe, L" "), GENERIC_READ | GENERIC_WRITE, 0, NULL,
                               OPEN_EXISTING, FILE_FLAG_OVERLAPPED, NULL);
  cj_worker_exit(program.serve(cj_portable(channel), program.memory_bytes));
}
