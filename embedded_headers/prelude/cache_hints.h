// Loads and stores with a hint for the caches. Any type of 1, 2, 4, 8 or 16 bytes moves as words.
#pragma once

#define __CUDAJIT_LOAD_AS(hint, Word, type, reg)                                                   \
  __CUDAJIT_INLINE Word __cudajit_ld##hint(const Word *from) {                                     \
    Word value;                                                                                    \
    __asm__ volatile("ld.global." #hint type " %0, [%1];"                                          \
                     : "=" reg(value)                                                              \
                     : "l"(__cvta_generic_to_global(from))                                         \
                     : "memory");                                                                  \
    return value;                                                                                  \
  }
#define __CUDAJIT_STORE_AS(hint, Word, type, reg)                                                  \
  __CUDAJIT_INLINE void __cudajit_st##hint(Word *to, Word value) {                                 \
    __asm__ volatile("st.global." #hint type " [%0], %1;" ::"l"(__cvta_generic_to_global(to)),     \
                     reg(value)                                                                    \
                     : "memory");                                                                  \
  }
#define __CUDAJIT_WORDS(MOVE, hint)                                                                \
  MOVE(hint, unsigned char, ".u8", "h")                                                            \
  MOVE(hint, unsigned short, ".u16", "h")                                                          \
  MOVE(hint, unsigned, ".u32", "r")                                                                \
  MOVE(hint, unsigned long long, ".u64", "l")

template <size_t> struct __cudajit_word;
template <> struct __cudajit_word<1> {
  typedef unsigned char type;
};
template <> struct __cudajit_word<2> {
  typedef unsigned short type;
};
template <> struct __cudajit_word<4> {
  typedef unsigned type;
};
template <> struct __cudajit_word<8> {
  typedef unsigned long long type;
};
template <> struct __cudajit_word<16> {
  typedef ulonglong2 type;
};
template <class T> struct __cudajit_same {
  typedef T type;
};

#define __CUDAJIT_LOAD(hint)                                                                       \
  __CUDAJIT_WORDS(__CUDAJIT_LOAD_AS, hint)                                                         \
  __CUDAJIT_INLINE ulonglong2 __cudajit_ld##hint(const ulonglong2 *from) {                         \
    ulonglong2 value;                                                                              \
    __asm__ volatile("ld.global." #hint ".v2.u64 {%0, %1}, [%2];"                                  \
                     : "=l"(value.x), "=l"(value.y)                                                \
                     : "l"(__cvta_generic_to_global(from))                                         \
                     : "memory");                                                                  \
    return value;                                                                                  \
  }                                                                                                \
  template <class T> __CUDAJIT_INLINE T __ld##hint(const T *from) {                                \
    return __builtin_bit_cast(                                                                     \
        T, __cudajit_ld##hint((const typename __cudajit_word<sizeof(T)>::type *)from));            \
  }
#define __CUDAJIT_STORE(hint)                                                                      \
  __CUDAJIT_WORDS(__CUDAJIT_STORE_AS, hint)                                                        \
  __CUDAJIT_INLINE void __cudajit_st##hint(ulonglong2 *to, ulonglong2 value) {                     \
    __asm__ volatile("st.global." #hint                                                            \
                     ".v2.u64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(to)),                \
                     "l"(value.x), "l"(value.y)                                                    \
                     : "memory");                                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  __CUDAJIT_INLINE void __st##hint(T *to, typename __cudajit_same<T>::type value) {                \
    typedef typename __cudajit_word<sizeof(T)>::type Word;                                         \
    __cudajit_st##hint((Word *)to, __builtin_bit_cast(Word, value));                               \
  }
__CUDAJIT_LOAD(ca)
__CUDAJIT_LOAD(cg)
__CUDAJIT_LOAD(cs)
__CUDAJIT_LOAD(lu)
__CUDAJIT_LOAD(cv)
__CUDAJIT_STORE(wb)
__CUDAJIT_STORE(cg)
__CUDAJIT_STORE(cs)
__CUDAJIT_STORE(wt)

#undef __CUDAJIT_LOAD_AS
#undef __CUDAJIT_STORE_AS
#undef __CUDAJIT_WORDS
#undef __CUDAJIT_LOAD
#undef __CUDAJIT_STORE
