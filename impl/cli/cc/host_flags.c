// Gives GCC's flags to the host's compiler as they are, and to Clang in its own spelling.
#include "cli/cc/cc.h"

#include <string.h>

// Each row has GCC's flags, and the words for `clang -cc1` that any of them becomes.
static const char *const translations[][2] = {
    {"-O0", "-O0"},
    {"-O -O1 -Og", "-O1"},
    {"-O2", "-O2"},
    {"-O3 -O4", "-O3"},
    {"-Os", "-Os"},
    {"-Ofast", "-O3 -ffast-math -menable-no-infs -menable-no-nans -mreassociate -freciprocal-math "
               "-fno-signed-zeros"},
    {"-ffast-math", "-ffast-math -menable-no-infs -menable-no-nans -mreassociate -freciprocal-math "
                    "-fno-signed-zeros"},
    {"-g -g2 -g3 -ggdb -ggdb3 -gdwarf-4 -gdwarf-5",
     "-debug-info-kind=constructor -dwarf-version=4"},
    {"-g1", "-debug-info-kind=line-tables-only -dwarf-version=4"},
    {"-fno-omit-frame-pointer", "-mframe-pointer=all"},
    {"-fno-strict-aliasing", "-relaxed-aliasing"},
    {"-fstack-protector", "-stack-protector 1"},
    {"-fstack-protector-strong", "-stack-protector 2"},
    {"-fstack-protector-all", "-stack-protector 3"},
    {"-fopenmp-simd", "-fopenmp-simd"},
    // We always make position-independent code with exceptions and type information. The others
    // affect only the speed, the warnings or the linker.
    {"-fPIC -fpic -fPIE -fpie -fno-pie -fno-PIE -fexceptions -fno-exceptions -frtti -fno-rtti "
     "-g0 -pipe -pedantic -fpermissive -fstrict-aliasing -funroll-loops "
     "-ftree-vectorize "
     "-fomit-frame-pointer -finline-functions -fno-stack-protector -ffunction-sections "
     "-fdata-sections "
     "-fno-math-errno -fno-common -flto -fno-plt -fdiagnostics-color=always -fdiagnostics-color",
     ""},
};

static void add_each(words *list, const char *text) {
  for (size_t length; *text; text += length + (text[length] == ' ')) {
    length = strcspn(text, " ");
    add(list, "%.*s", (int)length, text);
  }
}

void take_host_flag(settings *all, const char *flag) {
  all->for_shared_library |= is_one_of(flag, "-fPIC -fpic -shared");
  if (starts_with(flag, "-Wl,") || starts_with(flag, "-l") || starts_with(flag, "-L") ||
      starts_with(flag, "-static") || is_one_of(flag, "-rdynamic -shared -pie -no-pie -s")) {
    add(&all->inputs, "%s", flag);
    return;
  }
  if (starts_with(flag, "-std=")) {
    all->standard = flag + strlen("-std=");
    return;
  }
  add(&all->plain, "%s", flag);
  for (size_t i = 0; i < sizeof translations / sizeof *translations; i++)
    if (is_one_of(flag, translations[i][0])) {
      add_each(&all->host_side, translations[i][1]);
      return;
    }
  if (strcmp(flag, "-fopenmp") == 0) {
    all->openmp = true;
  } else if (starts_with(flag, "-D") || starts_with(flag, "-U") || starts_with(flag, "-I") ||
             strcmp(flag, "-w") == 0) {
    add(&all->options, "%s", flag);
  } else if (strcmp(flag, "-pthread") == 0) {
    add(&all->options, "-D_REENTRANT");
  } else if (starts_with(flag, "-W")) {
    // Clang warns about other things than GCC, so a warning never fails a build that GCC passes.
    if (!starts_with(flag, "-Werror")) add(&all->host_side, "%s", flag);
  } else if (starts_with(flag, "-fvisibility") || starts_with(flag, "-ffp-contract=") ||
             strcmp(flag, "-fwrapv") == 0) {
    add(&all->host_side, "%s", flag);
  } else if (!take_processor_flag(&all->host_side, flag)) {
    fail(EXIT_USAGE, "cudajit cc does not know the host compiler's flag '%s'", flag);
  }
}
