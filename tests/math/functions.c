#include "functions.h"

#include <limits.h>

#define R MPFR_RNDN
#define REFERENCE(name) static void name##_of(mpfr_t r, mpfr_t in[OPERANDS])
#define LOCAL(name) MPFR_DECL_INIT(name, 200)
#define ONE(name)                                                                                  \
  REFERENCE(name) { mpfr_##name(r, in[0], R); }
#define TWO(name)                                                                                  \
  REFERENCE(name) { mpfr_##name(r, in[0], in[1], R); }
#define RECIPROCAL(name)                                                                           \
  REFERENCE(r##name) { name##_of(r, in), mpfr_ui_div(r, 1, r, R); }

// Rounding to odd avoids double rounding when the result is later rounded to float or double, which
// matters for the functions that must be correctly rounded. `excess` is MPFR's ternary value.
static void make_odd(mpfr_t r, int excess) {
  if (excess && mpfr_regular_p(r) && mpfr_min_prec(r) < mpfr_get_prec(r))
    (excess > 0 ? mpfr_nextbelow : mpfr_nextabove)(r);
}
REFERENCE(sqrt) { make_odd(r, mpfr_sqrt(r, in[0], R)); }
REFERENCE(dim) { make_odd(r, mpfr_dim(r, in[0], in[1], R)); }

// clang-format off
ONE(sin) ONE(cos) ONE(tan) ONE(sinpi) ONE(cospi) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh)
ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log)
ONE(log2) ONE(log10) ONE(log1p) ONE(cbrt) ONE(erf) ONE(erfc) ONE(gamma) ONE(j0) ONE(j1)
ONE(y0) ONE(y1) ONE(abs) ONE(rint) ONE(rint_ceil) ONE(rint_floor) ONE(rint_trunc) ONE(rint_round)
TWO(atan2) TWO(pow) TWO(hypot) TWO(fmod) TWO(remainder) TWO(min) TWO(max) TWO(copysign)
RECIPROCAL(sqrt) RECIPROCAL(cbrt) RECIPROCAL(hypot)

static long order(mpfr_t in[OPERANDS]) { return mpfr_get_si(in[1], R); }
// clang-format on

static bool is_huge(mpfr_t x) { return !mpfr_nan_p(x) && mpfr_cmpabs_ui(x, 1000000000) > 0; }

REFERENCE(fma) { make_odd(r, mpfr_fma(r, in[0], in[1], in[2], R)); }
REFERENCE(ldexp) { mpfr_mul_2si(r, in[0], order(in), R); }
REFERENCE(powi) { mpfr_pow_si(r, in[0], order(in), R); }
REFERENCE(jn) { mpfr_jn(r, order(in), in[0], R); }
REFERENCE(yn) { mpfr_yn(r, order(in), in[0], R); }
REFERENCE(lgamma) { mpfr_lgamma(r, &(int){0}, in[0], R); }

REFERENCE(div) { make_odd(r, mpfr_div(r, in[0], in[1], R)); }
REFERENCE(rcp) { make_odd(r, mpfr_ui_div(r, 1, in[0], R)); }

#define POWER(name, exponent)                                                                      \
  REFERENCE(name) { mpfr_set_d(r, exponent, R), mpfr_pow(r, in[0], r, R); }
// clang-format off
POWER(square, 2) POWER(cube, 3) POWER(fourth, 4) POWER(inverse, -1) POWER(inverse_square, -2)
POWER(root, 0.5) POWER(inverse_root, -0.5) POWER(root_cubed, 1.5)

REFERENCE(norm3) { hypot_of(r, in), mpfr_hypot(r, r, in[2], R); }
// clang-format on
REFERENCE(norm4) { norm3_of(r, in), mpfr_hypot(r, r, in[3], R); }
RECIPROCAL(norm3)
RECIPROCAL(norm4)

REFERENCE(fraction) {
  LOCAL(whole);
  mpfr_modf(whole, r, in[0], R);
}

REFERENCE(mantissa) { mpfr_frexp(&(mpfr_exp_t){0}, r, in[0], R); }
REFERENCE(exponent) { mpfr_set_si(r, mpfr_regular_p(in[0]) ? mpfr_get_exp(in[0]) : 0, R); }

REFERENCE(logb) {
  mpfr_abs(r, in[0], R);
  mpfr_log2(r, r, MPFR_RNDD);
  mpfr_floor(r, r);
}

REFERENCE(ilogb) {
  if (mpfr_regular_p(in[0])) logb_of(r, in);
  else mpfr_set_si(r, mpfr_inf_p(in[0]) ? INT_MAX : INT_MIN, R);
}

REFERENCE(quotient_bits) {
  long quotient = 0;
  mpfr_remquo(r, &quotient, in[0], in[1], R);
  mpfr_set_si(r, mpfr_nan_p(r) ? 0 : quotient % 8, R);
}

REFERENCE(erfcx) {
  LOCAL(t);
  if (is_huge(in[0]) && mpfr_sgn(in[0]) > 0) { // 1 / (x sqrt(pi)) is then exact to 2^-60
    mpfr_const_pi(t, R), mpfr_rec_sqrt(t, t, R), mpfr_div(r, t, in[0], R);
    return;
  }
  mpfr_sqr(t, in[0], R), mpfr_exp(t, t, R), mpfr_erfc(r, in[0], R), mpfr_mul(r, r, t, R);
}

REFERENCE(normcdf) {
  mpfr_sqrt_ui(r, 2, R), mpfr_div(r, in[0], r, R), mpfr_neg(r, r, R);
  mpfr_erfc(r, r, R), mpfr_div_2ui(r, r, 1, R);
}

// Solves erf(r) = y by Newton's method, or with `complement` log erfc(r) = log y. Both functions
// are concave, so the method converges from any start on the correct side of the root.
static void invert(mpfr_t r, mpfr_t y, bool complement) {
  LOCAL(value);
  LOCAL(slope);
  LOCAL(step);
  mpfr_set_zero(r, 1);
  if (complement) mpfr_log(r, y, R), mpfr_neg(r, r, R), mpfr_sqrt(r, r, R);
  do {
    mpfr_const_pi(step, R), mpfr_rec_sqrt(step, step, R), mpfr_mul_2ui(step, step, 1, R);
    mpfr_sqr(slope, r, R), mpfr_neg(slope, slope, R), mpfr_exp(slope, slope, R);
    mpfr_mul(slope, slope, step, R);
    if (complement) {
      mpfr_erfc(value, r, R), mpfr_div(step, value, y, R), mpfr_log(step, step, R);
      mpfr_mul(step, step, value, R);
    } else {
      mpfr_erf(value, r, R), mpfr_sub(step, y, value, R);
    }
    mpfr_div(step, step, slope, R), mpfr_add(r, r, step, R);
  } while (mpfr_regular_p(step) && mpfr_get_exp(step) > mpfr_get_exp(r) - 40);
}

// erfinv of x, given also 1 - |x| to full precision.
static void inverse_erf(mpfr_t r, mpfr_t x, mpfr_t gap) {
  if (mpfr_nan_p(gap) || mpfr_sgn(gap) < 0) mpfr_set_nan(r);
  else if (mpfr_zero_p(gap)) mpfr_set_inf(r, 1);
  else if (mpfr_cmp_d(gap, 0.5) < 0) invert(r, gap, true);
  else invert(r, x, false);
  mpfr_copysign(r, r, x, R);
}

REFERENCE(erfinv) {
  LOCAL(gap);
  mpfr_abs(gap, in[0], R), mpfr_ui_sub(gap, 1, gap, R);
  inverse_erf(r, in[0], gap);
}

static void inverse_erfc(mpfr_t r, mpfr_t y) {
  LOCAL(x);
  LOCAL(gap);
  mpfr_ui_sub(x, 1, y, R), mpfr_ui_sub(gap, 2, y, R), mpfr_min(gap, gap, y, R);
  inverse_erf(r, x, gap);
}

REFERENCE(erfcinv) { inverse_erfc(r, in[0]); }

REFERENCE(normcdfinv) {
  LOCAL(t);
  mpfr_mul_2ui(t, in[0], 1, R), inverse_erfc(r, t);
  mpfr_sqrt_ui(t, 2, R), mpfr_mul(r, r, t, R), mpfr_neg(r, r, R);
}

// The power series, whose terms are all positive; past 1000 the result overflows any double.
static void modified_bessel(mpfr_t r, mpfr_t x, unsigned long n) {
  LOCAL(term);
  mpfr_div_2ui(term, x, 1, R), mpfr_pow_ui(term, term, n, R), mpfr_set(r, term, R);
  if (mpfr_nan_p(x)) mpfr_set_nan(r);
  else if (mpfr_cmpabs_ui(x, 1000) > 0) mpfr_set_inf(r, mpfr_sgn(term));
  for (unsigned long k = 1;
       mpfr_regular_p(r) && mpfr_regular_p(term) && mpfr_get_exp(term) > mpfr_get_exp(r) - 90;
       k++) {
    mpfr_mul(term, term, x, R), mpfr_mul(term, term, x, R);
    mpfr_div_ui(term, term, 4 * k * (k + n), R), mpfr_add(r, r, term, R);
  }
}

REFERENCE(i0) { modified_bessel(r, in[0], 0); }
REFERENCE(i1) { modified_bessel(r, in[0], 1); }

#define ESTIMATE(name)                                                                             \
  static long double name##_about(const row in, __attribute__((unused)) double got)
#define FROM_C(name)                                                                               \
  ESTIMATE(name) { return name##l(in[0]); }
// clang-format off
FROM_C(erf) FROM_C(erfc) FROM_C(tgamma) FROM_C(j0) FROM_C(j1) FROM_C(y0) FROM_C(y1)

ESTIMATE(lgamma) { return lgammal_r(in[0], &(int){0}); }
// clang-format on
ESTIMATE(jn) { return jnl((int)in[1], in[0]); }
ESTIMATE(yn) { return ynl((int)in[1], in[0]); }

// The last factor makes up for the rounding of x, which erfc magnifies.
ESTIMATE(normcdf) {
  long double given = in[0];
  long double x = -given * M_SQRT1_2l;
  if (!(x > 2 && x < 30)) return erfcl(x) / 2;
  return erfcl(x) / 2 * (1 + fmal(x, x, -(x * x)) - fmal(given / 2, given, -(x * x)));
}

ESTIMATE(erfcx) {
  long double x = in[0];
  long double t = 1 / (2 * x * x);
  if (x > 100) return M_2_SQRTPIl / 2 / x * (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t))));
  return x < -30 ? INFINITY : erfcl(x) * expl(x * x) * (1 + fmal(x, x, -(x * x)));
}

// One step of Newton's method from x towards erf(x) = value, where 1 - |value| = gap.
static long double corrected_inverse(long double x, long double value, long double gap) {
  long double miss =
      gap < 0.5 ? copysignl(1, value) * (gap - erfcl(copysignl(1, value) * x)) : erfl(x) - value;
  return x - miss * expl(x * x) / M_2_SQRTPIl;
}
ESTIMATE(erfinv) { return corrected_inverse(got, in[0], 1 - fabsl(in[0])); }
ESTIMATE(erfcinv) { return corrected_inverse(got, 1.0L - in[0], fminl(in[0], 2.0L - in[0])); }
ESTIMATE(normcdfinv) {
  return M_SQRT2l *
         corrected_inverse(got * M_SQRT1_2l, 2.0L * in[0] - 1, 2 * fminl(in[0], 1.0L - in[0]));
}

static long double modified_series(long double x, int n) {
  long double term = n ? x / 2 : 1;
  long double sum = fabsl(x) > 1000 ? term * INFINITY : term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 0x1p-70L; k++)
    sum += term = term * x * x / (4 * k * (k + n));
  return sum;
}
ESTIMATE(i0) { return modified_series(in[0], 0); }
ESTIMATE(i1) { return modified_series(in[0], 1); }

#define FAR_OUT 5e-12, 2.2e-6

// The bounds are those of the CUDA programming guide. It gives none for powi, norm and rnorm, for
// lgamma among its negative zeros, and for part of the range of jn and yn; those bounds are ours.
// For __cosf its editions give 2^-21.19 and 2^-21.41; the instruction meets only the first.
const math_function math_functions[] = {
    {"sin", X, sin_of, -100, 100, 2, 2},
    {"cos", X, cos_of, -100, 100, 2, 2},
    {"tan", X, tan_of, -100, 100, 2, 4},
    {"sinpi", X, sinpi_of, -10, 10, 2, 1},
    {"cospi", X, cospi_of, -10, 10, 2, 1},
    {"asin", X, asin_of, -1, 1, 2, 2},
    {"acos", X, acos_of, -1, 1, 2, 2},
    {"atan", X, atan_of, -4, 4, 2, 2},
    {"atan2", X_Y, atan2_of, -4, 4, 2, 3},
    {"sinh", X, sinh_of, -25, 25, 2, 3},
    {"cosh", X, cosh_of, -25, 25, 1, 2},
    {"tanh", X, tanh_of, -3, 3, 1, 2},
    {"asinh", X, asinh_of, -5, 5, 3, 3},
    {"acosh", X, acosh_of, 1, 3, 3, 4},
    {"atanh", X, atanh_of, -1, 1, 2, 3},
    {"exp", X, exp_of, -750, 720, 1, 2},
    {"exp2", X, exp2_of, -160, 140, 1, 2},
    {"exp10", X, exp10_of, -50, 50, 1, 2},
    {"expm1", X, expm1_of, -40, 40, 1, 1},
    {"log", X, log_of, 0, 3, 1, 1},
    {"log2", X, log2_of, 0, 3, 1, 1},
    {"log10", X, log10_of, 0, 3, 1, 2},
    {"log1p", X, log1p_of, -1, 2, 1, 1},
    {"pow", X_Y, pow_of, 0, 30, 2, 4},
    {"powi", X_N, powi_of, -2, 2, 2, 4},
    {"rsqrt", X, rsqrt_of, 0, 100, 1, 2},
    {"cbrt", X, cbrt_of, -10, 10, 1, 1},
    {"rcbrt", X, rcbrt_of, -10, 10, 1, 1},
    {"hypot", X_Y, hypot_of, -10, 10, 2, 3},
    {"rhypot", X_Y, rhypot_of, -10, 10, 1, 2},
    {"norm3d", X_Y_Z, norm3_of, -10, 10, 2, 3},
    {"rnorm3d", X_Y_Z, rnorm3_of, -10, 10, 1, 2},
    {"norm4d", X_Y_Z_W, norm4_of, -10, 10, 2, 3},
    {"rnorm4d", X_Y_Z_W, rnorm4_of, -10, 10, 1, 2},
    {"erf", X, erf_of, -4, 4, 2, 2, .estimate = erf_about},
    {"erfc", X, erfc_of, -3, 28, 5, 4, .estimate = erfc_about},
    {"erfcx", X, erfcx_of, -5, 20, 4, 4, .estimate = erfcx_about},
    {"erfinv", X, erfinv_of, -1, 1, 5, 2, .estimate = erfinv_about},
    {"erfcinv", X, erfcinv_of, 0, 2, 6, 4, .estimate = erfcinv_about},
    {"normcdf", X, normcdf_of, -40, 8, 5, 5, .estimate = normcdf_about},
    {"normcdfinv", X, normcdfinv_of, 0, 1, 8, 5, ANY_ZERO, .estimate = normcdfinv_about},
    {"lgamma", X, lgamma_of, -12, 12, 4, 6, REFLECTS, 2e-15, 1e-6, lgamma_about},
    {"tgamma", X, gamma_of, -40, 40, 10, 5, .estimate = tgamma_about},
    {"j0", X, j0_of, -16, 16, 7, 9, BESSEL, FAR_OUT, j0_about},
    {"j1", X, j1_of, -16, 16, 7, 9, BESSEL, FAR_OUT, j1_about},
    {"y0", X, y0_of, 0, 16, 7, 9, BESSEL, FAR_OUT, y0_about},
    {"y1", X, y1_of, 0, 16, 7, 9, BESSEL, FAR_OUT, y1_about},
    {"jn", N_X, jn_of, -200, 200, 2, 2, ORDER, FAR_OUT, jn_about},
    {"yn", N_X, yn_of, 0, 200, 1, 1, ORDER, FAR_OUT, yn_about},
    {"cyl_bessel_i0", X, i0_of, -20, 20, 6, 6, .estimate = i0_about},
    {"cyl_bessel_i1", X, i1_of, -20, 20, 6, 6, .estimate = i1_about},
    {"fmod", X_Y, fmod_of, -100, 100},
    {"remainder", X_Y, remainder_of, -100, 100},
    {"fdim", X_Y, dim_of, -10, 10},
    {"ldexp", X_N, ldexp_of, -10, 10},
    {"scalbn", X_N, ldexp_of, -10, 10},
    {"scalbln", X_N, ldexp_of, -10, 10},
    {"logb", X, logb_of, -10, 10, .rule = ANY_ZERO},
    {"round", X, rint_round_of, -10, 10},
    {"sqrt", X, sqrt_of, 0, 100},
    {"fabs", X, abs_of, -10, 10},
    {"ceil", X, rint_ceil_of, -10, 10},
    {"floor", X, rint_floor_of, -10, 10},
    {"trunc", X, rint_trunc_of, -10, 10},
    {"rint", X, rint_of, -10, 10},
    {"nearbyint", X, rint_of, -10, 10},
    {"fmin", X_Y, min_of, -10, 10, .rule = ANY_ZERO},
    {"fmax", X_Y, max_of, -10, 10, .rule = ANY_ZERO},
    {"copysign", X_Y, copysign_of, -10, 10},
    {"fma", X_Y_Z, fma_of, -10, 10},

    {"divide", X_Y, div_of, -10, 10, .call = "x / y"},
    {"reciprocal", X, rcp_of, -10, 10, .call = "1 / x"},
    {"lrint", X, rint_of, -10, 10, .rule = ANY_ZERO, .call = "abs(x) < 1e18 ? F(lrint)(x) : x"},
    {"llrint", X, rint_of, -10, 10, .rule = ANY_ZERO, .call = "abs(x) < 1e18 ? F(llrint)(x) : x"},
    {"lround", X, rint_round_of, -10, 10, .rule = ANY_ZERO,
     .call = "abs(x) < 1e18 ? F(lround)(x) : x"},
    {"llround", X, rint_round_of, -10, 10, .rule = ANY_ZERO,
     .call = "abs(x) < 1e18 ? F(llround)(x) : x"},
    {"ilogb", X, ilogb_of, -10, 10, .rule = ANY_ZERO, .call = "F(ilogb)(x)"},
    {"frexp", X, mantissa_of, -10, 10, .call = "F(frexp)(x, &n)"},
    {"frexp_exponent", X, exponent_of, -10, 10, .call = "F(frexp)(x, &n), n"},
    {"modf", X, fraction_of, -10, 10, .call = "F(modf)(x, &y)"},
    {"modf_whole", X, rint_trunc_of, -10, 10, .call = "F(modf)(x, &y), y"},
    {"remquo", X_Y, remainder_of, -100, 100, .call = "F(remquo)(x, y, &n)"},
    {"remquo_bits", X_Y, quotient_bits_of, -100, 100, .call = "F(remquo)(x, y, &n), n % 8"},
    {"sincos_sin", X, sin_of, -100, 100, 2, 2, .call = "F(sincos)(x, &y, &z), y"},
    {"sincos_cos", X, cos_of, -100, 100, 2, 2, .call = "F(sincos)(x, &y, &z), z"},
    {"sincospi_sin", X, sinpi_of, -10, 10, 2, 1, .call = "F(sincospi)(x, &y, &z), y"},
    {"sincospi_cos", X, cospi_of, -10, 10, 2, 1, .call = "F(sincospi)(x, &y, &z), z"},
    {"norm", X_Y_Z_W, norm4_of, -10, 10, 2, 3, .call = "F(norm)(4, all)"},
    {"rnorm", X_Y_Z, rnorm3_of, -10, 10, 1, 2, .call = "F(rnorm)(3, all)"},
    {"pow_2", X, square_of, -10, 10, 2, 4, .call = "pow(x, 2)"},
    {"pow_3", X, cube_of, -10, 10, 2, 4, .call = "F(pow)(x, 3)"},
    {"pow_4", X, fourth_of, -10, 10, 2, 4, .call = "pow(x, 4.0f)"},
    {"pow_minus_1", X, inverse_of, -10, 10, 2, 4, .call = "pow(x, -1.0)"},
    {"pow_minus_2", X, inverse_square_of, -10, 10, 2, 4, .call = "F(pow)(x, -2)"},
    {"pow_half", X, root_of, 0, 10, 2, 4, .call = "F(pow)(x, 0.5f)"},
    {"pow_minus_half", X, inverse_root_of, 0, 10, 2, 4, .call = "F(pow)(x, -0.5f)"},
    {"pow_three_halves", X, root_cubed_of, 0, 10, 2, 4, .call = "F(pow)(x, 1.5f)"},

    {"__exp", X, exp_of, -100, 100, 0, 1, FAST_EXP, .approximates = "exp(x)"},
    {"__exp10", X, exp10_of, -40, 40, 0, 1, FAST_EXP10, .approximates = "exp10(x)"},
    {"__log", X, log_of, 0, 3, 0, 3, FAST_LOG, 0, 3.589e-7, .approximates = "log(x)"},
    {"__log2", X, log2_of, 0, 3, 0, 2, FAST_LOG, 0, 0x1p-22, .approximates = "log2(x)"},
    {"__log10", X, log10_of, 0, 3, 0, 3, FAST_LOG, 0, 0x1p-24, .approximates = "log10(x)"},
    {"__sin", X, sin_of, -3, 3, 0, 0, FAST_SINE, 0, 3.589e-7, .approximates = "sin(x)"},
    {"__cos", X, cos_of, -3, 3, 0, 0, FAST_SINE, 0, 4.18e-7, .approximates = "cos(x)"},
    {"__tanh", X, tanh_of, -3, 3, 0, 0, FAST_TANH, 0, 0x1p-11, .approximates = "tanh(x)"},
    {"__frsqrt_rn", X, rsqrt_of, 0, 100, .approximates = "1 / sqrt(x)", .call = "__frsqrt_rn(x)"},
};
const size_t math_function_count = sizeof math_functions / sizeof *math_functions;
