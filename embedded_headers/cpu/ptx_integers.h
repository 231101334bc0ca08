// The integer instructions of inline PTX.
#pragma once

// Calls `compute` with the C++ type T of an integer, its unsigned form U, and a type of twice the
// size.
template <class Compute> INLINE void by_integer(Scalar type, Compute compute) {
  using u16 = unsigned short;
  if (type == Scalar::s16) compute.template operator()<short, u16, int>();
  else if (type == Scalar::s32) compute.template operator()<int, unsigned, i64>();
  else if (type == Scalar::s64) compute.template operator()<i64, u64, __int128>();
  else if (bitsOf(type) == 16) compute.template operator()<u16, u16, unsigned>();
  else if (bitsOf(type) == 32) compute.template operator()<unsigned, unsigned, u64>();
  else compute.template operator()<u64, u64, unsigned __int128>();
}

// The statements can use the first two operands as a and b, and their size as `bits`.
#define INTEGER(name, ...)                                                                         \
  INSTRUCTION(integer, name) {                                                                     \
    by_integer(type, [&]<class T, class U, class Wide>() {                                         \
      [[maybe_unused]] constexpr unsigned bits = 8 * sizeof(T);                                    \
      [[maybe_unused]] const T a = T(in[0]), b = T(in[1]);                                         \
      __VA_ARGS__;                                                                                 \
    });                                                                                            \
  }

// ---- Arithmetic

// The second result is the carry. As on the GPU, a subtraction adds the complement and a carry, so
// it leaves a carry exactly when it does not borrow.
template <class U> INLINE void add_with_carry(U a, U b, bool carry, u64 *out) {
  U part = U(a + b);
  U sum = U(part + carry);
  out[0] = sum;
  out[1] = (part < a) | (sum < part);
}

template <class T, class Wide> INLINE u64 product_part(modifier_set modifiers, T a, T b) {
  if (WITH(lo)) return u64(a) * u64(b);
  return u64(Wide(a) * Wide(b) >> (WITH(hi) ? 8 * sizeof(T) : 0));
}

INLINE u64 product_of_24_bits(modifier_set modifiers, Scalar type, const u64 *in) {
  i64 product = (extended(in[0] << 8 & ~0U, type) >> 8) * (extended(in[1] << 8 & ~0U, type) >> 8);
  return u64(product >> (WITH(hi) ? 16 : 0));
}

INLINE u64 saturated_sum(u64 a, u64 b) {
  return u64(__builtin_elementwise_add_sat(int(a), int(b)));
}

INTEGER(add, if (WITH(sat)) *out = saturated_sum(in[0], in[1]);
        else add_with_carry(U(a), U(b), false, out))
INTEGER(sub, if (WITH(sat)) *out = u64(__builtin_elementwise_sub_sat(int(a), int(b)));
        else out[0] = U(U(a) - U(b)), out[1] = U(a) >= U(b))
INTEGER(addc, add_with_carry(U(a), U(b), in[2], out))
INTEGER(subc, add_with_carry(U(a), U(~b), in[2], out))
INTEGER(mul, *out = product_part<T, Wide>(modifiers, a, b))
INTEGER(mad, u64 part = product_part<T, Wide>(modifiers, a, b);
        if (WITH(sat)) *out = saturated_sum(part, in[2]); else if (WITH(wide)) *out = part + in[2];
        else add_with_carry(U(part), U(in[2]), false, out))
INTEGER(madc, add_with_carry(U(product_part<T, Wide>(modifiers, a, b)), U(in[2]), in[3], out))
INSTRUCTION(integer, mul24) { *out = product_of_24_bits(modifiers, type, in); }
INSTRUCTION(integer, mad24) { *out = product_of_24_bits(modifiers, type, in) + in[2]; }
INTEGER(sad, *out = in[2] + U(a < b ? U(b) - U(a) : U(a) - U(b)))
INTEGER(div, *out = u64(a / b))
INTEGER(rem, *out = u64(a % b))
INTEGER(abs, *out = a < 0 ? U(0 - U(a)) : U(a))
INTEGER(neg, *out = U(0 - U(a)))
INTEGER(min, *out = U(a < b ? a : b))
INTEGER(max, *out = U(a < b ? b : a))

// ---- Bits

template <class U> INLINE U low_bits(unsigned count) {
  return count < 8 * sizeof(U) ? U((U(1) << count) - 1) : U(~U(0));
}

template <class T, class U> INLINE T field_of(T whole, unsigned start, unsigned length) {
  constexpr unsigned bits = 8 * sizeof(T);
  if (T(-1) > 0) return start < bits ? T(whole >> start & low_bits<U>(length)) : 0;
  unsigned end = start + length < bits ? start + length : bits;
  if (!length) return 0;
  return T(T(U(whole) << (bits - end)) >> (start < bits ? bits - end + start : bits - 1));
}

INSTRUCTION(integer, and) { *out = in[0] & in[1]; }
INSTRUCTION(integer, or) { *out = in[0] | in[1]; }
INSTRUCTION(integer, xor) { *out = in[0] ^ in[1]; }
INSTRUCTION(integer, not) { *out = ~in[0]; }
INSTRUCTION(integer, cnot) { *out = !in[0]; }
INTEGER(shl, *out = unsigned(in[1]) < bits ? U(U(a) << unsigned(in[1])) : 0)
INTEGER(shr, *out = U(unsigned(in[1]) < bits ? a >> unsigned(in[1]) : a >> (bits - 1) >> 1))
INTEGER(popc, *out = unsigned(__builtin_popcountg(U(a))))
INTEGER(clz, *out = unsigned(__builtin_clzg(U(a), int(bits))))
INTEGER(brev, *out = __builtin_elementwise_bitreverse(U(a)))
INTEGER(bfind, auto above = unsigned(__builtin_clzg(U(a < 0 ? ~a : a), int(bits)));
        *out = above == bits    ? ~0U
               : WITH(shiftamt) ? above
                                : bits - 1 - above)
INTEGER(bfe, *out = U(field_of<T, U>(a, in[1] & 0xff, in[2] & 0xff)))
INTEGER(bfi, unsigned start = in[2] & 0xff;
        U mask = start < bits ? U(low_bits<U>(in[3] & 0xff) << start) : 0;
        *out = U((U(b) & ~mask) | (U(a) << start % bits & mask)))
INSTRUCTION(integer, fns) { __cpu_op_fns(0, 0, in, out); }

INLINE unsigned bit_count(modifier_set modifiers, u64 given) {
  return WITH(wrap) ? unsigned(given) & 31 : unsigned(given) < 32 ? unsigned(given) : 32;
}

INTEGER(szext, *out = U(field_of<T, U>(a, 0, bit_count(modifiers, in[1]))))

INSTRUCTION(integer, bmsk) {
  *out = u64(low_bits<unsigned>(bit_count(modifiers, in[1]))) << bit_count(modifiers, in[0]);
}

INSTRUCTION(integer, shf) {
  unsigned amount = bit_count(modifiers, in[2]);
  auto low = unsigned(in[0]), high = unsigned(in[1]);
  if (WITH(l)) *out = amount == 32 ? low : __builtin_elementwise_fshl(high, low, amount);
  else *out = amount == 32 ? high : __builtin_elementwise_fshr(high, low, amount);
}

// Any function of three bits is an exclusive or of some products of them. For the usual tables that
// takes far fewer operations than a term for each row would.
INSTRUCTION(integer, lop3) {
  auto a = unsigned(in[0]), b = unsigned(in[1]), c = unsigned(in[2]), terms = unsigned(in[3]);
  terms ^= (terms & 0x55) << 1;
  terms ^= (terms & 0x33) << 2;
  terms ^= (terms & 0x0f) << 4;
  auto in_c = [&](unsigned two) { return (0 - (two & 1)) ^ (c & (0 - (two >> 1 & 1))); };
  auto in_b = [&](unsigned four) { return in_c(four) ^ (b & in_c(four >> 2)); };
  *out = in_b(terms) ^ (a & in_b(terms >> 4));
}

INSTRUCTION(integer, prmt) {
  unsigned control = unsigned(in[2]), mode = control & 3, result = 0;
#pragma unroll
  for (unsigned i = 0; i < 4; i++) {
    unsigned which = WITH(f4e)    ? mode + i
                     : WITH(b4e)  ? (mode - i) & 7
                     : WITH(rc8)  ? mode
                     : WITH(ecl)  ? (i < mode ? mode : i)
                     : WITH(ecr)  ? (i < mode ? i : mode)
                     : WITH(rc16) ? mode % 2 * 2 + i % 2
                                  : control >> 4 * i;
    unsigned byte = unsigned(which & 4 ? in[1] : in[0]) >> 8 * (which % 4) & 0xff;
    result |= (which & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  *out = result;
}

// ---- Comparisons and conversions

INLINE bool integers_compare(modifier_set modifiers, Scalar type, const u64 *in) {
  bool result = false;
  by_integer(type, [&]<class T, class U, class Wide>() {
    result = holds(modifiers, T(in[0]) < T(in[1]), T(in[0]) == T(in[1]), T(in[0]) > T(in[1]));
  });
  return result;
}

INSTRUCTION(integer, setp) {
  bool result = integers_compare(modifiers, type, in);
  out[0] = combined(modifiers, result, in[2]);
  out[1] = combined(modifiers, !result, in[2]);
}

INSTRUCTION(integer, set) {
  bool result = combined(modifiers, integers_compare(modifiers, second, in), in[2]);
  *out = !result ? 0 : isReal(type) ? raw(1.0F) : ~0U;
}

INSTRUCTION(integer, selp) { *out = in[2] ? in[0] : in[1]; }
INSTRUCTION(integer, slct) { *out = int(in[2]) >= 0 ? in[0] : in[1]; }

INLINE u64 largest_of(Scalar type) { return ~u64(0) >> (64 - bitsOf(type) + isSigned(type)); }

// `value` has 64 bits, which are signed or not.
INLINE u64 clamped_to(Scalar type, u64 value, bool is_signed) {
  u64 most = largest_of(type);
  i64 least = isSigned(type) ? i64(~most) : 0;
  if (is_signed && i64(value) < 0) return i64(value) < least ? u64(least) : value;
  return value > most ? most : value;
}

INSTRUCTION(integer, cvt) {
  auto value = u64(extended(*in, second));
  *out = WITH(sat) ? clamped_to(type, value, isSigned(second)) : value;
}

// ---- Instructions on the parts of a word

INLINE int part(u64 word, int index, int bits, Scalar type) {
  unsigned top = unsigned(word) << (32 - bits * (index + 1));
  return isSigned(type) ? int(top) >> (32 - bits) : int(top >> (32 - bits));
}

INSTRUCTION(integer, dp4a) {
  auto sum = unsigned(in[2]);
  for (int i = 0; i < 4; i++) sum += unsigned(part(in[0], i, 8, type) * part(in[1], i, 8, second));
  *out = sum;
}

INSTRUCTION(integer, dp2a) {
  auto sum = unsigned(in[2]);
  for (int i = 0; i < 2; i++)
    sum += unsigned(part(in[0], i, 16, type) * part(in[1], i + 2 * WITH(hi), 8, second));
  *out = sum;
}

// Defines a SIMD instruction that applies an expression in a and b to each of the two or four parts
// of its two operands.
#define ON_PARTS(name, count, a_type, b_type, ...)                                                 \
  INSTRUCTION(integer, name##count) {                                                              \
    constexpr int bits = 32 / (count);                                                             \
    const int most = (1 << (bits - isSigned(type))) - 1;                                           \
    const int least = isSigned(type) ? -most - 1 : 0;                                              \
    unsigned all = WITH(add) ? unsigned(in[2]) : 0;                                                \
    _Pragma("unroll") for (int i = 0; i < (count); i++) {                                          \
      int a = part(in[0], i, bits, a_type);                                                        \
      int b = part(in[1], i, bits, b_type);                                                        \
      int value = __VA_ARGS__;                                                                     \
      if (WITH(sat)) value = value > most ? most : value < least ? least : value;                  \
      all += WITH(add) ? unsigned(value) : unsigned(value & ((1 << bits) - 1)) << bits * i;        \
    }                                                                                              \
    *out = all;                                                                                    \
  }
#define ON_WORDS(name, ...)                                                                        \
  INSTRUCTION(integer, name) {                                                                     \
    i64 a = extended(in[0], second), b = extended(in[1], third);                                   \
    auto value = u64(__VA_ARGS__);                                                                 \
    *out = WITH(sat) ? clamped_to(type, value, true) : value + (WITH(add) ? in[2] : 0);            \
  }
#define SIMD(name, ...) ON_PARTS(name, 2, __VA_ARGS__) ON_PARTS(name, 4, __VA_ARGS__)
#define VIDEO(name, ...) ON_WORDS(name, __VA_ARGS__) SIMD(name, second, third, __VA_ARGS__)
VIDEO(vadd, a + b)
VIDEO(vsub, a - b)
VIDEO(vabsdiff, a < b ? b - a : a - b)
VIDEO(vmin, a < b ? a : b)
VIDEO(vmax, a < b ? b : a)
SIMD(vavrg, second, third, (a + b + (a + b >= 0)) >> 1)
SIMD(vset, type, second, holds(modifiers, b > a, a == b, a > b))
ON_WORDS(vshl, u64(a) << bit_count(modifiers, u64(b)))
ON_WORDS(vshr, a >> bit_count(modifiers, u64(b)))
