// Starts LLVM at the first compile. A DLL cannot tell LLVM's variables from its others, so it
// cannot reset them. Once memory has run out in the middle of a compile, later ones fail too.
#include "bridge/support/life.h"

#include "bridge/support/support.h"

#include <atomic>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
extern "C" {
// The linker's list begins with -1 and ends with null, and runs backwards.
using Constructor = void (*)();
extern const Constructor __CTOR_LIST__[];
// MinGW's start-up code calls this to run that list.
void __wrap___main() {}
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

namespace {
std::atomic<bool> isDamaged;
} // namespace

void cj::runConstructors() {
  size_t count = 0;
  while (__CTOR_LIST__[count + 1]) count++;
  for (; count; count--) __CTOR_LIST__[count]();
}

void cj::noteDamage(Damage damage) {
  if (damage != Damage::none) isDamaged = true;
}

cj::Damage cj::knownDamage() { return isDamaged ? Damage::certain : Damage::none; }

bool cj::countRunning(int /*change*/) { return !isDamaged; }

void cj_bridge_forget() {}
