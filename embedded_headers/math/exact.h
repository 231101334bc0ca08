// Functions whose results are exact: rounding, and taking a number apart.
#pragma once

// Adds just under a half, because an exact half could make the sum round up to the next integer.
GENERIC Real plus_half(Real x) {
  return x + with_sign(by_type<Real>(0x1.fffffep-2F, 0x1.fffffffffffffp-2), x);
}
EXPORT_UNARY(round, truncated(plus_half(x)))
EXPORT_BOTH(i64, llround, (Real x), saturated_integer(plus_half(x)))

EXPORT_BOTH(Real, fdim, (Real x, Real y), x <= y ? 0 : x - y)

GENERIC Real fraction(Real x, Real &whole) {
  whole = truncated(x);
  return with_sign(x == whole ? 0 : x - whole, x);
}
EXPORT_BOTH(Real, modf, (Real x, Real *whole), fraction(x, *whole))

// If x is ordinary (finite and not 0), then x = mantissa 2^exponent with 1 <= |mantissa| < 2.
template <class Real> struct decomposed {
  Real mantissa;
  int exponent;
  bool ordinary;
};
GENERIC decomposed<Real> decompose(Real x) {
  bool denormal = top_of_magnitude(x) < top(least_normal<Real>);
  Real normal = denormal ? x * Real(0x1p64) : x;
  unsigned mask = top(infinity<Real>);
  unsigned field = (top(normal) & mask) >> exponent_shift<Real>;
  return {with_top(normal, (top(normal) & ~mask) | top(Real(1))),
          int(field) - (denormal ? bias<Real> + 64 : bias<Real>), field - 1 < 2 * bias<Real>};
}

// The exponent of a normal number.
GENERIC int exponent_of(Real x) {
  return int(top_of_magnitude(x) >> exponent_shift<Real>) - bias<Real>;
}
GENERIC bool is_normal(Real x) {
  return unsigned(exponent_of(x) + bias<Real> - 1) < 2 * bias<Real>;
}

GENERIC Real take_exponent(Real x, int &exponent) {
  exponent = exponent_of(x) + 1;
  if (RARELY(!is_normal(x))) {
    decomposed<Real> parts = decompose(x);
    exponent = parts.ordinary ? parts.exponent + 1 : 0;
    return parts.ordinary ? with_exponent_added(parts.mantissa, -1) : x + x;
  }
  return with_exponent_added(x, -exponent);
}
EXPORT_BOTH(Real, frexp, (Real x, int *exponent), take_exponent(x, *exponent))

GENERIC int integer_exponent(Real x) {
  if (RARELY(!is_normal(x))) {
    decomposed<Real> parts = decompose(x);
    if (parts.ordinary) return parts.exponent;
    return magnitude(x) == infinity<Real> ? __INT_MAX__ : -__INT_MAX__ - 1;
  }
  return exponent_of(x);
}
EXPORT_BOTH(int, ilogb, (Real x), integer_exponent(x))

GENERIC Real real_exponent(Real x) {
  if (RARELY(!is_normal(x))) {
    decomposed<Real> parts = decompose(x);
    return parts.ordinary ? Real(parts.exponent) : x == 0 ? -infinity<Real> : magnitude(x);
  }
  return Real(exponent_of(x));
}
EXPORT_UNARY(logb, real_exponent(x))

GENERIC Real times_power_of_two(Real x, int n) {
  constexpr int most = bias<Real>;
  if (RARELY(n > most || n <= -most)) {
    // A downward step is smaller than it could be, to avoid rounding twice: if this step has to
    // round, the later ones make the result 0.
    int step = n > 0 ? most : precision<Real> + 1 - most;
#pragma nounroll
    for (int i = 0; i < 2 && (n > most || n <= -most); i++, n -= step)
      x *= power_of_two<Real>(step);
    n = larger(smaller(n, most), 1 - most);
  }
  return x * power_of_two<Real>(n);
}
EXPORT_BOTH(Real, ldexp, (Real x, int n), times_power_of_two(x, n))
EXPORT_BOTH(Real, scalbn, (Real x, int n), times_power_of_two(x, n))

template <class Bits, class Real> INLINE Real next_after(Real x, Real y) {
  Bits step = (x < y) != has_sign(x) ? Bits(1) : ~Bits(0);
  Real next = __builtin_bit_cast(Real, __builtin_bit_cast(Bits, x) + step);
  if (RARELY(!__builtin_islessgreater(x, y) || x == 0)) {
    if (__builtin_isunordered(x, y)) return x + y;
    return x == y ? y : with_sign(__builtin_bit_cast(Real, Bits(1)), y);
  }
  return next;
}
EXPORT double __nv_nextafter(double x, double y) { return next_after<u64>(x, y); }
EXPORT float __nv_nextafterf(float x, float y) { return next_after<unsigned>(x, y); }
