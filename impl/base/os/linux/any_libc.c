// The archive is compiled against glibc's headers, but a static program may link it with musl. The
// seal puts this file into each member, where it supplies the functions that only glibc has, and
// adapts those whose meaning or data differ in musl. docs/static-programs.md has the whole audit.
#undef _FORTIFY_SOURCE
#include <ctype.h>
#include <locale.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __GLIBC__
// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage)

// ---- Functions that musl lacks

// A distribution builds its LLVM and zstd with _FORTIFY_SOURCE.
void *__wrap___memcpy_chk(void *to, const void *from, size_t size, size_t room) {
  if (size > room) __builtin_trap();
  return memcpy(to, from, size);
}

int __wrap___snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...) {
  (void)level;
  if (size > room) __builtin_trap();
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(to, size, format, arguments);
  va_end(arguments);
  return length;
}

uint32_t __wrap_arc4random(void) {
  uint32_t bits = 0;
  syscall(SYS_getrandom, &bits, sizeof bits, 0);
  return bits;
}

// The headers of glibc before 2.23 make calls of these.
int __wrap_isnan(double x) { return __builtin_isnan(x); }
int __wrap___isnan(double x) { return __builtin_isnan(x); }
int __wrap_isinf(double x) { return __builtin_isinf_sign(x); }

// The C++ runtime skips its locks if one of these says that the program has no threads. LLVM always
// runs on a thread of its own.
char __wrap___libc_single_threaded;
int __wrap___pthread_key_create(pthread_key_t *key, void (*destroy)(void *)) {
  return pthread_key_create(key, destroy);
}

// When it is built for a glibc before 2.34, the C++ runtime refers to these only weakly, and a weak
// reference takes nothing from a static library. The wrappers refer to them strongly.
#define LINK_STRONGLY(name, Object)                                                                \
  int __real_##name(Object *); /* NOLINT(bugprone-macro-parentheses) */                            \
  int __wrap_##name(Object *object) { return __real_##name(object); } /* NOLINT */
LINK_STRONGLY(pthread_mutex_unlock, pthread_mutex_t)
LINK_STRONGLY(pthread_rwlock_rdlock, pthread_rwlock_t)
LINK_STRONGLY(pthread_rwlock_wrlock, pthread_rwlock_t)
LINK_STRONGLY(pthread_rwlock_unlock, pthread_rwlock_t)

// ---- Functions that differ in musl

static bool runs_on_glibc(void) { return confstr(_CS_GNU_LIBC_VERSION, NULL, 0); }

// glibc's strerror_r returns the text, and musl's a number.
char *__wrap_strerror_r(int number, char *text, size_t size) {
  snprintf(text, size, "%s", strerror(number));
  return text;
}

// std::recursive_mutex is initialised statically, with its type where glibc keeps it. musl never
// uses that word, and keeps the type in the first one.
int __real_pthread_mutex_lock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
  static int libc; // 1 for glibc, -1 for musl
  if (!__atomic_load_n(&libc, __ATOMIC_RELAXED))
    __atomic_store_n(&libc, runs_on_glibc() ? 1 : -1, __ATOMIC_RELAXED);
  if (__atomic_load_n(&libc, __ATOMIC_RELAXED) < 0 &&
      mutex->__data.__kind == PTHREAD_MUTEX_RECURSIVE)
    __atomic_store_n(&mutex->__data.__lock, PTHREAD_MUTEX_RECURSIVE, __ATOMIC_RELAXED);
  return __real_pthread_mutex_lock(mutex);
}

// libstdc++ reads the character tables straight out of its "C" locale, the only one that it makes
// here. musl's locale is a few pointers that are NULL for "C", so it also accepts one that has the
// tables after them.
locale_t __real___newlocale(int categories, const char *name, locale_t base);
locale_t __wrap___newlocale(int categories, const char *name, locale_t base) {
  if (runs_on_glibc()) return __real___newlocale(categories, name, base);
  static struct __locale_struct with_tables;
  with_tables.__ctype_b = *__ctype_b_loc();
  with_tables.__ctype_tolower = *__ctype_tolower_loc();
  with_tables.__ctype_toupper = *__ctype_toupper_loc();
  return strcmp(name, "C") == 0 ? &with_tables : NULL;
}

// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
#endif
