#include "tune/compare.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

// Each default tolerance leaves room for a long sum that is added up in another order.
static const struct {
  size_t size;
  double tolerance; // 0 for integers
  bool is_signed;
} formats[] = {[CUDAJIT_FORMAT_F32] = {4, 1e-4, true},  [CUDAJIT_FORMAT_F16] = {2, 4e-3, true},
               [CUDAJIT_FORMAT_F64] = {8, 1e-11, true}, [CUDAJIT_FORMAT_BF16] = {2, 3e-2, true},
               [CUDAJIT_FORMAT_U8] = {1, 0, false},     [CUDAJIT_FORMAT_I8] = {1, 0, true},
               [CUDAJIT_FORMAT_U16] = {2, 0, false},    [CUDAJIT_FORMAT_I16] = {2, 0, true},
               [CUDAJIT_FORMAT_U32] = {4, 0, false},    [CUDAJIT_FORMAT_I32] = {4, 0, true},
               [CUDAJIT_FORMAT_U64] = {8, 0, false},    [CUDAJIT_FORMAT_I64] = {8, 0, true}};

size_t cj_element_size(uint32_t format) {
  return format < CJ_COUNT(formats) ? formats[format].size : 0;
}

double cj_tolerance(const cudajit_tune_output *output) {
  return output->tolerance > 0 ? output->tolerance : formats[output->format].tolerance;
}

static double from_half(unsigned bits) {
  int exponent = (int)(bits >> 10 & 31);
  unsigned fraction = bits & 1023;
  double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent     ? ldexp(1024 + fraction, exponent - 25)
                               : ldexp(fraction, -24);
  return bits >> 15 ? -size : size;
}

static inline double element(uint32_t format, const char *array, size_t index) {
  union {
    uint64_t bits;
    float f32;
    double f64;
  } value = {0};
  if (format == CUDAJIT_FORMAT_F32) return memcpy(&value, array + 4 * index, 4), value.f32;
  size_t size = formats[format].size;
  memcpy(&value, array + size * index, size);
  if (format == CUDAJIT_FORMAT_F64) return value.f64;
  if (format == CUDAJIT_FORMAT_F16) return from_half((unsigned)value.bits);
  if (format == CUDAJIT_FORMAT_BF16) return value.bits <<= 16, value.f32;
  size_t spare = 64 - 8 * size;
  return formats[format].is_signed ? (double)((int64_t)(value.bits << spare) >> spare)
                                   : (double)value.bits;
}

double cj_typical_value(const cudajit_tune_output *output, const void *expected) {
  size_t count = output->size / formats[output->format].size;
  double mean = 0;
  double share = 1 / (double)count;
  for (size_t i = 0; i < count; i++) {
    double value = element(output->format, expected, i);
    if (isfinite(value)) mean += fabs(value) * share;
  }
  return mean;
}

static bool is_near(double got, double expected, double tolerance, double typical) {
  if (!isfinite(got) || !isfinite(expected))
    return got == expected || (isnan(got) && isnan(expected));
  // An element that is small because its terms cancel has the rounding error of a typical one.
  return fabs(got - expected) <= tolerance * fabs(expected) + tolerance * typical;
}

bool cj_outputs_agree(const cudajit_tune_output *output, const void *got, const void *expected,
                      double typical, cj_difference *first) {
  if (memcmp(got, expected, output->size) == 0) return true;
  size_t size = formats[output->format].size;
  double tolerance = cj_tolerance(output);
  for (size_t i = 0; i < output->size / size; i++) {
    double a = element(output->format, got, i);
    double b = element(output->format, expected, i);
    if (tolerance > 0
            ? is_near(a, b, tolerance, typical)
            : memcmp((const char *)got + i * size, (const char *)expected + i * size, size) == 0)
      continue;
    *first = (cj_difference){i, a, b};
    return false;
  }
  return true;
}
