// The SIMD intrinsics, which treat a word as two or four integers. PTX has an instruction for each,
// but GPUs since Maxwell have hardly any of those, and the assembler then takes the lanes apart. We
// work on all lanes at once, and keep carries from crossing between them.
#pragma once

template <int bits> struct lanes {
  static constexpr unsigned ones = bits == 8 ? 0x01010101 : 0x00010001;
  static constexpr unsigned tops = ones << (bits - 1), rest = ~tops;

  // These turn each lane's top bit into all of its bits, or into its lowest.
  INLINE unsigned mask(unsigned x) {
#if defined(__NVPTX__) && !defined(CJ_PORTABLE_MATH)
    return unsigned(__nvvm_prmt(int(x), 0, bits == 8 ? 0xba98 : 0xbb99));
#else
    return (flag(x) << bits) - flag(x);
#endif
  }
  INLINE unsigned flag(unsigned x) { return x >> (bits - 1) & ones; }
  INLINE unsigned choose(unsigned by_top, unsigned a, unsigned b) {
    return b ^ ((a ^ b) & mask(by_top));
  }

  // The answer of a comparison is in each lane's top bit.
  INLINE unsigned ne(unsigned a, unsigned b) { return (((a ^ b) & rest) + rest) | (a ^ b); }
  INLINE unsigned eq(unsigned a, unsigned b) { return ~ne(a, b); }
  INLINE unsigned rest_ge(unsigned a, unsigned b) { return (a | tops) - (b & rest); }
  INLINE unsigned geu(unsigned a, unsigned b) { return (a & ~b) | (~(a ^ b) & rest_ge(a, b)); }
  INLINE unsigned ges(unsigned a, unsigned b) { return (~a & b) | (~(a ^ b) & rest_ge(a, b)); }

  INLINE unsigned add(unsigned a, unsigned b) {
    return ((a & rest) + (b & rest)) ^ ((a ^ b) & tops);
  }
  INLINE unsigned sub(unsigned a, unsigned b) { return rest_ge(a, b) ^ (~(a ^ b) & tops); }
  INLINE unsigned addus(unsigned a, unsigned b) {
    return add(a, b) | mask((a & b) | ((a | b) & ~add(a, b)));
  }
  INLINE unsigned subus(unsigned a, unsigned b) { return sub(a, b) & mask(geu(a, b)); }
  INLINE unsigned addss(unsigned a, unsigned b) {
    return choose(~(a ^ b) & (a ^ add(a, b)), rest ^ mask(a), add(a, b));
  }
  INLINE unsigned subss(unsigned a, unsigned b) {
    return choose((a ^ b) & (a ^ sub(a, b)), rest ^ mask(a), sub(a, b));
  }

  INLINE unsigned neg(unsigned a) { return sub(0, a); }
  // Only the most negative value is negative both before and after these two.
  INLINE unsigned negss(unsigned a) { return neg(a) - flag(a & neg(a)); }
  INLINE unsigned absss(unsigned a) { return abs(a) - flag(abs(a)); }
  INLINE unsigned abs(unsigned a) {
    return bits == 8 ? absdiffu(a ^ tops, tops) : (a ^ mask(a)) + flag(a);
  }

  INLINE unsigned maxu(unsigned a, unsigned b) { return choose(geu(a, b), a, b); }
  INLINE unsigned minu(unsigned a, unsigned b) { return choose(geu(a, b), b, a); }
  INLINE unsigned maxs(unsigned a, unsigned b) { return choose(ges(a, b), a, b); }
  INLINE unsigned mins(unsigned a, unsigned b) { return choose(ges(a, b), b, a); }

  INLINE unsigned haddu(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1 & rest); }
  INLINE unsigned avgu(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1 & rest); }
  // This rounds away from zero.
  INLINE unsigned avgs(unsigned a, unsigned b) {
    unsigned biased_floor = haddu(a ^ tops, b ^ tops);
    return (biased_floor ^ tops) + ((a ^ b) & flag(biased_floor));
  }

  INLINE unsigned absdiffu(unsigned a, unsigned b) {
#if defined(__NVPTX__) && !defined(CJ_PORTABLE_MATH)
    // GPUs do have this instruction, and the one below.
    if (bits == 8) {
      __asm__("vabsdiff4.u32.u32.u32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(0));
      return a;
    }
#endif
    return maxu(a, b) - minu(a, b);
  }
  INLINE unsigned sadu(unsigned a, unsigned b) {
#if defined(__NVPTX__) && !defined(CJ_PORTABLE_MATH)
    if (bits == 8) {
      __asm__("vabsdiff4.u32.u32.u32.add %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(0));
      return a;
    }
#endif
    unsigned sums = absdiffu(a, b);
    if (bits == 8) sums = (sums & 0xff00ff) + (sums >> 8 & 0xff00ff);
    return (sums & 0xffff) + (sums >> 16);
  }
  INLINE unsigned absdiffs(unsigned a, unsigned b) { return absdiffu(a ^ tops, b ^ tops); }
  INLINE unsigned sads(unsigned a, unsigned b) { return sadu(a ^ tops, b ^ tops); }
};

// In the value, L is the lanes' struct.
#define EXPORT_LANES(name, parameters, value)                                                      \
  EXPORT unsigned __nv_v##name##2 parameters {                                                     \
    using L = lanes<16>;                                                                           \
    return value;                                                                                  \
  }                                                                                                \
  EXPORT unsigned __nv_v##name##4 parameters {                                                     \
    using L = lanes<8>;                                                                            \
    return value;                                                                                  \
  }
#define EXPORT_OF_ONE(name) EXPORT_LANES(name, (unsigned a), L::name(a))
#define EXPORT_OF_TWO(name) EXPORT_LANES(name, (unsigned a, unsigned b), L::name(a, b))
#define EXPORT_COMPARISON(name, by_top)                                                            \
  EXPORT_LANES(cmp##name, (unsigned a, unsigned b), L::mask(by_top))                               \
  EXPORT_LANES(set##name, (unsigned a, unsigned b), L::flag(by_top))
#define EXPORT_ORDER(sign)                                                                         \
  EXPORT_COMPARISON(ge##sign, L::ge##sign(a, b))                                                   \
  EXPORT_COMPARISON(le##sign, L::ge##sign(b, a))                                                   \
  EXPORT_COMPARISON(lt##sign, ~L::ge##sign(a, b))                                                  \
  EXPORT_COMPARISON(gt##sign, ~L::ge##sign(b, a))                                                  \
  EXPORT_OF_TWO(max##sign)                                                                         \
  EXPORT_OF_TWO(min##sign)                                                                         \
  EXPORT_OF_TWO(add##sign##s)                                                                      \
  EXPORT_OF_TWO(sub##sign##s)                                                                      \
  EXPORT_OF_TWO(avg##sign) EXPORT_OF_TWO(absdiff##sign) EXPORT_OF_TWO(sad##sign)
EXPORT_ORDER(u)
EXPORT_ORDER(s)
EXPORT_COMPARISON(eq, L::eq(a, b))
EXPORT_COMPARISON(ne, L::ne(a, b))
EXPORT_OF_TWO(add)
EXPORT_OF_TWO(sub)
EXPORT_OF_TWO(haddu)
EXPORT_OF_ONE(neg)
EXPORT_OF_ONE(negss)
EXPORT_OF_ONE(abs)
EXPORT_OF_ONE(absss)

// These take the place of the functions above on GPUs that have an instruction for them.
#ifdef __NVPTX__
using signed_pair = short __attribute__((ext_vector_type(2)));
using unsigned_pair = unsigned short __attribute__((ext_vector_type(2)));
#define EXPORT_NATIVE(name, Pair, value)                                                           \
  EXPORT unsigned __nv_native_v##name##2(unsigned first, unsigned second) {                        \
    auto a = __builtin_bit_cast(Pair, first);                                                      \
    auto b = __builtin_bit_cast(Pair, second);                                                     \
    return __builtin_bit_cast(unsigned, value);                                                    \
  }
EXPORT_NATIVE(add, unsigned_pair, a + b)
EXPORT_NATIVE(maxs, signed_pair, __builtin_elementwise_max(a, b))
EXPORT_NATIVE(mins, signed_pair, __builtin_elementwise_min(a, b))
EXPORT_NATIVE(maxu, unsigned_pair, __builtin_elementwise_max(a, b))
EXPORT_NATIVE(minu, unsigned_pair, __builtin_elementwise_min(a, b))
#endif
