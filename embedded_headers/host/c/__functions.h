/* The C library's functions that plain C and C++ may call. These lists generate both their
 * declarations and the table in impl/run/cpu/library.c. Each list calls F(result, name,
 * parameters). */
/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses) */
#ifndef __CUDAJIT_FUNCTIONS_H
#define __CUDAJIT_FUNCTIONS_H

/* clang-format off */
#define __CUDAJIT_MATH_IN(F, T, f) \
  F(T, acos##f, (T)) F(T, asin##f, (T)) F(T, atan##f, (T)) F(T, cos##f, (T)) F(T, sin##f, (T)) \
  F(T, tan##f, (T)) F(T, acosh##f, (T)) F(T, asinh##f, (T)) F(T, atanh##f, (T)) F(T, cosh##f, (T)) \
  F(T, sinh##f, (T)) F(T, tanh##f, (T)) F(T, exp##f, (T)) F(T, exp2##f, (T)) F(T, exp10##f, (T)) \
  F(T, expm1##f, (T)) F(T, log##f, (T)) F(T, log2##f, (T)) F(T, log10##f, (T)) F(T, log1p##f, (T)) \
  F(T, logb##f, (T)) F(T, cbrt##f, (T)) F(T, sqrt##f, (T)) F(T, fabs##f, (T)) F(T, erf##f, (T)) \
  F(T, erfc##f, (T)) F(T, lgamma##f, (T)) F(T, tgamma##f, (T)) F(T, ceil##f, (T)) F(T, floor##f, (T)) \
  F(T, nearbyint##f, (T)) F(T, rint##f, (T)) F(T, round##f, (T)) F(T, trunc##f, (T)) \
  F(T, atan2##f, (T, T)) F(T, pow##f, (T, T)) F(T, hypot##f, (T, T)) F(T, fmod##f, (T, T)) \
  F(T, remainder##f, (T, T)) F(T, copysign##f, (T, T)) F(T, nextafter##f, (T, T)) F(T, fdim##f, (T, T)) \
  F(T, fmax##f, (T, T)) F(T, fmin##f, (T, T)) F(T, fma##f, (T, T, T)) F(T, frexp##f, (T, int *)) \
  F(T, ldexp##f, (T, int)) F(T, scalbn##f, (T, int)) F(T, scalbln##f, (T, long)) F(T, modf##f, (T, T *)) \
  F(T, remquo##f, (T, T, int *)) F(T, nan##f, (const char *)) F(int, ilogb##f, (T)) F(long, lrint##f, (T)) \
  F(long, lround##f, (T)) F(long long, llrint##f, (T)) F(long long, llround##f, (T)) \
  F(void, sincos##f, (T, T *, T *))
#define __CUDAJIT_MATH(F) \
  __CUDAJIT_MATH_IN(F, double, ) __CUDAJIT_MATH_IN(F, float, f) __CUDAJIT_MATH_IN(F, long double, l)

#define __CUDAJIT_STRING(F) \
  F(void *, memcpy, (void *, const void *, size_t)) F(void *, memmove, (void *, const void *, size_t)) \
  F(void *, memset, (void *, int, size_t)) F(int, memcmp, (const void *, const void *, size_t)) \
  F(int, bcmp, (const void *, const void *, size_t)) F(void *, memchr, (const void *, int, size_t)) \
  F(void *, memrchr, (const void *, int, size_t)) F(size_t, strlen, (const char *)) \
  F(size_t, strnlen, (const char *, size_t)) F(int, strcmp, (const char *, const char *)) \
  F(int, strncmp, (const char *, const char *, size_t)) F(char *, strcpy, (char *, const char *)) \
  F(char *, stpcpy, (char *, const char *)) F(char *, strncpy, (char *, const char *, size_t)) \
  F(char *, strcat, (char *, const char *)) F(char *, strncat, (char *, const char *, size_t)) \
  F(char *, strchr, (const char *, int)) F(char *, strrchr, (const char *, int)) \
  F(char *, strstr, (const char *, const char *)) F(char *, strpbrk, (const char *, const char *)) \
  F(size_t, strspn, (const char *, const char *)) F(size_t, strcspn, (const char *, const char *))

#define __CUDAJIT_STDIO(F) \
  F(int, printf, (const char *, ...)) F(int, sprintf, (char *, const char *, ...)) \
  F(int, snprintf, (char *, size_t, const char *, ...)) F(int, vprintf, (const char *, __builtin_va_list)) \
  F(int, vsnprintf, (char *, size_t, const char *, __builtin_va_list)) F(int, puts, (const char *)) \
  F(int, putchar, (int))

#define __CUDAJIT_STDLIB(F) \
  F(void *, malloc, (size_t)) F(void *, calloc, (size_t, size_t)) F(void *, realloc, (void *, size_t)) \
  F(void *, aligned_alloc, (size_t, size_t)) F(void, free, (void *)) F(int, abs, (int)) F(long, labs, (long)) \
  F(long long, llabs, (long long)) F(div_t, div, (int, int)) F(ldiv_t, ldiv, (long, long)) \
  F(lldiv_t, lldiv, (long long, long long)) F(int, atoi, (const char *)) F(double, strtod, (const char *, char **)) \
  F(long, strtol, (const char *, char **, int)) F(unsigned long, strtoul, (const char *, char **, int)) \
  F(void, qsort, (void *, size_t, size_t, int (*)(const void *, const void *))) \
  F(void *, bsearch, (const void *, const void *, size_t, size_t, int (*)(const void *, const void *)))
/* clang-format on */

#ifdef __cplusplus
#define __CUDAJIT_DECLARE(result, name, parameters) extern "C" result name parameters;
#else
#define __CUDAJIT_DECLARE(result, name, parameters) result name parameters;
#endif

#endif
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
