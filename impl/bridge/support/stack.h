// The stack of the guarded thread. See guard.cpp.
#ifndef CJ_STACK_H
#define CJ_STACK_H

#include <cstddef>
#include <cstdint>

namespace cj {

struct Stack {
  uintptr_t top;
  size_t size;
};
Stack guardedStack();

// Ends the guarded work. The caller has reported an error.
[[noreturn]] void leaveGuard();

} // namespace cj

#endif
