// GCC's flags for x86-64.
#include "cli/cc/cc.h"

#include <string.h>

bool take_processor_flag(words *side, const char *flag) {
  if (starts_with(flag, "-mtune=") || starts_with(flag, "-mfpmath=") ||
      is_one_of(flag, "-m64 -fsigned-char"))
    return true;
  if (starts_with(flag, "-march=")) {
    const char *name = flag + strlen("-march=");
    if (strcmp(name, "native") == 0)
      name = __builtin_cpu_supports("avx512vl") ? "x86-64-v4"
             : __builtin_cpu_supports("avx2")   ? "x86-64-v3"
                                                : "x86-64";
    add(side, "-target-cpu");
    add(side, "%s", name);
    return true;
  }
  if (!starts_with(flag, "-msse") && !starts_with(flag, "-mavx") &&
      !is_one_of(flag, "-mssse3 -mfma -mf16c -mbmi -mbmi2 -mpopcnt -mlzcnt -maes -mpclmul"))
    return false;
  add(side, "-target-feature");
  add(side, "+%s", strcmp(flag, "-msse4") == 0 ? "sse4.2" : flag + 2);
  return true;
}
