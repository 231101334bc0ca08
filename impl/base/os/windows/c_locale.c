// The Windows implementation of base/os/c_locale.h.
#include "base/os/c_locale.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

// `previous` is the name of the thread's own locale, and NULL if it follows the process's. `ours`
// is NULL if nothing was changed.
cj_locale cj_use_c_locale(void) {
  static char changed;
  if (strcmp(localeconv()->decimal_point, ".") == 0) return (cj_locale){NULL, NULL};
  cj_locale locale = {NULL, &changed};
  if (_configthreadlocale(_ENABLE_PER_THREAD_LOCALE) == _ENABLE_PER_THREAD_LOCALE &&
      !(locale.previous = _strdup(setlocale(LC_NUMERIC, NULL))))
    return (cj_locale){NULL, NULL};
  setlocale(LC_NUMERIC, "C");
  return locale;
}

void cj_restore_locale(cj_locale locale) {
  if (locale.previous) setlocale(LC_NUMERIC, locale.previous);
  else if (locale.ours) _configthreadlocale(_DISABLE_PER_THREAD_LOCALE);
  free(locale.previous);
}
