// Integer instructions.
#pragma once

OPERATION(mul24) {
  *out = HAS(ui) ? (in[0] & 0xffffff) * (in[1] & 0xffffff)
                 : u64(i64(int(in[0] << 8) >> 8) * (int(in[1] << 8) >> 8));
}

OPERATION(mulhi) {
  if (HAS(i)) *out = u64(i64(int(in[0])) * int(in[1]) >> 32);
  else if (HAS(ui)) *out = in[0] * in[1] >> 32;
  else if (HAS(ll)) *out = u64(__int128(i64(in[0])) * i64(in[1]) >> 64);
  else *out = u64(static_cast<unsigned __int128>(in[0]) * in[1] >> 64);
}

OPERATION(sad) {
  bool less = HAS(ui) ? in[0] < in[1] : int(in[0]) < int(in[1]);
  *out = in[2] + (less ? in[1] - in[0] : in[0] - in[1]);
}

// This omits prmt's sign replication, which the prelude never asks for.
OPERATION(prmt) {
  *out = 0;
  for (unsigned i = 0; i < 4; i++) {
    unsigned which = unsigned(in[2]) >> 4 * i & 7;
    *out |= (unsigned(which < 4 ? in[0] : in[1]) >> 8 * (which % 4) & 0xff) << 8 * i;
  }
}

OPERATION(shf) {
  unsigned amount = unsigned(HAS(wrap) ? in[2] & 31 : in[2] < 32 ? in[2] : 32);
  u64 both = in[1] << 32 | in[0];
  *out = HAS(l) ? both << amount >> 32 : both >> amount;
}

// Finds the position of the nth set bit from a base, searching upwards, or downwards if n < 0.
OPERATION(fns) {
  int offset = int(in[2]);
  unsigned left = offset < 0 ? 0 - unsigned(offset) : offset ? unsigned(offset) : 1;
  *out = ~0U;
  for (auto at = unsigned(in[1]); at < 32; at += offset < 0 ? ~0U : 1) {
    if ((in[0] >> at & 1) && !--left) *out = at;
    if (!left || !offset) return;
  }
}

INLINE int part(u64 word, int index, int bits, bool is_signed) {
  unsigned top = unsigned(word) << (32 - bits * (index + 1));
  return is_signed ? int(top) >> (32 - bits) : int(top >> (32 - bits));
}

OPERATION(dp4a) {
  *out = in[2];
  for (int i = 0; i < 4; i++)
    *out += u64(part(in[0], i, 8, HAS(s32)) * part(in[1], i, 8, HAS(s32)));
}

OPERATION(dp2a) {
  *out = in[2];
  for (int i = 0; i < 2; i++)
    *out += u64(part(in[0], i, 16, HAS(s32)) * part(in[1], i + 2 * HAS(hi), 8, HAS(s32)));
}

// Defines a SIMD instruction that applies an expression in a and b to each of the two or four parts
// of its two operands.
#define ON_PARTS(name, count, ...)                                                                 \
  OPERATION(name##count) {                                                                         \
    constexpr int bits = 32 / (count);                                                             \
    const int most = (1 << (bits - HAS(s32))) - 1;                                                 \
    const int least = HAS(s32) ? -most - 1 : 0;                                                    \
    *out = HAS(add) ? in[2] : 0;                                                                   \
    for (int i = 0; i < (count); i++) {                                                            \
      int a = part(in[0], i, bits, HAS(s32));                                                      \
      int b = part(in[1], i, bits, HAS(s32));                                                      \
      int value = __VA_ARGS__;                                                                     \
      if (HAS(sat)) value = value > most ? most : value < least ? least : value;                   \
      *out += HAS(add) ? u64(value) : u64(value & ((1 << bits) - 1)) << bits * i;                  \
    }                                                                                              \
  }
#define VIDEO(name, ...) ON_PARTS(name, 2, __VA_ARGS__) ON_PARTS(name, 4, __VA_ARGS__)
VIDEO(vadd, a + b)
VIDEO(vsub, a - b)
VIDEO(vabsdiff, a < b ? b - a : a - b)
VIDEO(vmin, a < b ? a : b)
VIDEO(vmax, a < b ? b : a)
VIDEO(vavrg, (a + b + (a + b >= 0)) >> 1)
VIDEO(vset, a < b    ? HAS(lt) || HAS(le) || HAS(ne)
            : a == b ? HAS(le) || HAS(eq) || HAS(ge)
                     : HAS(gt) || HAS(ge) || HAS(ne))
