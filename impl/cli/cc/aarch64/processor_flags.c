// GCC's flags for aarch64.
#include "cli/cc/cc.h"

// The host's side is always compiled for Armv8-A, which runs on whatever processor these flags
// name. Code that uses a later instruction then fails to compile, unless its function has a target
// attribute.
bool take_processor_flag(words *side, const char *flag) {
  (void)side;
  return starts_with(flag, "-mtune=") || starts_with(flag, "-mcpu=") ||
         starts_with(flag, "-march=armv") ||
         is_one_of(flag, "-march=native -mabi=lp64 -mlittle-endian -funsigned-char "
                         "-moutline-atomics -mno-outline-atomics");
}
