// Keeps LLVM from harming the host: it starts late, runs on a stack of its own, and cannot end the
// process or print. superbuild/seal.cmake and llvm.ld.in provide the other half.
#include "bridge/stages.h"

#include <llvm/IR/Instruction.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ErrorHandling.h>

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>
#include <pthread.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,modernize-avoid-setjmp-longjmp)
extern "C" {
using Constructor = void (*)();
__attribute__((visibility("hidden"))) extern const Constructor cj_constructors[];
__attribute__((visibility("hidden"))) extern const Constructor cj_constructors_end[];
__attribute__((visibility("hidden"))) extern char cj_data[], cj_data_end[], cj_zeros[],
    cj_zeros_end[];
ssize_t __real_write(int file, const void *bytes, size_t size);
}

namespace {

// Clang counts on 8 MiB; the rest is for recursion that it does not watch. Untouched pages cost
// nothing, and glibc reuses stacks of this size.
constexpr size_t stackSize = size_t{32} << 20;

struct Guard {
  const cj_bridge_job *job;
  std::jmp_buf exit;
  const char *stackTop;
  const cj::FatalErrorPlacer *placer;
  int failure;
};
thread_local Guard *guard;

// LLVM cannot unwind, so what the compile had allocated is lost. Without a reason, memory ran out.
[[noreturn]] void abandon(const char *reason) {
  if (!guard) pthread_exit(nullptr);
  char message[1024];
  if (reason) std::snprintf(message, sizeof message, "LLVM cannot compile this code: %s", reason);
  if (!reason) guard->failure = ENOMEM;
  else if (const auto *placer = std::exchange(guard->placer, nullptr)) placer->report(message);
  else cj::reportBare(guard->job->host, message);
  std::longjmp(guard->exit, 1);
}

// A fork during a compile leaves the child with LLVM's locks held and its tables half made. The
// child then puts back all variables of LLVM's as they were at first; this one lies apart from
// them.
__attribute__((section("cudajit_life"))) struct {
  std::atomic<pid_t> lock;
  pid_t process;
  int running;
  char *firstData;
} life;

size_t distance(const char *from, const char *to) {
  return reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from);
}

// Returns false if there is no memory.
bool countRunning(int change) {
  pid_t self = getpid();
  while (life.lock.exchange(self) == self) usleep(20);
  if (std::exchange(life.process, self) != self && life.running) cj_bridge_forget();
  if (!life.firstData)
    if (void *copy = std::malloc(distance(cj_data, cj_data_end)))
      life.firstData =
          static_cast<char *>(std::memcpy(copy, cj_data, distance(cj_data, cj_data_end)));
  bool ready = life.firstData;
  if (ready) life.running += change;
  life.lock = 0;
  return ready;
}

void start() {
  for (const Constructor *next = cj_constructors; next != cj_constructors_end; next++) (*next)();
  // These are the handlers of our private copies of LLVM and of the C++ runtime.
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) { abandon(reason); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { abandon(nullptr); });
  std::set_new_handler([] { abandon(nullptr); });
  std::set_terminate([] { abandon("an exception was thrown"); });
  cj::initializeBackend();
}

void *run(void *argument) {
  // The thread has inherited the host's rounding, flushing and traps. LLVM folds some constants
  // with the processor's own arithmetic.
  std::fesetenv(FE_DFL_ENV);
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  guard = static_cast<Guard *>(argument);
  guard->stackTop = static_cast<const char *>(__builtin_frame_address(0));
  if (setjmp(guard->exit)) return nullptr;
  if (guard->job->product == CJ_LINK_PTX) cj::link(*guard->job);
  else if (guard->job->product == CJ_SPECIALIZE_PTX) cj::specialize(*guard->job);
  else cj::compile(*guard->job);
  return nullptr;
}

} // namespace

namespace cj {

bool stackIsLow() {
  return guard && distance(static_cast<const char *>(__builtin_frame_address(0)), guard->stackTop) >
                      stackSize / 2;
}

FatalErrorPlacer::FatalErrorPlacer(const llvm::Module &module, const Reporter &reporter)
    : module(module), reporter(reporter) {
  guard->placer = this;
}

FatalErrorPlacer::~FatalErrorPlacer() { guard->placer = nullptr; }

void FatalErrorPlacer::report(llvm::StringRef message) const {
  const llvm::GlobalObject *named = nullptr;
  for (const llvm::GlobalObject &object : module.global_objects()) {
    size_t at = message.rfind(object.getName());
    llvm::StringRef rest = at ? message.substr(at).substr(object.getName().size()) : "";
    bool isWord = at && at != llvm::StringRef::npos &&
                  llvm::StringRef(" %@'").contains(message[at - 1]) &&
                  (rest.empty() || llvm::StringRef(" \n'(").contains(rest[0]));
    if (isWord && (!named || object.getName().size() > named->getName().size())) named = &object;
  }
  clang::SourceLocation at = named ? reporter.locate(named->getName()) : clang::SourceLocation();
  const auto *user = named && !named->use_empty()
                         ? llvm::dyn_cast<llvm::Instruction>(*named->user_begin())
                         : nullptr;
  if (user && (at.isInvalid() || reporter.isInOurHeaders(at))) at = reporter.locate(*user);
  reporter.error(at, message);
}

} // namespace cj

extern "C" {

void cj_bridge_forget() {
  life.running = 0;
  if (!life.firstData) return;
  std::memcpy(cj_data, life.firstData, distance(cj_data, cj_data_end));
  std::memset(cj_zeros, 0, distance(cj_zeros, cj_zeros_end));
  life.firstData = nullptr;
}

int cj_bridge_run(const cj_bridge_job *job) {
  if (!countRunning(1)) return ENOMEM;
  Guard state{job, {}, nullptr, nullptr, 0};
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

  // The thread uses this frame, so a pthread_cancel has to wait.
  int cancelState;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState);
  if (!failure) pthread_join(thread, nullptr);
  countRunning(-1);
  pthread_setcancelstate(cancelState, nullptr);
  return failure ? failure : state.failure;
}

// The seal sends the calls of LLVM and of its C++ runtime here.
void __wrap_abort() { abandon("it aborted"); }
void __wrap_exit(int) { abandon("it gave up"); }
void __wrap__exit(int) { abandon("it gave up"); }

ssize_t __wrap_write(int file, const void *bytes, size_t size) {
  bool printing = file == STDOUT_FILENO || file == STDERR_FILENO;
  return printing ? static_cast<ssize_t>(size) : __real_write(file, bytes, size);
}

// The result depends on no variable of the environment, and on no file but those that the host
// serves. The assembler's .incbin would read any.
char *__wrap_getenv(const char *) { return nullptr; }
int __wrap_open(const char *, int, ...) { return errno = EACCES, -1; }
int __wrap_open64(const char *, int, ...) { return errno = EACCES, -1; }

// No static destructor runs, so the host may exit while another thread compiles.
int __wrap___cxa_atexit(void (*)(void *), void *, void *) { return 0; }
}
// NOLINTEND(bugprone-reserved-identifier,modernize-avoid-setjmp-longjmp)
