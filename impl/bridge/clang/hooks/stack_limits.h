// The front end controls the hooks of stack_limits.cpp through this header.
#ifndef CJ_STACK_LIMITS_H
#define CJ_STACK_LIMITS_H

#include <cstddef>
#include <cstdint>

namespace cj {

constexpr char tooDeepMessage[] = "the source nests too deeply";

// Keeps Clang, on this thread, within the stack of `size` bytes below `top`. Where Clang cannot be
// made to return, the hooks report an error and call `leave`, which must not return either.
void limitStack(uintptr_t top, size_t size, void (*leave)());

} // namespace cj

#endif
