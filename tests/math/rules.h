// How an error is measured. The tests include this, and so does the kernel that sweeps the floats.
#ifndef RULES_H
#define RULES_H

typedef enum {
  PLAIN,      // in ulps
  ANY_ZERO,   // in ulps, but a zero result may have either sign
  BESSEL,     // absolute from 8 on
  ORDER,      // absolute from the order n on; below it, in units of ceil(2 + 2.5 n) ulps
  REFLECTS,   // lgamma: absolute among its negative zeros
  FAST_EXP,   // in units of 2 + floor(|1.173 x|) ulps
  FAST_EXP10, // in units of 2 + floor(|2.97 x|) ulps
  FAST_LOG,   // absolute from 1/2 to 2
  FAST_SINE,  // absolute up to pi, and unchecked beyond
  FAST_TANH   // relative, and reported as absolute
} rule;

// Each input is measured in one of these ways. For a result above 1, "absolute" means relative.
typedef enum { ULPS, ABSOLUTE, MEASURES } measure;

static inline measure measure_for(rule how, bool single, double x, double n) {
  bool absolute =
      how == FAST_SINE || how == FAST_TANH || (how == BESSEL && fabs(x) >= 8) ||
      (how == ORDER && fabs(x) >= n) || (how == FAST_LOG && x >= 0.5 && x <= 2) ||
      (how == REFLECTS && x >= (single ? -10.001 : -23.0001) && x <= (single ? -2.264 : -2.2637));
  return absolute ? ABSOLUTE : ULPS;
}

// Counts the numbers of the type from 0 up to |x|; infinity comes right after the largest.
static inline long long place_of(double x, bool single) {
  union {
    float value;
    int bits;
  } narrow = {(float)fabs(x)};
  union {
    double value;
    long long bits;
  } wide = {fabs(x)};
  return single ? narrow.bits : wide.bits;
}

// `expected` is the correctly rounded result. A wrong NaN, or a wrong sign, is infinitely wrong.
static inline double error_by(rule how, bool single, double x, double n, double expected,
                              double got) {
  const double wrong = __builtin_huge_val();
  if (how == FAST_SINE && !(fabs(x) <= 3.141592653589793)) return 0;
  if (isnan(expected) || isnan(got)) return isnan(expected) && isnan(got) ? 0 : wrong;
  if (measure_for(how, single, x, n) == ABSOLUTE) {
    if (got == expected) return 0;
    double size = fmax(fabs(expected), how == FAST_TANH ? 0x1p-126 : 1.0);
    return isinf(expected) ? wrong : fabs(got - expected) / size;
  }
  if (!signbit(got) != !signbit(expected)) return how == ANY_ZERO && got == expected ? 0 : wrong;
  double unit = how == ORDER        ? ceil(2 + 2.5 * n)
                : how == FAST_EXP   ? 2 + floor(fabs(1.173 * x))
                : how == FAST_EXP10 ? 2 + floor(fabs(2.97 * x))
                                    : 1;
  return fabs((double)(place_of(got, single) - place_of(expected, single))) / unit;
}

// Under --ftz=true a denormal operand counts as 0.
static inline double flushed(double x) { return fabs(x) < 0x1p-126 ? copysign(0.0, x) : x; }

// Under --ftz=true a result of 0 may stand for any denormal. This returns the one nearest to the
// expected result.
static inline double unflushed(double got, double expected) {
  return got == 0 && !isnan(expected) ? copysign(fmin(fabs(expected), 0x1p-126), got) : got;
}

#endif
