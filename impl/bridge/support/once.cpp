// The seal sends the three ways of running an initialiser once here. The usual functions would wait
// for ever for an initialiser that the guard has left, as it does when memory runs out.
#include "base/os/process.h"
#include "bridge/support/life.h"
#include "bridge/support/support.h"

// This lies over the start of the caller's own flag, which begins as zeros. The C++ ABI fixes the
// place of `done`.
struct OnceFlag { // NOLINT(misc-use-internal-linkage)
  bool done, taken;
};

namespace {

thread_local int depth;

// Returns true if the caller must run the initialiser.
bool begin(OnceFlag *flag) {
  for (; !__atomic_load_n(&flag->done, __ATOMIC_ACQUIRE); cj_sleep(20)) {
    if (!__atomic_exchange_n(&flag->taken, true, __ATOMIC_ACQUIRE)) return ++depth;
    if (cj::knownDamage() == cj::Damage::certain) cj::abandon(nullptr);
  }
  return false;
}

void end(OnceFlag *flag) {
  depth--;
  __atomic_store_n(&flag->done, true, __ATOMIC_RELEASE);
}

} // namespace

bool cj::isInitializing() { return depth; }

void cj::initializeOnce(void *flag, void (*initialize)()) {
  auto *own = static_cast<OnceFlag *>(flag);
  if (begin(own)) initialize(), end(own);
}

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
extern "C" {

int __wrap___cxa_guard_acquire(OnceFlag *flag) { return begin(flag); }
void __wrap___cxa_guard_release(OnceFlag *flag) { end(flag); }

void __wrap_cj_call_once(void *flag, void (*initialize)()) { cj::initializeOnce(flag, initialize); }
}
// NOLINTEND(clang-diagnostic-reserved-identifier)
