// Keeps LLVM from harming the host: it starts late, runs on a stack of its own, and cannot end the
// process or print. superbuild/seal.cmake and llvm.ld provide the other half.
#include "bridge/stages.h"

#include <llvm/Support/ErrorHandling.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,modernize-avoid-setjmp-longjmp)
extern "C" {
using Constructor = void (*)();
__attribute__((visibility("hidden"))) extern const Constructor cj_constructors[];
__attribute__((visibility("hidden"))) extern const Constructor cj_constructors_end[];
__attribute__((visibility("hidden"))) extern const char cj_code[], cj_code_end[];
ssize_t __real_write(int file, const void *bytes, size_t size);
}

namespace {

// Clang counts on 8 MiB; the rest is for recursion that it does not watch. Untouched pages cost
// nothing, and glibc reuses stacks of this size.
constexpr size_t stackSize = size_t{32} << 20;

struct Guard {
  const cj_bridge_job *job;
  std::jmp_buf exit;
  char message[1024];
};
thread_local Guard *guard;

// LLVM cannot unwind, so what the compile had allocated is lost.
[[noreturn]] void abandon(const char *reason) {
  if (!guard) pthread_exit(nullptr);
  std::snprintf(guard->message, sizeof guard->message, "LLVM cannot compile this code: %s", reason);
  std::longjmp(guard->exit, 1);
}

// A process's first compile spends a third of its time on page faults, most of them in our code.
// The calling thread has nothing to do meanwhile, and maps it in larger steps. They are small
// enough not to hold up the compile's own changes to the address space.
void mapCodeOnce() {
  constexpr int populateForReading = 22; // Linux 5.14's MADV_POPULATE_READ; before it, refused
  constexpr uintptr_t step = uintptr_t{256} << 10;
  static std::atomic_flag done = ATOMIC_FLAG_INIT;
  if (done.test_and_set()) return;
  const char *next = cj_code + (step - reinterpret_cast<uintptr_t>(cj_code) % step);
  while (next + step <= cj_code_end && !madvise(const_cast<char *>(next), step, populateForReading))
    next += step;
}

void start() {
  for (const Constructor *next = cj_constructors; next != cj_constructors_end; next++) (*next)();
  // These are the handlers of our private copies of LLVM and of the C++ runtime.
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) { abandon(reason); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { abandon("out of memory"); });
  std::set_new_handler([] { abandon("out of memory"); });
  std::set_terminate([] { abandon("an exception was thrown"); });
  cj::initializeBackend();
}

void *run(void *argument) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  guard = static_cast<Guard *>(argument);
  if (setjmp(guard->exit)) cj::reportBare(guard->job->host, guard->message);
  else if (guard->job->product == CJ_LINK_PTX) cj::link(*guard->job);
  else if (guard->job->product == CJ_SPECIALIZE_PTX) cj::specialize(*guard->job);
  else cj::compile(*guard->job);
  return nullptr;
}

} // namespace

extern "C" {

int cj_bridge_run(const cj_bridge_job *job) {
  Guard state{job, {}, {}};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackSize);

  // The thread inherits a mask that leaves the host's signals to the host's threads.
  sigset_t blocked;
  sigset_t saved;
  sigfillset(&blocked);
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &saved);
  pthread_t thread;
  int failure = pthread_create(&thread, &attributes, run, &state);
  pthread_sigmask(SIG_SETMASK, &saved, nullptr);
  pthread_attr_destroy(&attributes);
  if (failure) return failure;
  mapCodeOnce();

  // The thread uses this frame, so a pthread_cancel has to wait.
  int cancelState;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState);
  pthread_join(thread, nullptr);
  pthread_setcancelstate(cancelState, nullptr);
  return 0;
}

// The seal sends the calls of LLVM and of its C++ runtime here.
void __wrap_abort() { abandon("it aborted"); }
void __wrap_exit(int) { abandon("it gave up"); }
void __wrap__exit(int) { abandon("it gave up"); }

ssize_t __wrap_write(int file, const void *bytes, size_t size) {
  bool printing = file == STDOUT_FILENO || file == STDERR_FILENO;
  return printing ? static_cast<ssize_t>(size) : __real_write(file, bytes, size);
}

// No static destructor runs, so the host may exit while another thread compiles.
int __wrap___cxa_atexit(void (*)(void *), void *, void *) { return 0; }
}
// NOLINTEND(bugprone-reserved-identifier,modernize-avoid-setjmp-longjmp)
