// Part of of_type.h: the math of a floating-point type.
using W = Wide<T>;
constexpr W pi = W(3.141592653589793238);
constexpr W infinity = W(__builtin_huge_val());
constexpr W not_a_number = W(__builtin_nan(""));

// In these macros the value is an expression in x, y and z, which have the type W.
#define OF_ONE(Result, name, ...)                                                                  \
  EXPORT Result JOIN(name, LETTER)(T a) {                                                          \
    W x = a;                                                                                       \
    return Result(__VA_ARGS__);                                                                    \
  }
#define OF_TWO(Result, name, ...)                                                                  \
  EXPORT Result JOIN(name, LETTER)(T a, T b) {                                                     \
    W x = a, y = b;                                                                                \
    return Result(__VA_ARGS__);                                                                    \
  }
#define UNARY(name, ...) OF_ONE(T, __cl_each_##name##_, __VA_ARGS__)
#define BINARY(name, ...) OF_TWO(T, __cl_each_##name##_, __VA_ARGS__)
#define TERNARY(name, ...)                                                                         \
  EACH(T, name, T a, T b, T c) {                                                                   \
    W x = a, y = b, z = c;                                                                         \
    return T(__VA_ARGS__);                                                                         \
  }
#define PROPERTY(name, ...) OF_ONE(bool, __cl_each_##name##_, __VA_ARGS__)
#define RELATION(name, ...) OF_TWO(bool, __cl_each_##name##_, __VA_ARGS__)
#define AS_IN_CUDA(a, b, c, d) UNARY(a, a(x)) UNARY(b, b(x)) UNARY(c, c(x)) UNARY(d, d(x))

// clang-format off
AS_IN_CUDA(acos, acosh, asin, asinh)
AS_IN_CUDA(atan, atanh, cbrt, ceil)
AS_IN_CUDA(cos, cosh, cospi, erf)
AS_IN_CUDA(erfc, exp, exp2, exp10)
AS_IN_CUDA(expm1, fabs, floor, lgamma)
AS_IN_CUDA(log, log2, log10, log1p)
AS_IN_CUDA(logb, rint, round, rsqrt)
AS_IN_CUDA(sin, sinh, sinpi, sqrt)
AS_IN_CUDA(tan, tanh, tgamma, trunc)
UNARY(acospi, acos(x) / pi)
UNARY(asinpi, asin(x) / pi)
UNARY(atanpi, atan(x) / pi)
UNARY(tanpi, sinpi(x) / cospi(x))
UNARY(degrees, x * W(57.295779513082320877))
UNARY(radians, x * W(0.017453292519943295769))
UNARY(sign, x == 0 ? x : isnan(x) ? 0 : copysign(W(1), x))

BINARY(atan2, atan2(x, y))
BINARY(atan2pi, atan2(x, y) / pi)
BINARY(copysign, copysign(x, y))
BINARY(fdim, fdim(x, y))
BINARY(fmax, fmax(x, y))
BINARY(fmin, fmin(x, y))
BINARY(max, fmax(x, y))
BINARY(min, fmin(x, y))
BINARY(maxmag, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
BINARY(minmag, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
BINARY(fmod, fmod(x, y))
BINARY(hypot, hypot(x, y))
BINARY(pow, pow(x, y))
BINARY(remainder, remainder(x, y))
BINARY(step, y < x ? 0 : 1)

TERNARY(mad, fma(x, y, z))
TERNARY(clamp, fmin(fmax(x, y), z))
TERNARY(mix, fma(y - x, z, x))

PROPERTY(isfinite, isfinite(x))
PROPERTY(isinf, isinf(x))
PROPERTY(isnan, isnan(x))
PROPERTY(signbit, signbit(x))
RELATION(isequal, x == y)
RELATION(isnotequal, x != y)
RELATION(isgreater, x > y)
RELATION(isgreaterequal, x >= y)
RELATION(isless, x < y)
RELATION(islessequal, x <= y)
RELATION(islessgreater, x < y || x > y)
RELATION(isordered, !isnan(x) && !isnan(y))
RELATION(isunordered, isnan(x) || isnan(y))

// The half_ functions need only ten bits, but over wider ranges than the hardware's sine covers.
#define QUICK(name, value) UNARY(native_##name, value) UNARY(half_##name, value)
QUICK(exp, __expf(x))
QUICK(exp2, exp2(x))
QUICK(exp10, __exp10f(x))
QUICK(recip, 1 / x)
QUICK(rsqrt, rsqrt(x))
QUICK(sqrt, __nvvm_sqrt_approx_f(x))
#define NATIVE(name) UNARY(native_##name, __##name##f(x)) UNARY(half_##name, name(x))
NATIVE(sin) NATIVE(cos) NATIVE(tan) NATIVE(log) NATIVE(log2) NATIVE(log10)
BINARY(native_divide, __fdividef(x, y))
BINARY(half_divide, x / y)
BINARY(native_powr, __powf(x, y))
    // clang-format on

    INLINE W positive_power(W x, W y) {
  bool undefined =
      !(x >= 0) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return undefined ? not_a_number : pow(fabs(x), y);
}
BINARY(powr, positive_power(x, y))
BINARY(half_powr, positive_power(x, y))

EACH(T, fma, T x, T y, T z) {
  if constexpr (sizeof(T) == 2) return T(fma(double(x), double(y), double(z)));
  else return T(fma(W(x), W(y), W(z)));
}
EACH(T, pown, T x, int n) { return T(pow(W(x), n)); }
EACH(T, ldexp, T x, int n) { return T(ldexp(W(x), n)); }
EACH(int, ilogb, T x) { return isnan(W(x)) ? __INT_MAX__ : ilogb(W(x)); }
EACH(bool, isnormal, T x) { return __builtin_isnormal(x); }

EACH(T, smoothstep, T low, T high, T x) {
  W t = fmin(fmax((W(x) - W(low)) / (W(high) - W(low)), W(0)), W(1));
  return T(t * t * (3 - 2 * t));
}

EACH(T, nextafter, T x, T y) {
  if (!(x < y || x > y)) return x == y ? y : T(W(x) + W(y));
  if (x == 0) return T(copysign(W(from_bits<T>(1)), W(y)));
  return from_bits<T>(bits_of(x) + ((x < y) == (x > 0) ? 1 : ~0ULL));
}

// 1 / n is rounded and pow magnifies that error, so for a double we correct the result.
EACH(T, rootn, T x, int n) {
  double size = fabs(double(x));
  double inverse = 1.0 / n;
  double root = pow(size, inverse);
  if (sizeof(T) == 8 && isfinite(root) && root != 0)
    root = fma(root, log(size) * (fma(-inverse, double(n), 1.0) * inverse), root);
  return T(!n || (x < 0 && n % 2 == 0) ? not_a_number : n % 2 ? copysign(root, double(x)) : root);
}

EACH(T, fract, T x, T *whole) {
  *whole = T(floor(W(x)));
  T below_one = from_bits<T>(bits_of(T(1)) - 1);
  T rest = T(W(x) - W(*whole));
  return x == 0 || isinf(W(x)) ? T(copysign(W(0), W(x))) : rest > below_one ? below_one : rest;
}
EACH(T, modf, T x, T *whole) {
  W wide;
  W rest = modf(W(x), &wide);
  *whole = T(wide);
  return T(rest);
}
EACH(T, frexp, T x, int *exponent) { return T(frexp(W(x), exponent)); }
EACH(T, sincos, T x, T *cosine) {
  W values[2];
  sincos(W(x), values, values + 1);
  *cosine = T(values[1]);
  return T(values[0]);
}
EACH(T, lgamma_r, T given, int *sign) {
  W x = given;
  W whole = floor(x);
  *sign = x > 0 ? 1 : x == whole || isnan(x) ? 0 : 2 * floor(whole / 2) == whole ? 1 : -1;
  return T(lgamma(x));
}

// OpenCL asks for seven bits of the quotient, where CUDA gives three.
EACH(T, remquo, T a, T b, int *quotient) {
  W x = a, y = fabs(W(b));
  W near = fmod(fabs(x), 128 * y);
  W rest = remainder(near, y);
  int low_bits = isnan(rest) ? 0 : int(rint(near / y - rest / y)) & 127;
  *quotient = signbit(x) == signbit(W(b)) ? low_bits : -low_bits;
  return T(signbit(x) ? -rest : rest);
}

// An aligned vector of three takes the room of four.
WHOLE(void, vstore_half, const T *x, size_t offset, _Float16 *to, int mode) {
  FOR_ELEMENTS(m) to[offset * m + i] = to_real<_Float16>(x[i], mode);
}
WHOLE(void, vstorea_half, const T *x, size_t offset, _Float16 *to, int mode) {
  FOR_ELEMENTS(m) to[offset * (m + (m == 3)) + i] = to_real<_Float16>(x[i], mode);
}
WHOLE(float, vload_half, size_t offset, const T *from) {
  FOR_ELEMENTS(n) out[i] = float(from[offset * n + i]);
}
WHOLE(float, vloada_half, size_t offset, const T *from) {
  FOR_ELEMENTS(n) out[i] = float(from[offset * (n + (n == 3)) + i]);
}
