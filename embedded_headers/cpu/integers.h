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
