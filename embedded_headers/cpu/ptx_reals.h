// The floating-point instructions of inline PTX. Values are passed as their bits, and those of 16
// bits are computed as floats.
#pragma once

INLINE u64 sign_bit_of(Scalar type) { return u64(1) << (bitsOf(type) - 1); }

INLINE u64 infinity_of(Scalar type) {
  return type == Scalar::f16    ? 0x7c00
         : type == Scalar::bf16 ? 0x7f80
         : type == Scalar::f64  ? raw(__builtin_inf())
                                : raw(__builtin_inff());
}

// The exponent of 1 has every bit set but the highest.
INLINE u64 one_of(Scalar type) { return infinity_of(type) & infinity_of(type) >> 1; }
INLINE u64 size_bits(u64 bits, Scalar type) { return bits & (sign_bit_of(type) - 1); }
INLINE bool bits_are_nan(u64 bits, Scalar type) {
  return size_bits(bits, type) > infinity_of(type);
}

INLINE u64 flushed(bool flush, u64 bits, Scalar type) {
  return !flush || (bits & infinity_of(type)) ? bits : bits & sign_bit_of(type);
}

INLINE u64 element(u64 bits, Scalar type, unsigned index) {
  return isPair(type) ? bits >> 16 * index & 0xffff : bits;
}

INLINE float float_of(u64 bits, Scalar type) {
  if (type == Scalar::f16) return float(as<_Float16>(bits));
  return as<float>(type == Scalar::bf16 ? bits << 16 : bits);
}

// Calls `compute` with the value, as a double or a float.
template <class Compute> INLINE u64 with_value(u64 bits, Scalar type, Compute compute) {
  return type == Scalar::f64 ? compute(as<double>(bits)) : compute(float_of(bits, type));
}

// Rounds to a float whose last bit says whether anything was lost, so that rounding it again to
// fewer bits gives the same result as rounding once.
INLINE float rounded_to_odd(double x) {
  auto near = float(x);
  if (double(near) == x || is_nan(x)) return near;
  return as<float>((raw(near) - (magnitude(double(near)) > magnitude(x))) | 1);
}
INLINE float rounded_to_odd(float x) { return x; }

GENERIC u64 nearest_bits(Real x, Scalar type) {
  if (type == Scalar::f16) return raw(_Float16(rounded_to_odd(x)));
  if (type == Scalar::bf16) return __cpu_bfloat16_round(rounded_to_odd(x));
  return type == Scalar::f64 ? raw(double(x)) : raw(float(x));
}

INLINE cj_cpu_rounding rounding_of(modifier_set modifiers) {
  return WITH(rz) ? CJ_CPU_TO_ZERO : WITH(rm) ? CJ_CPU_DOWN : WITH(rp) ? CJ_CPU_UP : CJ_CPU_NEAREST;
}

// This rounds to nearest, and then corrects by one step if that went the wrong way.
GENERIC u64 rounded_bits(modifier_set modifiers, Real x, Scalar type) {
  u64 bits = nearest_bits(x, type);
  if (type == Scalar::f64 || rounding_of(modifiers) == CJ_CPU_NEAREST) return bits;
  bool away = !WITH(rz) && WITH(rp) == (x > 0);
  Real size = magnitude(Real(float_of(bits, type)));
  return bits + (away && size < magnitude(x)) - (!away && size > magnitude(x));
}

// Applies the modifiers that limit a result. Except in a double, the GPU has only one NaN.
INLINE u64 limited(modifier_set modifiers, u64 bits, Scalar type) {
  if (bits_are_nan(bits, type))
    return WITH(sat) ? 0 : type == Scalar::f64 ? bits : sign_bit_of(type) - 1;
  if ((WITH(sat) || WITH(relu)) && (bits & sign_bit_of(type))) return 0;
  if (WITH(sat) && bits > one_of(type)) return one_of(type);
  return bits - (WITH(satfinite) && size_bits(bits, type) == infinity_of(type));
}

// The expression gives the bits of one element of the result, whose type is `each`, from those of
// the operands a, b and c.
#define ON_ELEMENTS(name, ...)                                                                     \
  INSTRUCTION(real, name) {                                                                        \
    const Scalar each = elementOf(type);                                                           \
    auto compute = [&](unsigned index) -> u64 {                                                    \
      [[maybe_unused]] u64 a = flushed(WITH(ftz), element(in[0], type, index), each),              \
                           b = flushed(WITH(ftz), element(in[1], type, index), each),              \
                           c = flushed(WITH(ftz), element(in[2], type, index), each);              \
      return flushed(WITH(ftz), __VA_ARGS__, each);                                                \
    };                                                                                             \
    *out = isPair(type) ? compute(0) | compute(1) << 16 : compute(0);                              \
  }
#define REAL(name, ...) ON_ELEMENTS(name, limited(modifiers, __VA_ARGS__, each))

// ---- Arithmetic

// A float has more than twice the digits of a 16-bit type, so rounding twice does no harm.
INLINE u64 computed(modifier_set modifiers, Scalar type, cj_cpu_operation operation, u64 a, u64 b) {
  if (rounding_of(modifiers) != CJ_CPU_NEAREST)
    return cj_cpu_rounded(operation, rounding_of(modifiers), type == Scalar::f64, a, b, 0);
  auto compute = [&](auto x, auto y) {
    return nearest_bits(operation == CJ_CPU_ADD        ? x + y
                        : operation == CJ_CPU_MULTIPLY ? x * y
                        : operation == CJ_CPU_DIVIDE   ? x / y
                                                       : __builtin_elementwise_sqrt(x),
                        type);
  };
  return type == Scalar::f64 ? compute(as<double>(a), as<double>(b))
                             : compute(float_of(a, type), float_of(b, type));
}

INLINE u64 fused_bits(modifier_set modifiers, Scalar type, u64 a, u64 b, u64 c) {
  if (rounding_of(modifiers) != CJ_CPU_NEAREST)
    return cj_cpu_rounded(CJ_CPU_FUSE, rounding_of(modifiers), type == Scalar::f64, a, b, c);
  if (type == Scalar::f64) return raw(fused(as<double>(a), as<double>(b), as<double>(c)));
  float x = float_of(a, type), y = float_of(b, type), z = float_of(c, type);
  if (type == Scalar::f16) return nearest_bits(double(x) * double(y) + double(z), type);
  return type == Scalar::bf16 ? __cpu_bfloat16_fuse(x, y, z) : raw(fused(x, y, z));
}

// -0 is less than 0. A NaN loses to a number, unless the modifier NaN is given.
INLINE u64 extreme(modifier_set modifiers, Scalar type, bool largest, u64 a, u64 b) {
  if (bits_are_nan(a, type)) return WITH(NaN) ? a : b;
  if (bits_are_nan(b, type)) return WITH(NaN) ? b : a;
  return ((a | b) & sign_bit_of(type) ? a > b : a < b) == largest ? b : a;
}

REAL(add, computed(modifiers, each, CJ_CPU_ADD, a, b))
REAL(sub, computed(modifiers, each, CJ_CPU_ADD, a, b ^ sign_bit_of(each)))
REAL(mul, computed(modifiers, each, CJ_CPU_MULTIPLY, a, b))
REAL(sqrt, computed(modifiers, each, CJ_CPU_ROOT, a, 0))
REAL(fma, fused_bits(modifiers, each, a, b, c))
REAL(mad, fused_bits(modifiers, each, a, b, c))
REAL(min, extreme(modifiers, each, false, a, b))
REAL(max, extreme(modifiers, each, true, a, b))
ON_ELEMENTS(abs, size_bits(a, each))
ON_ELEMENTS(neg, a ^ sign_bit_of(each))
ON_ELEMENTS(copysign, (a & sign_bit_of(each)) | size_bits(b, each))

// ---- Approximations, which are as good as the GPU's or better

// The approximate division multiplies by a reciprocal, which is zero for the largest divisors.
REAL(div, WITH(approx) && magnitude(as<float>(b)) > 0x1p126F
              ? raw(as<float>(a) * as<float>(b & sign_bit_of(each)))
              : computed(modifiers, each, CJ_CPU_DIVIDE, a, b))

// The approximations that flush a double read and write only its high word.
constexpr u64 high_word = ~u64(0) << 32;
REAL(rcp, WITH(approx) && each == Scalar::f64
              ? raw(approximate_reciprocal(as<double>(a & high_word)))
              : computed(modifiers, each, CJ_CPU_DIVIDE, one_of(each), a))
REAL(rsqrt, each != Scalar::f64 ? raw(approximate_rsqrt(as<float>(a)))
            : WITH(ftz)         ? raw(approximate_rsqrt(as<double>(a & high_word)))
                                : raw(1 / __builtin_sqrt(as<double>(a))))
REAL(sin, raw(__nv_sinf(as<float>(a))))
REAL(cos, raw(__nv_cosf(as<float>(a))))
REAL(lg2, raw(full_range_log2(as<float>(a))))
REAL(ex2, nearest_bits(full_range_exp2(float_of(a, each)), each))
REAL(tanh, nearest_bits(__nv_tanhf(float_of(a, each)), each))

// ---- Comparisons

INLINE bool reals_compare(modifier_set modifiers, Scalar type, const u64 *in, unsigned index) {
  const Scalar each = elementOf(type);
  u64 a = flushed(WITH(ftz), element(in[0], type, index), each);
  u64 b = flushed(WITH(ftz), element(in[1], type, index), each);
  auto compare = [&](auto x, auto y) { return holds(modifiers, y > x, x == y, x > y); };
  return type == Scalar::f64 ? compare(as<double>(a), as<double>(b))
                             : compare(float_of(a, each), float_of(b, each));
}

INSTRUCTION(real, setp) {
  bool first = reals_compare(modifiers, type, in, 0);
  out[0] = combined(modifiers, first, in[2]);
  out[1] =
      combined(modifiers, isPair(type) ? reals_compare(modifiers, type, in, 1) : !first, in[2]);
}

INSTRUCTION(real, set) {
  u64 truth = isReal(type) ? one_of(elementOf(type)) : isPair(second) ? 0xffff : ~0U;
  auto compute = [&](unsigned index) {
    return combined(modifiers, reals_compare(modifiers, second, in, index), in[2]) ? truth : 0;
  };
  *out = isPair(second) ? compute(0) | compute(1) << 16 : compute(0);
}

INSTRUCTION(real, slct) {
  *out = as<float>(flushed(WITH(ftz), in[2], Scalar::f32)) >= 0 ? in[0] : in[1];
}

// PTX counts zero as a normal number.
INSTRUCTION(real, testp) {
  u64 size = size_bits(*in, type), infinity = infinity_of(type);
  bool subnormal = size && !(size & infinity);
  *out = WITH(finite)       ? size < infinity
         : WITH(infinite)   ? size == infinity
         : WITH(number)     ? size <= infinity
         : WITH(notanumber) ? size > infinity
         : WITH(normal)     ? size < infinity && !subnormal
                            : subnormal;
}

// ---- Conversions

GENERIC Real made_whole(modifier_set modifiers, Real x) {
  return WITH(rni)   ? __builtin_elementwise_roundeven(x)
         : WITH(rzi) ? __builtin_elementwise_trunc(x)
         : WITH(rmi) ? __builtin_elementwise_floor(x)
         : WITH(rpi) ? __builtin_elementwise_ceil(x)
                     : x;
}

// The bridge makes the conversions to 32 and 64 bits saturate, and gives a NaN the GPU's result.
GENERIC u64 integer_bits(Real x, Scalar type) {
  if (bitsOf(type) == 64) return isSigned(type) ? u64(i64(x)) : u64(x);
  if (bitsOf(type) == 32) return isSigned(type) ? unsigned(int(x)) : unsigned(x);
  return !is_float<Real> && is_nan(x) ? sign_bit_of(type) : clamped_to(type, u64(int(x)), true);
}

INLINE u64 from_integer(modifier_set modifiers, Scalar type, Scalar from, u64 bits) {
  i64 value = extended(bits, from);
  if (rounding_of(modifiers) == CJ_CPU_NEAREST && bitsOf(type) > 16) {
    auto convert = [&](auto x) { return type == Scalar::f64 ? raw(double(x)) : raw(float(x)); };
    return isSigned(from) ? convert(value) : convert(bits);
  }
  if (bitsOf(from) < 64) return rounded_bits(modifiers, double(value), type);
  cj_cpu_operation operation = isSigned(from) ? CJ_CPU_FROM_SIGNED : CJ_CPU_FROM_UNSIGNED;
  if (bitsOf(type) > 16)
    return cj_cpu_rounded(operation, rounding_of(modifiers), type == Scalar::f64, bits, 0, 0);
  // The low bits that a double cannot hold matter only in whether any of them is set.
  bool negative = isSigned(from) && value < 0;
  u64 size = negative ? 0 - bits : bits;
  auto exact = double(size >> 53 && size % 2048 ? (size & ~u64(2047)) | 2048 : size);
  return rounded_bits(modifiers, negative ? -exact : exact, type);
}

// The modifier ftz applies only to floats.
INLINE u64 converted(modifier_set modifiers, Scalar type, Scalar from, u64 bits) {
  if (!isReal(from)) return limited(modifiers, from_integer(modifiers, type, from, bits), type);
  return with_value(flushed(WITH(ftz) && from == Scalar::f32, bits, from), from, [&](auto x) {
    if (!isReal(type)) return integer_bits(made_whole(modifiers, x), type);
    u64 result = rounded_bits(modifiers, made_whole(modifiers, x), type);
    return limited(modifiers, flushed(WITH(ftz) && type == Scalar::f32, result, type), type);
  });
}

INSTRUCTION(real, cvt) {
  if (type == Scalar::tf32) *out = (is_nan(as<float>(*in)) ? 0x7fffffff : *in + 0x1000) & ~0x1fffU;
  else if (!isPair(type)) *out = converted(modifiers, type, second, *in);
  else
    *out = converted(modifiers, elementOf(type), Scalar::f32, in[0]) << 16 |
           converted(modifiers, elementOf(type), Scalar::f32, in[1]);
}
