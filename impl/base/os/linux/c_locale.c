// The Linux implementation of base/os/c_locale.h.
#include "base/os/c_locale.h"

#include <locale.h>

// glibc and musl both return a static object for this locale, so that newlocale cannot fail.
cj_locale cj_use_c_locale(void) {
  locale_t ours = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  return (cj_locale){uselocale(ours), ours};
}

void cj_restore_locale(cj_locale locale) {
  uselocale(locale.previous);
  if (locale.ours) freelocale(locale.ours);
}
