// Keeps LLVM from harming the host. Its static constructors run at the first compile, it runs on a
// stack of its own, and its fatal errors end only the compile. The seal and this system's folder
// do the rest.
#include "base/os/float_mode.h"
#include "base/os/thread.h"
extern "C" {
#include "base/os/mapping.h"
}
#include "bridge/support/life.h"
#include "bridge/support/stack.h"
#include "bridge/support/support.h"

#include <llvm/IR/Instruction.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ErrorHandling.h>

#include <cerrno>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

using namespace llvm;

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
namespace cj {
namespace {

// Clang's code generator takes over 5 KiB for each call in a chain, and untouched pages cost
// nothing. The small stack serves a process that is short of address space.
constexpr size_t largeStack = size_t{128} << 20;
constexpr size_t smallStack = size_t{32} << 20;

// The large stack must leave as much again for the rest of the compile.
bool hasRoomForLargeStack() {
  void *room = cj_pages_reserve(2 * largeStack);
  if (room) cj_pages_free(room, 2 * largeStack);
  return room;
}

struct Guard {
  const cj_bridge_host *host;
  function_ref<void()> work;
  std::jmp_buf exit;
  Stack stack;
  const FatalErrorPlacer *placer;
  int failure;
};
thread_local Guard *guard;

void startLlvm() {
  // These are the handlers of our private copies of the C++ runtime and of LLVM. LLVM's need its
  // constructors on Windows. Without a host, a failure before then counts as a lack of memory.
  std::set_new_handler([] { abandon(nullptr); });
  std::set_terminate([] { abandon("an exception was thrown"); });
  const cj_bridge_host *host = std::exchange(guard->host, nullptr);
  runConstructors();
  guard->host = host;
  install_fatal_error_handler([](void *, const char *reason, bool) { abandon(reason); });
  install_bad_alloc_error_handler([](void *, const char *, bool) { abandon(nullptr); });
}

void *run(void *argument) {
  // The thread has inherited the host's rounding, flushing and traps, and LLVM folds some constants
  // with the processor's own arithmetic.
  cj_use_default_float_mode();
  // In a shared library, the first use of a thread's variables allocates them, and glibc ends the
  // process if it cannot. So we see first that there is room.
  void *volatile room = std::malloc(size_t{16} << 10);
  if (!room) {
    static_cast<Guard *>(argument)->failure = ENOMEM;
    return nullptr;
  }
  std::free(room);
  guard = static_cast<Guard *>(argument);
  guard->stack.top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (setjmp(guard->exit)) return nullptr;
  static cj_once once = CJ_ONCE_INITIALIZER;
  cj_call_once(&once, startLlvm);
  guard->work();
  return nullptr;
}

} // namespace

// LLVM cannot unwind, so the memory that the compile had allocated is lost.
void leaveGuard() {
  if (isInitializing()) noteDamage(Damage::certain);
  std::longjmp(guard->exit, 1);
}

void abandon(const char *reason) {
  if (reason && guard->host) {
    char message[1024];
    std::snprintf(message, sizeof message, "LLVM cannot compile this code: %s", reason);
    if (const auto *placer = std::exchange(guard->placer, nullptr)) placer->report(message);
    else reportBare(*guard->host, message);
  } else {
    guard->failure = ENOMEM;
    noteDamage(Damage::possible);
  }
  leaveGuard();
}

int runGuarded(const cj_bridge_host *host, function_ref<void()> work) {
  if (!countRunning(1)) return ENOMEM;
  Guard state{host, work, {}, {}, nullptr, 0};
  // The new thread uses this stack frame, so the caller must not be cancelled before it ends.
  int cancelState = cj_thread_forbid_cancel();
  cj_thread thread;
  auto start = [&](size_t size) {
    state.stack.size = size;
    return cj_thread_start(&thread, size, run, &state);
  };
  int failure = hasRoomForLargeStack() && !start(largeStack) ? 0 : start(smallStack);
  if (!failure) cj_thread_join(thread);
  countRunning(-1);
  cj_thread_restore_cancel(cancelState);
  return failure ? failure : state.failure;
}

Stack guardedStack() { return guard->stack; }

bool stackIsLow() {
  return guard->stack.top - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >
         guard->stack.size / 8;
}

FatalErrorPlacer::FatalErrorPlacer(const Module &module, const Reporter &reporter)
    : module(module), reporter(reporter) {
  guard->placer = this;
}

FatalErrorPlacer::~FatalErrorPlacer() { guard->placer = nullptr; }

void FatalErrorPlacer::report(StringRef message) const {
  const GlobalObject *named = nullptr;
  for (const GlobalObject &object : module.global_objects()) {
    size_t at = message.rfind(object.getName());
    StringRef rest = at ? message.substr(at).substr(object.getName().size()) : "";
    bool isWord = at && at != StringRef::npos && StringRef(" %@'").contains(message[at - 1]) &&
                  (rest.empty() || StringRef(" \n'(").contains(rest[0]));
    if (isWord && (!named || object.getName().size() > named->getName().size())) named = &object;
  }
  Place at = named ? reporter.locateSymbol(named->getName()) : Place();
  const auto *user =
      named && !named->use_empty() ? dyn_cast<Instruction>(*named->user_begin()) : nullptr;
  if (user && (at == Place::unknown || reporter.isInOurHeaders(at))) at = reporter.locate(*user);
  reporter.error(at, message);
}

} // namespace cj
// NOLINTEND(modernize-avoid-setjmp-longjmp)
