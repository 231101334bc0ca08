#include "inputs.h"
#include "test.h"

#include <float.h>

const double specials[] = {0, -0.0, INFINITY, -INFINITY, NAN,       1,       -1,       0.5,
                           2, -2,   3,        -2.5,      0x1p-1074, DBL_MAX, 0x1p-149, FLT_MAX};

// clang-format off
static const double landmarks[] = {
    // where the library changes its method
    0x1p-28, 0x1p-13, 0x1p-6, 0.25, 0.5, 0.59375, 0.625, 0.6875, M_SQRT1_2, 0.75, 1, 1.25, M_SQRT2,
    1.5, 2, 2.125, 3.5, 3.75, 4, 5.375, 6, 6.75, 8, 12.5, 20, 40, 307, 708, 1021, 0x1p16, 0x1p31,
    0x1p49, 0x1p60, 0x1p100, 0.99875985493177, 0.00124014506823, 0.00062007253412,
    0.28768207245178093, 0.40546510810816438,
    // where results overflow, turn denormal or vanish
    709.782712893384, 710.475860073944, 708.396418532264, 745.133219101941, 1024, 1074,
    308.254715559917, 323.306215343116, 171.624376956303, 177.5, 26.5432584542, 27.2260171111,
    26.6287357137, 37.5193793471, 38.4674056172, 713.986908543968, 2.55998332785e305, DBL_MIN,
    // zeros of J0, J1, Y0, Y1 and lgamma, and the double nearest to a multiple of pi / 2
    2.404825557695773, 5.520078110286311, 3.8317059702075125, 7.015586669815619,
    0.8935769662791675, 3.957678419314858, 7.086051060301773, 2.197141326031017, 5.429681040794135,
    2.2637, 2.4570247382208006, 2.7476826467274127, 0x1.6ac5b262ca1ffp+849};
// clang-format on

// Steele, Lea and Flood's SplitMix64.
static uint64_t next_bits(uint64_t *state) {
  uint64_t z = *state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static double between(uint64_t *state, double low, double high) {
  return (double)(low + (high - low) * ((long double)next_bits(state) * 0x1p-64L));
}

static double of_any_size(uint64_t *state, double exponents) {
  return ldexp(between(state, -2, 2), (int)floor(between(state, -exponents, exponents)));
}

// Returns a random number near +value or -value, from equal to it to sharing only its first bits.
static double beside(uint64_t *state, double value, bool single) {
  double distance = ldexp(between(state, -1, 1), -(int)between(state, 2, single ? 26 : 55));
  return (next_bits(state) % 2 ? value : -value) * (1 + distance);
}

static double operand(const math_function *function, bool single, size_t kind, uint64_t *state) {
  switch (kind) {
  case 0:
    return of_any_size(state, single ? 150 : 1075);
  case 1:
    return of_any_size(state, 10);
  case 2:
    return beside(state, landmarks[next_bits(state) % COUNT(landmarks)], single);
  case 3: { // zeros and poles, and the boundaries of the argument reductions
    static const double steps[] = {M_PI_2, M_PI_4, 0.25, 1, M_LN2 / 2};
    double multiple = floor(exp2(between(state, 0, next_bits(state) % 2 ? 8 : 34)));
    return beside(state, steps[next_bits(state) % COUNT(steps)] * multiple, single);
  }
  default:
    return between(state, function->low, function->high);
  }
}

// The logarithm's error counts most when the power is near either end of the range.
static double hard_exponent(double x, bool single, uint64_t *state) {
  double y = between(state, -1, 1) * (single ? 152 : 1080) / log2(fabs(x));
  return !isfinite(y) ? 1 : x < 0 ? rint(y) : y;
}

void make_input(const math_function *function, bool single, uint64_t seed, size_t index, row in) {
  uint64_t state = seed + index;
  state = next_bits(&state);
  size_t kind = index % 8;
  for (size_t k = 0; k < OPERANDS; k++) in[k] = operand(function, single, kind, &state);
  if (index < (function->signature == X ? SPECIALS : SPECIAL_PAIRS)) {
    in[0] = specials[index % SPECIALS];
    in[1] = specials[index / SPECIALS];
  }

  bool hard_power = strncmp(function->name, "pow", 3) == 0 && index >= SPECIAL_PAIRS && kind % 3;
  if (hard_power) in[1] = hard_exponent(single ? (float)in[0] : in[0], single, &state);
  if (function->signature == X_N)
    in[1] = hard_power ? rint(fmin(fmax(in[1], -2e9), 2e9))
                       : floor(between(&state, -1, 1) * (index % 3 ? 40
                                                         : single  ? 300
                                                                   : 2200));
  // The programming guide names the order 128.
  if (function->signature == N_X)
    in[1] = index % 7 ? floor(between(&state, 0, index % 3 ? 12 : 128)) : 128;

  bool whole = function->signature == X_N;
  for (size_t k = 0; single && k < OPERANDS; k++)
    if (k != 1 || !whole) in[k] = (float)in[k];
}
