// Each line is an option. No value may inject a flag into Clang's arguments, or a line into the
// source.
#include "compile/options.h"
#include "fuzz.h"

static void try_input(char *bytes, size_t size) {
  (void)size;
  const char *words[64];
  size_t count = 0;
  while (count < 64 && bytes) words[count++] = strsep(&bytes, "\n");
  cj_options options;
  cudajit_error *error = cj_options_parse(words, count, &options);
  HOLDS(!error || cudajit_error_code(error) == CUDAJIT_ERROR_OPTION);
  const char *const *flags = cj_strings_items(&options.clang);
  for (size_t i = 0; !error && i < options.clang.count; i++) {
    if (strncmp(flags[i], "-W", 2) == 0) continue;
    const char *flag = flags[i++];
    HOLDS(i < options.clang.count && strstr("-D -U -I -include", flag) &&
          (flag[1] == 'I' || !strchr(flags[i], '\r')));
  }
  cudajit_error_free(error);
  cj_options_free(&options);
}
