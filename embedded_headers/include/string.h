// The prelude declares memcpy and memset.
#pragma once

__CUDAJIT_INLINE void *memmove(void *__to, const void *__from, size_t __size) {
  return __builtin_memmove(__to, __from, __size);
}

inline int memcmp(const void *__a, const void *__b, size_t __size) {
  for (size_t __i = 0; __i < __size; __i++)
    if (int __order = ((const unsigned char *)__a)[__i] - ((const unsigned char *)__b)[__i])
      return __order;
  return 0;
}

inline const void *memchr(const void *__bytes, int __byte, size_t __size) {
  for (const char *__at = (const char *)__bytes; __size--; __at++)
    if (*__at == (char)__byte) return __at;
  return 0;
}

inline size_t strlen(const char *__text) {
  size_t __length = 0;
  while (__text[__length]) __length++;
  return __length;
}

inline int strncmp(const char *__a, const char *__b, size_t __most) {
  for (; __most && *__a && *__a == *__b; __most--) __a++, __b++;
  return __most ? (unsigned char)*__a - (unsigned char)*__b : 0;
}

inline int strcmp(const char *__a, const char *__b) { return strncmp(__a, __b, ~(size_t)0); }

inline char *strcpy(char *__to, const char *__from) {
  return (char *)memcpy(__to, __from, strlen(__from) + 1);
}
