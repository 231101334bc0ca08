// Finds which x86-64 level this processor and its operating system support, as the psABI defines
// the levels.
#include "target/target.h"

#ifdef __x86_64__
#include <cpuid.h>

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
#else
unsigned cj_processor_level(void) { return 0; }
#endif
