// A fork during a compile leaves the child with LLVM's locks held and its tables half built. The
// child then resets all of LLVM's variables to the values that they had before the first compile.
// The same reset repairs what a compile leaves behind when memory runs out.
// superbuild/llvm.ld.in collects those variables between the symbols below.
#include "bridge/support/life.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "bridge/support/support.h"

#include <atomic>
#include <cstdlib>
#include <cstring>

extern "C" {
__attribute__((visibility("hidden"))) extern char cj_data[], cj_data_end[], cj_zeros[],
    cj_zeros_end[];
using Constructor = void (*)();
__attribute__((visibility("hidden"))) extern const Constructor cj_constructors[],
    cj_constructors_end[];
}

namespace {

// This variable lies in a section of its own, so the reset does not touch it.
__attribute__((section("cudajit_life"))) struct {
  cj_lock lock;
  int process;
  int running;
  std::atomic<cj::Damage> damage;
  char *firstData;
} life;

size_t distance(const char *from, const char *to) {
  return reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from);
}

void reset() {
  if (life.firstData) {
    std::memcpy(cj_data, life.firstData, distance(cj_data, cj_data_end));
    std::memset(cj_zeros, 0, distance(cj_zeros, cj_zeros_end));
  }
  life.damage = cj::Damage::none;
  life.running = 0;
}

} // namespace

void cj::runConstructors() {
  for (const Constructor *next = cj_constructors; next != cj_constructors_end; next++) (*next)();
}

void cj::noteDamage(Damage damage) {
  for (Damage known = life.damage; known < damage;)
    if (life.damage.compare_exchange_weak(known, damage)) return;
}

cj::Damage cj::knownDamage() { return life.damage; }

bool cj::countRunning(int change) {
  int self = cj_process_id();
  cj_lock_take(&life.lock);
  if (life.running ? life.process != self : life.damage != Damage::none) reset();
  life.process = self;
  if (!life.firstData)
    if (void *copy = std::malloc(distance(cj_data, cj_data_end)))
      life.firstData =
          static_cast<char *>(std::memcpy(copy, cj_data, distance(cj_data, cj_data_end)));
  bool ready = life.firstData && (change < 0 || life.damage != Damage::certain);
  if (ready) life.running += change;
  cj_lock_give(&life.lock);
  return ready;
}

// The copy is given up, because the helper may drop the memory that holds it.
void cj_bridge_forget() {
  reset();
  life.firstData = nullptr;
}
