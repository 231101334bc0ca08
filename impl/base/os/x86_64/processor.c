// The implementation of base/os/processor.h for x86-64.
#include "base/os/processor.h"

#include <cpuid.h>
#include <immintrin.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool has(unsigned word, unsigned bits) { return (word & bits) == bits; }

unsigned cj_processor_level(void) {
  enum { AVX_STATE = 0x06, AVX512_STATE = 0xe6 };
  unsigned ignored;
  unsigned basic = 0;
  unsigned newer = 0;
  unsigned extended = 0;
  __get_cpuid(1, &ignored, &ignored, &basic, &ignored);
  __get_cpuid_count(7, 0, &ignored, &newer, &ignored, &ignored);
  __get_cpuid(0x80000001, &ignored, &ignored, &extended, &ignored);
  if (!has(basic, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B) ||
      !has(extended, bit_LAHF_LM))
    return 1;
  unsigned saved = 0;
  if (has(basic, bit_OSXSAVE)) __asm__("xgetbv" : "=a"(saved), "=d"(ignored) : "c"(0));
  if (!has(saved, AVX_STATE) || !has(basic, bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) ||
      !has(newer, bit_AVX2 | bit_BMI | bit_BMI2) || !has(extended, bit_LZCNT))
    return 2;
  return has(saved, AVX512_STATE) &&
                 has(newer, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL)
             ? 4
             : 3;
}

void cj_processor_name(char *name, size_t size) {
  unsigned words[13] = {0};
  for (unsigned *part = words, leaf = 0x80000002; part < words + 12; part += 4)
    __get_cpuid(leaf++, part, part + 1, part + 2, part + 3);
  const char *text = (const char *)words + strspn((const char *)words, " ");
  int length = (int)strlen(text);
  while (length && text[length - 1] == ' ') length--;
  snprintf(name, size, "%.*s", length, text);
}

// Intel and AMD describe each cache in the same way, but under different leaves.
uint64_t cj_largest_cache_bytes(void) {
  static const unsigned leaves[] = {4, 0x8000001d};
  uint64_t largest = 0;
  for (size_t i = 0; i < sizeof leaves / sizeof *leaves; i++)
    for (unsigned cache = 0, kind, shape, sets, unused;
         cache < 8 && __get_cpuid_count(leaves[i], cache, &kind, &shape, &sets, &unused) &&
         kind % 32;
         cache++) {
      uint64_t ways = (shape >> 22) + 1;
      uint64_t bytes =
          ways * ((shape >> 12) % 1024 + 1) * (shape % 4096 + 1) * (sets + UINT64_C(1));
      if (bytes > largest) largest = bytes;
    }
  return largest;
}

uint64_t cj_cycles(void) { return __builtin_ia32_rdtsc(); }
void cj_pause(void) { __builtin_ia32_pause(); }

cj_rounding cj_swap_rounding(cj_rounding rounding) {
  enum { SHIFT = 13, MASK = 3 };
  unsigned mode = _mm_getcsr();
  _mm_setcsr((mode & ~((unsigned)MASK << SHIFT)) | (unsigned)rounding << SHIFT);
  return (cj_rounding)(mode >> SHIFT & MASK);
}

__attribute__((target("fma"))) float cj_fuse_floats(float a, float b, float c) {
  return _mm_cvtss_f32(_mm_fmadd_ss(_mm_set_ss(a), _mm_set_ss(b), _mm_set_ss(c)));
}

__attribute__((target("fma"))) double cj_fuse_doubles(double a, double b, double c) {
  return _mm_cvtsd_f64(_mm_fmadd_sd(_mm_set_sd(a), _mm_set_sd(b), _mm_set_sd(c)));
}

float cj_root_of_float(float a) { return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(a))); }
double cj_root_of_double(double a) { return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(a))); }
