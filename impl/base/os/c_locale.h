// The locale in which the calling thread formats numbers.
#ifndef CJ_OS_C_LOCALE_H
#define CJ_OS_C_LOCALE_H

typedef struct {
  void *previous, *ours;
} cj_locale;

// Between these two calls the calling thread uses the "C" locale, whichever the host has chosen.
cj_locale cj_use_c_locale(void);
void cj_restore_locale(cj_locale locale);

#endif
