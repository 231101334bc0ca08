/* A failed assertion is printed, and then traps. */
#include "stdio.h"

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...)                                                                                \
  ((__VA_ARGS__) ? (void)0                                                                         \
                 : (printf("%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__),     \
                    __builtin_trap()))
#endif

#if !defined(__cplusplus) && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
