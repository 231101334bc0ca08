// The integer instructions of inline PTX, and its syntax.
#include "ptx_cases.h"

static u32 saturated(i128 x) { return (u32)clamp(x, INT32_MIN, INT32_MAX); }

static u64 extracted(u64 word, u64 start, u64 length, u64 last, bool with_sign) {
  u64 sign = with_sign && length && bit(word, (u64)lesser(start + length - 1, last)), result = 0;
  for (u64 i = 0; i <= last; i++)
    result |= (i < length && start + i <= last ? bit(word, start + i) : sign) << i;
  return result;
}

static u64 inserted(u64 field, u64 word, u64 start, u64 length, u64 last) {
  for (u64 i = 0; i < length && start + i <= last; i++)
    word ^= (bit(word, start + i) ^ bit(field, i)) << (start + i);
  return word;
}

static u32 highest(u64 word) {
  u32 at = ~0U;
  for (; word; word >>= 1) at++;
  return at;
}

static u64 looked_up(u32 a, u32 b, u32 c, u64 table) {
  u64 result = 0;
  for (u64 i = 0; i < 32; i++) result |= bit(table, 4 * bit(a, i) + 2 * bit(b, i) + bit(c, i)) << i;
  return result;
}

static u64 permuted(u64 bytes, u64 control) {
  u64 result = 0;
  for (int i = 0; i < 4; i++, control >>= 4) {
    u64 byte = bytes >> 8 * (control & 7) & 0xff;
    result |= (!(control & 8) ? byte : byte > 127 ? 0xff : 0) << 8 * i;
  }
  return result;
}

static u32 dot(u32 a, u32 b, u32 sum) {
  for (int i = 0; i < 32; i += 8) sum += (u32)((int8_t)(a >> i) * (uint8_t)(b >> i));
  return sum;
}

static size_t integer_cases(u64 A, u64 B, u64 C, ptx_case *cases) {
  const u32 a = (u32)A, b = (u32)B, c = (u32)C, m = b % 71, n = c % 71;
  const int64_t i = (int32_t)a, j = (int32_t)b, k = (int32_t)c, I = (int64_t)A, J = (int64_t)B;
  const int64_t hi = (int16_t)a, hj = (int16_t)b;
  const u64 ba = (u64)b << 32 | a;
  const int64_t short_product =
      (int64_t)extracted(a, 0, 24, 63, true) * (int64_t)extracted(b, 0, 24, 63, true);
#define MODE(...) permuted(ba, (u64[]){__VA_ARGS__}[c & 3])
  // clang-format off
  const ptx_case all[] = {
      {"add.u16 hd, ha, hb", (a + b) & 0xffff},
      {"sub.s64 D, A, -5", A + 5},
      {"add.sat.s32 d, a, b", saturated(i + j)},
      {"sub.sat.s32 d, a, b", saturated(i - j)},
      {"add.cc.u32 t, a, b; addc.u32 d, c, 0", c + (u32)(((u64)a + b) >> 32)},
      {"add.cc.u64 L, A, B; addc.cc.s64 L, B, C; addc.u32 d, 0, 0", (u64)(((((u128)A + B) >> 64) + B + C) >> 64)},
      {"sub.cc.u32 t, a, b; subc.u32 d, c, a", c - a - (a < b)},
      {"sub.cc.u64 L, A, B; subc.cc.u64 L, B, C; subc.u64 D, 0, 0", (i128)B - C - (A < B) < 0 ? ~UINT64_C(0) : 0},
      {"sub.cc.u32 t, a, b; addc.u32 d, 0, 0", a >= b},
      {"add.cc.u32 t, a, b; subc.u32 d, 0, 0", a + b < a ? 0 : ~0U},
      {"mad.lo.cc.u32 t, a, b, c; madc.hi.u32 d, a, b, 0", ((u64)a * b + c) >> 32},
      {"mad.hi.cc.u64 L, A, B, C; madc.lo.cc.u64 D, A, B, 1", A * B + 1 + (u64)((((u128)A * B >> 64) + C) >> 64)},
      {"mul.lo.s16 hd, ha, hb", a * b & 0xffff},
      {"mul.hi.s16 hd, ha, hb", (u64)(hi * hj >> 16) & 0xffff},
      {"mul.hi.s32 d, a, b", (u32)(i * j >> 32)},
      {"mul.hi.s64 D, A, B", (u64)((i128)I * J >> 64)},
      {"mul.wide.s16 d, ha, hb", (u32)(hi * hj)},
      {"mul.wide.u32 D, a, b", (u64)a * b},
      {"mad.wide.s32 D, a, b, C", (u64)(i * j) + C},
      {"mad.hi.sat.s32 d, a, b, c", saturated((i * j >> 32) + k)},
      {"mul24.hi.s32 d, a, b", (u32)(short_product >> 16)},
      {"mad24.lo.u32 d, a, b, c", (a & 0xffffff) * (b & 0xffffff) + c},
      {"sad.s32 d, a, b, c", c + (u32)llabs(i - j)},
      {"div.s32 d, a, b", j && j != -1 ? (u32)(i / j) : ANY},
      {"rem.u64 D, A, B", B ? A % B : ANY},
      {"abs.s32 t, a; neg.s32 d, t", (u32)-llabs(i)},
      {"min.s16 hd, ha, hb", (u64)lesser(hi, hj) & 0xffff},
      {"max.u64 D, A, B", (u64)greater(A, B)},
      {"not.b32 t, a; and.b32 t, t, b; xor.b32 d, t, 0x80U | 1 << 2 * 2", (~a & b) ^ 0x90},
      {"cnot.b32 d, a", !a},
      {"lop3.b32 d, a, b, c, 0xe8", looked_up(a, b, c, 0xe8)},
      {"lop3.b32 d, a, b, c, (0xf0 & ~0xcc | 0xaa) ^ 0x41", looked_up(a, b, c, 0xfb)},
      {"lop3.b32 d, a, b, c, 0b10010111", looked_up(a, b, c, 0x97)},
      {"shl.b32 d, a, n", (u32)((u128)a << n)},
      {"shl.b64 D, A, n", (u64)((u128)A << n)},
      {"shr.b32 d, a, n", (u64)((u128)a >> n)},
      {"shr.s16 hd, ha, n", (u64)((i128)hi >> n) & 0xffff},
      {"shr.s64 D, A, n", (u64)((i128)I >> n)},
      {"shf.l.wrap.b32 d, a, b, c", ba << c % 32 >> 32},
      {"shf.l.clamp.b32 d, a, b, n", ba << lesser(n, 32) >> 32},
      {"shf.r.wrap.b32 d, a, b, c", (u32)(ba >> c % 32)},
      {"shf.r.clamp.b32 d, a, b, n", (u32)(ba >> lesser(n, 32))},
      {"prmt.b32 d, a, b, c", permuted(ba, c)},
      {"prmt.b32.f4e d, a, b, c", MODE(0x3210, 0x4321, 0x5432, 0x6543)},
      {"prmt.b32.b4e d, a, b, c", MODE(0x5670, 0x6701, 0x7012, 0x0123)},
      {"prmt.b32.rc8 d, a, b, c", MODE(0x0000, 0x1111, 0x2222, 0x3333)},
      {"prmt.b32.ecl d, a, b, c", MODE(0x3210, 0x3211, 0x3222, 0x3333)},
      {"prmt.b32.ecr d, a, b, c", MODE(0x0000, 0x1110, 0x2210, 0x3210)},
      {"prmt.b32.rc16 d, a, b, c", MODE(0x1010, 0x3232, 0x1010, 0x3232)},
      {"popc.b64 d, A", (u64)__builtin_popcountll(A)},
      {"clz.b32 d, a", 31 - highest(a)},
      {"brev.b64 L, A; clz.b64 d, L", A ? (u64)__builtin_ctzll(A) : 64},
      {"bfind.u64 d, A", highest(A)},
      {"bfind.s32 d, a", highest(i < 0 ? ~a : a)},
      {"bfind.shiftamt.u32 d, a", a ? 31 - highest(a) : ~0U},
      {"bfe.u32 d, a, m, n", extracted(a, m, n, 31, false)},
      {"bfe.s32 d, a, m, n", extracted(a, m, n, 31, true)},
      {"bfe.u64 D, A, m, n", extracted(A, m, n, 63, false)},
      {"bfe.s64 D, A, m, n", extracted(A, m, n, 63, true)},
      {"bfi.b32 d, a, c, m, n", inserted(a, c, m, n, 31)},
      {"bfi.b64 D, A, C, m, n", inserted(A, C, m, n, 63)},
      {"fns.b32 d, a, 0, 1", a ? (u64)__builtin_ctz(a) : ~0U},
      {"szext.clamp.s32 d, a, n", extracted(a, 0, n, 31, true)},
      {"szext.wrap.u32 d, a, n", extracted(a, 0, n % 32, 31, false)},
      {"bmsk.clamp.b32 d, m, n", inserted(~0U, 0, m, n, 31)},
      {"bmsk.wrap.b32 d, m, n", inserted(~0U, 0, m % 32, n % 32, 31)},
      {"setp.le.s16 p|q, ha, hb", hi <= hj ? 1 : 2},
      {"setp.hi.u64 p, A, B; setp.ne.b32 q, a, b", (A > B) + 2U * (a != b)},
      {"setp.lo.u32 p, a, c; setp.ge.and.s32 p|q, a, b, !p", a < c ? 0 : i >= j ? 1 : 2},
      {"setp.ls.u32 p, a, c; setp.gt.xor.s64 p|q, A, B, p", (a <= c) != (I > J) ? 1 : 2},
      {"setp.hs.u32 p, a, c; setp.eq.or.u32 p|q, a, b, p", a >= c ? 3 : a == b ? 1 : 2},
      {"setp.lt.s32 p, a, b; not.pred q, p; or.pred p, p, q", i < j ? 1 : 3},
      // PTX says that true is 1.0 here, but an H100 with driver 580 gives the integer 1.
      {"set.lt.f32.s32 d, a, b", i >= j ? 0 : on_cpu ? 0x3f800000 : ANY},
      {"set.gt.s32.u64 d, A, B", A > B ? ~0U : 0},
      {"slct.b64.s32 D, A, B, c", k >= 0 ? A : B},
      {"cvt.s64.s8 D, a", (u64)(int8_t)a},
      {"cvt.s8.u32 d, a", extracted(a, 0, 8, 31, true)},
      {"cvt.sat.u8.s32 d, a", (u64)clamp(i, 0, 255)},
      {"cvt.sat.s32.u64 d, A", saturated(A)},
      {"cvt.sat.s16.s64 hd, A", (u64)clamp(I, INT16_MIN, INT16_MAX) & 0xffff},
      {"mov.b64 D, {ha, hb, hc, ha}", (a & 0xffff) * 0x1000000000001 | b << 16 | (u64)(c & 0xffff) << 32},
      {"mov.b64 {_, d}, A", A >> 32},
      {".reg .b8 %b<4>; mov.b32 {%b0, %b1, %b2, %b3}, a; mov.b32 d, {%b3, %b2, %b1, %b0}", __builtin_bswap32(a)},
      {"dp4a.s32.u32 d, a, b, c", dot(a, b, c)},
      {"dp2a.hi.u32.s32 d, a, b, c", c + (a & 0xffff) * (u32)extracted(b, 16, 8, 31, true) + (a >> 16) * (u32)(j >> 24)},
      {"vadd.s32.s32.s32.sat d, a, b", saturated(i + j)},
      {"vsub.u32.u32.u32.sat d, a, b", a > b ? a - b : 0},
      {"vabsdiff.s32.s32.s32.add d, a, b, c", c + (u32)llabs(i - j)},
      {"vshl.u32.u32.u32.clamp.add d, a, n, c", (u32)((u128)a << n) + c},
      {"vshr.s32.s32.u32.wrap d, a, n", (u32)(i >> n % 32)},
      {"vmax2.s32.s32.u32.add d, a, b, c", c + (u32)(greater(hi, b & 0xffff) + greater(i >> 16, b >> 16))},
      {"setp.lt.u32 p, a, b; @p mov.b32 d, 8; @!p mov.b32 d, 16", a < b ? 9 : 16},
      {"mov.b32 d, a; { .reg .b32 d; /* another */ mov.b32 d, b; } // the first\\n add.u32 d, d, 010", a + 8},
      {"mov.b32 t, n; again: setp.eq.u32 p, t, 0; @p bra done; add.u32 d, d, t; sub.u32 t, t, 1;"
       " bra again; done: shl.b32 d, d, WARP_SZ - 31", n * (n + 1) + 1},
  };
  // clang-format on
  RETURN_CASES(all);
}

DEVICE_TEST(ptx_computes_with_integers) { check_cases(integer_cases); }
