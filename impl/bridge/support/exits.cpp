// The seal sends the calls with which LLVM or its C++ runtime would end the process here instead.
#include "bridge/support/support.h"

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
extern "C" {

void __wrap_abort() { cj::abandon("it aborted"); }
void __wrap_exit(int) { cj::abandon("it gave up"); }
void __wrap__exit(int) { cj::abandon("it gave up"); }
// GCC refers to this only weakly, so the seal would leave it undefined.
void __wrap___cxa_pure_virtual() { cj::abandon("it called a pure virtual function"); }

// superbuild/llvm-pruned.txt puts this in the place of functions whose work is not needed.
void *__skipped_function() { return nullptr; }

// No static destructor runs, so the host may exit while another thread compiles.
int __wrap___cxa_atexit(void (*)(void *), void *, void *) { return 0; }
}
// NOLINTEND(clang-diagnostic-reserved-identifier)
