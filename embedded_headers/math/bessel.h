// Bessel functions. Below 8 their zeros are factored out, which keeps the relative error small near
// the zeros. From 8 on, J and Y are a modulus times a sine.
#pragma once

// J of order 0 or 1, or Y if `second_kind`, for x of at least 8.
template <int order, class Real> INLINE Real oscillation(Real x, bool second_kind) {
  Real root = quick_rsqrt(x);
  Real inverse = root * root;
  Real t = inverse * inverse;
  // The angle is x + pi/4, minus a quarter turn for order 1 and another for the second kind.
  auto [rest, quarters] = reduce(x);
  quarters -= order + second_kind;
  rest = fused(inverse, order ? phase1(t) : phase0(t), rest) +
         negated_if_odd(high<Real>(half_pi) / 2, quarters);
  Real value = root * (order ? modulus1(t) : modulus0(t)) * wide_sine(rest);
  return x == infinity<Real> ? 0 : negated_if_odd(value, (quarters + 1) >> 1);
}

template <int order, class Real> INLINE Real first_kind(Real x) {
  if (!(magnitude(x) < 8))
    return negated_if_odd(oscillation<order>(magnitude(x), false), order && has_sign(x));
  auto beside = [&](constant square) {
    return fused(x, x, -high<Real>(square)) - low<Real>(square);
  };
  // Expanded about x = 8, the polynomial's coefficients all have one sign, so nothing cancels.
  Real t = fused(-x, x, 64);
  if (order) return beside(j1_square0) * beside(j1_square1) * j1_near(t) * x;
  Real value = beside(j0_square0) * beside(j0_square1) * j0_near(t);
  return magnitude(x) < by_type<Real>(0x1p-6F, 0x1p-13) ? fused(x * x, -0.25, 1) : value;
}
EXPORT_UNARY(j0, first_kind<0>(x))
EXPORT_UNARY(j1, first_kind<1>(x))

GENERIC Real past_zero(Real x, constant zero) { return x - high<Real>(zero) - low<Real>(zero); }

GENERIC Real second_kind0(Real x) {
  if (x >= 8) return oscillation<0>(x, true);
  if (x >= Real(5.375)) return past_zero(x, y0_zero2) * y0_piece2(x - Real(6.6875));
  if (x >= Real(2.125)) return past_zero(x, y0_zero1) * y0_piece1(x - Real(3.75));
  if (x >= Real(0.625)) return past_zero(x, y0_zero0) * y0_piece0(x - Real(1.375));
  return fused(logarithm(x), y0_log_factor(x * x), y0_beside_log(x * x));
}
EXPORT_UNARY(y0, second_kind0(x))

GENERIC Real second_kind1(Real x) {
  if (x >= 8) return oscillation<1>(x, true);
  if (x >= Real(6.75)) return past_zero(x, y1_zero2) * y1_piece2(x - Real(7.375));
  if (x >= Real(3.75)) return past_zero(x, y1_zero1) * y1_piece1(x - Real(5.25));
  if (x >= Real(1.25)) return past_zero(x, y1_zero0) * y1_piece0(x - Real(2.5));
  if (x == 0) return -infinity<Real>;
  return fused(x, fused(logarithm(x), y1_log_factor(x * x), y1_beside_log(x * x)),
               -high<Real>(two_over_pi) / x);
}
EXPORT_UNARY(y1, second_kind1(x))

// Runs the recurrence from orders 0 and 1 up to order n. That direction is stable for Y, and for J
// while the order is below x.
GENERIC Real recur_upward(int n, Real x, Real before, Real last) {
  // We keep 2 / x in two parts, because its rounding error would add up over the steps.
  Real step = 2 / x;
  Real step_low = x > 1 && is_finite(x) ? fused(-step, x, 2) * step * Real(0.5) : 0;
  Real k = 1;
#pragma nounroll
  for (int left = n - 1; left > 0; left--, k++) {
    Real next = fused(fused(k, step, k * step_low), last, -before);
    before = last;
    last = next;
  }
  return n ? last : before;
}

// Miller's method. Run downwards from far above n, the recurrence gives each J(k) times a common
// factor. The identity J(0) + 2 J(2) + 2 J(4) + ... = 1 then determines that factor.
GENERIC Real recur_downward(int n, Real x) {
  if (x < Real(0x1p-28)) {
    Real first_term = 1;
#pragma nounroll
    for (int k = 1; k <= n && first_term != 0; k++) first_term *= x / Real(2 * k);
    return first_term;
  }
  Real step = 2 / x;
  Real step_low = fused(-step, x, 2) * step * Real(0.5);
  unsigned start = unsigned(n) + unsigned(approximate_root(float(n) * (is_float<Real> ? 14 : 60))) +
                   (is_float<Real> ? 6 : 14);
  Real k = Real(start);
  Real above = 0;
  Real last = 1;
  Real sum = 0;
  Real wanted = 0;
#pragma nounroll
  for (unsigned order = start; order > 0; order--, k--) {
    if (order == unsigned(n)) wanted = last;
    if (order % 2 == 0) sum += last;
    Real next = fused(fused(k, step, k * step_low), last, -above);
    above = last;
    last = next;
    if (RARELY(!is_below(last, Real(0x1p60)))) {
      constexpr Real down = Real(0x1p-60);
      above *= down, last *= down, sum *= down, wanted *= down;
    }
  }
  return wanted / fused(sum, 2, last);
}

GENERIC Real first_kind_of_order(int n, Real x) {
  if (n < 0) return not_a_number<Real>;
  Real a = magnitude(x);
  Real value = n > 1 && a <= Real(n) ? recur_downward(n, a)
                                     : recur_upward(n, a, first_kind<0>(a), first_kind<1>(a));
  return negated_if_odd(value, has_sign(x) ? unsigned(n) : 0);
}
EXPORT_BOTH(Real, jn, (int n, Real x), first_kind_of_order(n, x))

GENERIC Real second_kind_of_order(int n, Real x) {
  if (n < 0 || !(x >= 0)) return not_a_number<Real>;
  Real value = recur_upward(n, magnitude(x), second_kind0(x), second_kind1(x));
  // After an overflow the recurrence subtracts one infinity from another, which gives a NaN.
  return is_nan(value) ? -infinity<Real> : value;
}
EXPORT_BOTH(Real, yn, (int n, Real x), second_kind_of_order(n, x))

template <int order, class Real> INLINE Real modified(Real x) {
  Real t = x * x;
  if (t < 64) return order ? fused(x * t, i1_near(t), x * Real(0.5)) : fused(t, i0_near(t), 1);
  Real a = at_most(magnitude(x), by_type<Real>(93, 715));
  Real root = quick_rsqrt(a);
  Real factor = root * (order ? i1_far(root * root) : i0_far(root * root));
  // exp(a) alone overflows earlier than the result does, so times_exp computes the whole product.
  Real value = times_exp(factor * 64, {a, 0}, 6);
  return order ? with_sign(value, x) : value;
}
EXPORT_UNARY(cyl_bessel_i0, modified<0>(x))
EXPORT_UNARY(cyl_bessel_i1, modified<1>(x))
