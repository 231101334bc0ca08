// A C++ host with its own operator new and strings. It uses exceptions and RTTI if they are
// enabled.
#include "use.h"

#include <cstdlib>
#include <new>
#include <sstream>
#include <stdexcept>
#include <typeinfo>

namespace {
size_t allocations;
void hostHandler() { std::abort(); }
} // namespace

void *operator new(size_t size) {
  allocations++;
  void *memory = std::malloc(size);
  if (!memory) std::abort();
  return memory;
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, size_t) noexcept { std::free(memory); }

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  std::set_new_handler(hostHandler);
  size_t before = allocations;
  if (use_cudajit()) return 1;
  if (allocations != before || std::get_new_handler() != hostHandler) return 2;

  std::ostringstream text;
  text << std::string(100, 'x') << 1.5;
  if (text.str().size() != 103 || allocations == before) return 3;
#ifdef __cpp_rtti
  if (!dynamic_cast<std::ostringstream *>(static_cast<std::ostream *>(&text))) return 4;
#endif
#ifdef __cpp_exceptions
  try {
    throw std::runtime_error(text.str());
  } catch (const std::exception &error) {
    return error.what() != text.str() || use_cudajit();
  }
#endif
  return 0;
}
