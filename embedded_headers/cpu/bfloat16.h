// bfloat16 operations, which the code generator would otherwise turn into a function call for each
// lane. Values are passed as their bits.
#pragma once

#define WITHIN_CALLER EXPORT __attribute__((always_inline))

WITHIN_CALLER float __cpu_bfloat16_widen(unsigned short x) { return as<float>(u64(x) << 16); }

WITHIN_CALLER unsigned short __cpu_bfloat16_round(float x) {
  return static_cast<unsigned short>(is_nan(x) ? 0x7fff
                                               : (top(x) + 0x7fff + (top(x) >> 16 & 1)) >> 16);
}

// The sum is rounded to a float first. If that lands on a tie between two bfloat16 values, the
// rounding error decides the direction.
WITHIN_CALLER unsigned short __cpu_bfloat16_fuse(float a, float b, float c) {
  double product = double(a) * double(b);
  double sum = product + double(c);
  double part = sum - product;
  auto near = float(sum);
  double lost = (sum - double(near)) + ((product - (sum - part)) + (double(c) - part));
  bool breaks_tie = (top(near) & 0xffff) == 0x8000 && lost != 0;
  return __cpu_bfloat16_round(with_top(near, top(near) + (!breaks_tie                ? 0
                                                          : (lost > 0) == (near > 0) ? 1
                                                                                     : ~0U)));
}
