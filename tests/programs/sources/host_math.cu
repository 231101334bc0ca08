// Host code whose library calls the compiler replaces.
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <random>

static float value_of(unsigned half) {
  return half < 0x400 ? std::ldexp(float(half), -24)
                      : std::ldexp(float(0x400 + half % 0x400), int(half / 0x400) - 25);
}

static bool rounds(float x, unsigned expected) {
  if (__half_raw(__float2half(x)).x == expected &&
      __half_raw(__float2half(-x)).x == (expected | 0x8000))
    return true;
  std::printf("%a does not give %#x\n", x, expected);
  return false;
}

int main() {
  for (unsigned half = 0; half < 0x10000; half++) {
    unsigned size = half % 0x8000;
    float got = __half2float(__half_raw{(unsigned short)half});
    if (std::signbit(got) != (half >= 0x8000) ||
        (size > 0x7c00 ? !std::isnan(got)
                       : std::fabs(got) != (size < 0x7c00 ? value_of(size) : INFINITY)))
      return std::printf("the half %x gives %a\n", half, got);
  }
  // Every half, and the floats around the midpoint above it.
  for (unsigned half = 0; half < 0x7c00; half++) {
    float middle = (value_of(half) + value_of(half + 1)) / 2;
    if (!rounds(value_of(half), half) || !rounds(std::nextafter(middle, 0.0F), half) ||
        !rounds(middle, half + half % 2) || !rounds(std::nextafter(middle, INFINITY), half + 1))
      return 1;
  }
  volatile float odd[] = {1e-45F, 3e38F, INFINITY, NAN};
  if (!rounds(odd[0], 0) || !rounds(odd[1], 0x7c00) || !rounds(odd[2], 0x7c00) ||
      !std::isnan(__half2float(__float2half(odd[3]))))
    return 1;

  // This takes two of the generator's numbers, 48271 and 182605794, which start at 1.
  std::minstd_rand generator;
  const double range = 2147483646;
  if (std::fabs(std::generate_canonical<double, 53>(generator) -
                (48270 / range + 182605793) / range) > 1e-15)
    return 1;
  std::puts("passed");
}
