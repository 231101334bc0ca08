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

// clang-format off
ONE(sin) ONE(cos) ONE(tan) ONE(sinpi) ONE(cospi) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh)
ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh) ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log)
ONE(log2) ONE(log10) ONE(log1p) ONE(sqrt) ONE(cbrt) ONE(erf) ONE(erfc) ONE(gamma) ONE(j0) ONE(j1)
ONE(y0) ONE(y1) ONE(abs) ONE(rint) ONE(rint_ceil) ONE(rint_floor) ONE(rint_trunc) ONE(rint_round)
TWO(atan2) TWO(pow) TWO(hypot) TWO(fmod) TWO(remainder) TWO(dim) TWO(min) TWO(max) TWO(copysign)
RECIPROCAL(sqrt) RECIPROCAL(cbrt) RECIPROCAL(hypot)

static long order(mpfr_t in[OPERANDS]) { return mpfr_get_si(in[1], R); }
// clang-format on

static bool is_huge(mpfr_t x) { return !mpfr_nan_p(x) && mpfr_cmpabs_ui(x, 1000000000) > 0; }

REFERENCE(fma) { mpfr_fma(r, in[0], in[1], in[2], R); }
REFERENCE(ldexp) { mpfr_mul_2si(r, in[0], order(in), R); }
REFERENCE(powi) { mpfr_pow_si(r, in[0], order(in), R); }
REFERENCE(jn) { mpfr_jn(r, order(in), in[0], R); }
REFERENCE(yn) { mpfr_yn(r, order(in), in[0], R); }
REFERENCE(lgamma) { mpfr_lgamma(r, &(int){0}, in[0], R); }

REFERENCE(norm3) { hypot_of(r, in), mpfr_hypot(r, r, in[2], R); }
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

// Solves erf(r) = y by Newton's method, or with `complement` log erfc(r) = log y. Both sides are
// concave, so it converges from any start on the right side.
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

// No bound is above the one that the CUDA programming guide gives.
const math_function math_functions[] = {
    {"sin", X, sin_of, -100, 100, 1, 1},
    {"cos", X, cos_of, -100, 100, 1, 1},
    {"tan", X, tan_of, -100, 100, 1, 1},
    {"sinpi", X, sinpi_of, -10, 10, 1, 1},
    {"cospi", X, cospi_of, -10, 10, 1, 1},
    {"asin", X, asin_of, -1, 1, 1, 1},
    {"acos", X, acos_of, -1, 1, 1, 1},
    {"atan", X, atan_of, -4, 4, 2, 1},
    {"atan2", X_Y, atan2_of, -4, 4, 2, 1},
    {"sinh", X, sinh_of, -5, 5, 1, 1},
    {"cosh", X, cosh_of, -25, 25, 1, 1},
    {"tanh", X, tanh_of, -3, 3, 1, 1},
    {"asinh", X, asinh_of, -5, 5, 1, 1},
    {"acosh", X, acosh_of, 1, 3, 1, 1},
    {"atanh", X, atanh_of, -1, 1, 1, 1},
    {"exp", X, exp_of, -750, 720, 1, 1},
    {"exp2", X, exp2_of, -160, 140, 1, 1},
    {"exp10", X, exp10_of, -50, 50, 1, 1},
    {"expm1", X, expm1_of, -2, 2, 1, 1},
    {"log", X, log_of, 0, 3, 1, 1},
    {"log2", X, log2_of, 0, 3, 1, 1},
    {"log10", X, log10_of, 0, 3, 1, 1},
    {"log1p", X, log1p_of, -1, 2, 1, 1},
    {"pow", X_Y, pow_of, 0, 150, 1, 1},
    {"powi", X_N, powi_of, -2, 2, 1, 1},
    {"rsqrt", X, rsqrt_of, 0, 100, 1, 2},
    {"cbrt", X, cbrt_of, -10, 10, 1, 1},
    {"rcbrt", X, rcbrt_of, -10, 10, 1, 1},
    {"hypot", X_Y, hypot_of, -10, 10, 1, 1},
    {"rhypot", X_Y, rhypot_of, -10, 10, 1, 1},
    {"erf", X, erf_of, -4, 4, 2, 1},
    {"erfc", X, erfc_of, -3, 28, 4, 1},
    {"erfcx", X, erfcx_of, -5, 20, 4, 1},
    {"erfinv", X, erfinv_of, -1, 1, 4, 1},
    {"erfcinv", X, erfcinv_of, 0, 2, 4, 1},
    {"normcdf", X, normcdf_of, -40, 8, 4, 1},
    {"normcdfinv", X, normcdfinv_of, 0, 1, 6, 1, ANY_ZERO},
    {"lgamma", X, lgamma_of, -12, 12, 3, 1, REFLECTS},
    {"tgamma", X, gamma_of, -40, 40, 3, 1},
    {"j0", X, j0_of, -30, 30, 4, 1, OSCILLATES},
    {"j1", X, j1_of, -30, 30, 4, 1, OSCILLATES},
    {"y0", X, y0_of, 0, 30, 4, 1, OSCILLATES},
    {"y1", X, y1_of, 0, 30, 4, 1, OSCILLATES},
    {"jn", N_X, jn_of, -60, 60, 40, 1, OSCILLATES},
    {"yn", N_X, yn_of, 0, 60, 40, 1, OSCILLATES},
    {"cyl_bessel_i0", X, i0_of, -40, 40, 4, 1},
    {"cyl_bessel_i1", X, i1_of, -40, 40, 4, 1},
    {"fmod", X_Y, fmod_of, -100, 100},
    {"remainder", X_Y, remainder_of, -100, 100},
    {"fdim", X_Y, dim_of, -10, 10},
    {"ldexp", X_N, ldexp_of, -10, 10},
    {"scalbn", X_N, ldexp_of, -10, 10},
    {"logb", X, logb_of, -10, 10, .quirk = ANY_ZERO},
    {"round", X, rint_round_of, -10, 10},

    {"sqrt", CUSTOM, sqrt_of, 0, 100, .call = "F(sqrt)(x)"},
    {"fabs", CUSTOM, abs_of, -10, 10, .call = "F(fabs)(x)"},
    {"ceil", CUSTOM, rint_ceil_of, -10, 10, .call = "F(ceil)(x)"},
    {"floor", CUSTOM, rint_floor_of, -10, 10, .call = "F(floor)(x)"},
    {"trunc", CUSTOM, rint_trunc_of, -10, 10, .call = "F(trunc)(x)"},
    {"rint", CUSTOM, rint_of, -10, 10, .call = "F(rint)(x)"},
    {"nearbyint", CUSTOM, rint_of, -10, 10, .call = "F(nearbyint)(x)"},
    {"lrint", CUSTOM, rint_of, -10, 10, .quirk = ANY_ZERO,
     .call = "abs(x) < 1e18 ? F(lrint)(x) : x"},
    {"llrint", CUSTOM, rint_of, -10, 10, .quirk = ANY_ZERO,
     .call = "abs(x) < 1e18 ? F(llrint)(x) : x"},
    {"lround", CUSTOM, rint_round_of, -10, 10, .quirk = ANY_ZERO,
     .call = "abs(x) < 1e18 ? F(lround)(x) : x"},
    {"llround", CUSTOM, rint_round_of, -10, 10, .quirk = ANY_ZERO,
     .call = "abs(x) < 1e18 ? F(llround)(x) : x"},
    {"fmin", CUSTOM, min_of, -10, 10, .quirk = ANY_ZERO, .call = "F(fmin)(x, y)"},
    {"fmax", CUSTOM, max_of, -10, 10, .quirk = ANY_ZERO, .call = "F(fmax)(x, y)"},
    {"copysign", CUSTOM, copysign_of, -10, 10, .call = "F(copysign)(x, y)"},
    {"fma", CUSTOM, fma_of, -10, 10, .call = "F(fma)(x, y, z)"},
    {"scalbln", X_N, ldexp_of, -10, 10},
    {"ilogb", CUSTOM, ilogb_of, -10, 10, .quirk = ANY_ZERO, .call = "F(ilogb)(x)"},
    {"frexp", CUSTOM, mantissa_of, -10, 10, .call = "F(frexp)(x, &n)"},
    {"frexp_exponent", CUSTOM, exponent_of, -10, 10, .call = "F(frexp)(x, &n), n"},
    {"modf", CUSTOM, fraction_of, -10, 10, .call = "F(modf)(x, &y)"},
    {"modf_whole", CUSTOM, rint_trunc_of, -10, 10, .call = "F(modf)(x, &y), y"},
    {"remquo", CUSTOM, remainder_of, -100, 100, .call = "F(remquo)(x, y, &n)"},
    {"remquo_bits", CUSTOM, quotient_bits_of, -100, 100, .call = "F(remquo)(x, y, &n), n % 8"},
    {"sincos_sin", CUSTOM, sin_of, -100, 100, 1, 1, .call = "F(sincos)(x, &y, &z), y"},
    {"sincos_cos", CUSTOM, cos_of, -100, 100, 1, 1, .call = "F(sincos)(x, &y, &z), z"},
    {"sincospi_sin", CUSTOM, sinpi_of, -10, 10, 1, 1, .call = "F(sincospi)(x, &y, &z), y"},
    {"sincospi_cos", CUSTOM, cospi_of, -10, 10, 1, 1, .call = "F(sincospi)(x, &y, &z), z"},
    {"norm3d", CUSTOM, norm3_of, -10, 10, 1, 1, .call = "F(norm3d)(x, y, z)"},
    {"rnorm3d", CUSTOM, rnorm3_of, -10, 10, 1, 1, .call = "F(rnorm3d)(x, y, z)"},
    {"norm4d", CUSTOM, norm4_of, -10, 10, 1, 1, .call = "F(norm4d)(x, y, z, w)"},
    {"rnorm4d", CUSTOM, rnorm4_of, -10, 10, 1, 1, .call = "F(rnorm4d)(x, y, z, w)"},
    {"norm", CUSTOM, norm4_of, -10, 10, 1, 1, .call = "F(norm)(4, all)"},
    {"rnorm", CUSTOM, rnorm3_of, -10, 10, 1, 1, .call = "F(rnorm)(3, all)"},
};
const size_t math_function_count = sizeof math_functions / sizeof *math_functions;
