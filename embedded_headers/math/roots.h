// Roots and Euclidean norms.
#pragma once

EXPORT double __nv_rsqrt(double x) {
  if (!has_log(x)) return 1 / root(x);
  int exponent;
  double m = mantissa(x, exponent);
  if (exponent & 1) m *= 2;
  return (pair{1, 0} / root(pair{m, 0})).high * power_of_two(-(exponent >> 1));
}

// The cube root of |x| is the result times 2^third.
INLINE pair cube_root(double x, int &third) {
  int exponent;
  double m = mantissa(x, exponent);
  third = (exponent + 1200) / 3 - 400;
  m *= power_of_two(exponent - 3 * third);
  // Halley's iteration triples the digits of a straight line through (1, 1) and (8, 2).
  double y = (m + 6.6) * (1.0 / 7);
  for (int i = 0; i < 2; i++) y *= fused(y * y, y, 2 * m) / fused(2 * y * y, y, m);
  y -= fused(y * y, y, -m) / (3 * y * y);
  return ordered_sum(y, -(exact_product(y, y) * y + -m).high / (3 * y * y));
}

EXPORT double __nv_cbrt(double x) {
  if (!has_log(magnitude(x))) return x;
  int third;
  double y = cube_root(x, third).high;
  return with_sign(y * power_of_two(third), x);
}

EXPORT double __nv_rcbrt(double x) {
  if (!has_log(magnitude(x))) return 1 / x;
  int third;
  double y = (pair{1, 0} / cube_root(x, third)).high;
  return with_sign(y * power_of_two(-third), x);
}

// An infinite element wins over a NaN.
template <class Real> INLINE double length(int count, const Real *elements, bool reciprocal) {
  double largest = 0;
  for (int i = 0; i < count; i++) largest = __builtin_fmax(largest, magnitude(elements[i]));
  if (largest == infinity) return reciprocal ? 0 : infinity;
  double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  pair sum = {0, 0};
  for (int i = 0; i < count; i++)
    sum = sum + exact_product(elements[i] * scale, elements[i] * scale);
  if (sum.high == 0) return reciprocal ? infinity : 0;
  return reciprocal ? (pair{1, 0} / root(sum)).high * scale : root(sum).high / scale;
}

#define NORMS(Real, r, f, reciprocal)                                                              \
  EXPORT Real __nv_##r##norm##f(int count, const Real *elements) {                                 \
    return Real(length(count, elements, reciprocal));                                              \
  }                                                                                                \
  EXPORT Real __nv_##r##hypot##f(Real x, Real y) {                                                 \
    const Real elements[] = {x, y};                                                                \
    return Real(length(2, elements, reciprocal));                                                  \
  }                                                                                                \
  EXPORT Real __nv_##r##norm3d##f(Real x, Real y, Real z) {                                        \
    const Real elements[] = {x, y, z};                                                             \
    return Real(length(3, elements, reciprocal));                                                  \
  }                                                                                                \
  EXPORT Real __nv_##r##norm4d##f(Real x, Real y, Real z, Real w) {                                \
    const Real elements[] = {x, y, z, w};                                                          \
    return Real(length(4, elements, reciprocal));                                                  \
  }
NORMS(double, , , false)
NORMS(double, r, , true)
NORMS(float, , f, false)
NORMS(float, r, f, true)
