// The functions that generated code calls for operations that the processor has no instruction for.
#include "base/error.h"
#include "embedded_headers/cpu/abi.h"
#include "run/cpu/object.h"

#include <string.h>

uintptr_t cj_import_find(const cj_import *table, size_t count, const char *name) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(table[i].name, name) == 0) return (uintptr_t)table[i].address;
  return 0;
}

// Rounds to nearest in a 16-bit format with that many fraction bits. The ABI expects the result in
// the low bits of a floating-point register, so we return it as a float.
static float narrow(double x, int fraction_bits) {
  const uint32_t infinity = 0x7fffU >> fraction_bits << fraction_bits;
  const int least_exponent = 1 - (int)(infinity >> (fraction_bits + 1));
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
  int below = exponent < least_exponent ? least_exponent - exponent : 0;
  int dropped = 52 - fraction_bits + below;
  uint64_t digits = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
  uint64_t size = 0;
  if (dropped < 64)
    size = (digits + (UINT64_C(1) << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
  size += (uint64_t)(exponent + below - least_exponent) << fraction_bits;
  uint32_t result =
      x != x ? 0x7fffU
             : (uint32_t)(size < infinity ? size : infinity) | (uint32_t)(bits >> 63 << 15);
  float in_register;
  memcpy(&in_register, &result, sizeof result);
  return in_register;
}

CJ_CPU_CALL static float half_of_double(double x) { return narrow(x, 10); }
CJ_CPU_CALL static float half_of_float(float x) { return narrow(x, 10); }
CJ_CPU_CALL static float bfloat16_of_double(double x) { return narrow(x, 7); }

// Generated code widens and narrows a bfloat16 even when it only moves the value. A NaN must keep
// its bits through that, or the compare-and-swap loop of an atomic addition would never end.
CJ_CPU_CALL static float bfloat16_of_float(float x) {
  uint32_t bits;
  memcpy(&bits, &x, sizeof bits);
  if (bits & 0xffff) return narrow(x, 7);
  bits >>= 16;
  memcpy(&x, &bits, sizeof x);
  return x;
}

float cj_float_of_half(uint16_t half) {
  // The half's exponent and fraction, read as a float's, give a value that is too small by the
  // difference of the exponent biases.
  uint32_t bits = (half & 0x7fffU) << 13 | ((half & 0x7c00) == 0x7c00 ? 0x7f800000U : 0);
  float size;
  memcpy(&size, &bits, sizeof size);
  return size * (half >> 15 ? -0x1p112F : 0x1p112F);
}

CJ_CPU_CALL static float float_of_half(float in_register) {
  uint16_t half;
  memcpy(&half, &in_register, sizeof half);
  return cj_float_of_half(half);
}

uintptr_t cj_import_helper(const char *name) {
  static const cj_import table[] = {{"__truncsfhf2", (void (*)(void))half_of_float},
                                    {"__extendhfsf2", (void (*)(void))float_of_half},
                                    {"__truncdfhf2", (void (*)(void))half_of_double},
                                    {"__truncdfbf2", (void (*)(void))bfloat16_of_double},
                                    {"__truncsfbf2", (void (*)(void))bfloat16_of_float}};
  uintptr_t address = cj_import_find(table, CJ_COUNT(table), name);
  if (!address) address = cj_import_find(cj_system_helpers, cj_system_helper_count, name);
  return address ? address : cj_import_find(cj_own_helpers, cj_own_helper_count, name);
}
