// The functions of posix.h for strings and the environment.
#include "base/os/windows/system.h"

#include <stdatomic.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
  for (size_t at = 0; at + wanted_size <= size; at++)
    if (memcmp((const char *)bytes + at, wanted, wanted_size) == 0) return (char *)bytes + at;
  return NULL;
}

char *strsep(char **rest, const char *separators) {
  char *start = *rest;
  if (start && (*rest = strpbrk(start, separators))) *(*rest)++ = '\0';
  return start;
}

typedef struct value {
  struct value *earlier;
  char *text;
} value;

// Takes the text. We keep one copy of each value that a variable has had.
static char *keep(char *text) {
  static _Atomic(value *) newest;
  for (value *known = newest; known; known = known->earlier)
    if (strcmp(known->text, text) == 0) return free(text), known->text;
  value *added = malloc(sizeof *added);
  if (!added) return free(text), NULL;
  *added = (value){newest, text};
  while (!atomic_compare_exchange_weak(&newest, &added->earlier, added)) {}
  return text;
}

// The host may have another C library than ours, so we ask the system.
char *secure_getenv(const char *name) {
  enum { LONGEST = 32768 };
  wchar_t *wide_name = cj_widen(name);
  wchar_t *wide = wide_name ? malloc(LONGEST * sizeof *wide) : NULL;
  DWORD length = wide ? GetEnvironmentVariableW(wide_name, wide, LONGEST) : 0;
  char *text = length && length < LONGEST ? cj_narrow(wide) : NULL;
  free(wide);
  free(wide_name);
  return text ? keep(text) : NULL;
}

int setenv(const char *name, const char *value, int overwrite) {
  if (!overwrite && secure_getenv(name)) return 0;
  wchar_t *wide_name = cj_widen(name);
  wchar_t *wide = cj_widen(value);
  int failure = wide_name && wide ? _wputenv_s(wide_name, wide) : ENOMEM;
  free(wide);
  free(wide_name);
  return failure ? errno = failure, -1 : 0;
}
