// The arithmetic of inline PTX, bit for bit against plain C that follows the PTX manual.
#include "ptx.h"

#include <fenv.h>
#include <math.h>

typedef uint64_t u64;
typedef uint32_t u32;
typedef __int128 i128;
typedef unsigned __int128 u128;

// These expected values stand for a result that PTX leaves open, and for a NaN with any payload.
#define ANY UINT64_C(0xa11a11a11a11a11a)
#define FLOAT_NAN (ANY + 1)
#define DOUBLE_NAN (ANY + 2)

// ---- The reference

static u64 bit(u64 word, u64 at) { return word >> at & 1; }
static i128 lesser(i128 x, i128 y) { return x < y ? x : y; }
static i128 greater(i128 x, i128 y) { return x < y ? y : x; }
static i128 clamp(i128 x, i128 least, i128 most) { return lesser(greater(x, least), most); }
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

typedef struct {
  int exponent, fraction;
} format_of_real;
static const format_of_real f16 = {5, 10}, bf16 = {8, 7}, f32 = {8, 23}, f64 = {11, 52};

static long double value(format_of_real type, u64 bits) {
  u64 one = UINT64_C(1) << type.fraction, fraction = bits % one;
  int top = (1 << type.exponent) - 1, exponent = (int)(bits / one & (u64)top);
  long double size = exponent == top ? (fraction ? NAN : INFINITY)
                                     : ldexpl(exponent ? one + fraction : 2 * fraction,
                                              exponent - top / 2 - type.fraction);
  return bit(bits, (u64)type.exponent + (u64)type.fraction) ? -size : size;
}

// The mode is the letter after the r of a PTX rounding.
static long double whole(long double x, char mode) {
  return mode == 'n' ? rintl(x) : mode == 'z' ? truncl(x) : mode == 'm' ? floorl(x) : ceill(x);
}

static u64 rounded(format_of_real type, long double x, char mode) {
  int top = (1 << type.exponent) - 1, exponent = 1 - top / 2;
  if (isnan(x)) return type.fraction == 52 ? DOUBLE_NAN : type.fraction == 23 ? FLOAT_NAN : 0x7fff;
  u64 infinity = (u64)top << type.fraction, size = infinity;
  if (!isinf(x)) {
    if (x != 0 && ilogbl(x) > exponent) exponent = ilogbl(x);
    size = ((u64)lesser(exponent + top / 2 - 1, top) << type.fraction) +
           (u64)fabsl(whole(ldexpl(x, type.fraction - exponent), mode));
    if (size >= infinity) size = infinity - (mode == 'z' || mode == (x < 0 ? 'p' : 'm'));
  }
  return size | (u64) !!signbit(x) << (type.exponent + type.fraction);
}

static long double flushed(long double x, long double least) {
  return fabsl(x) < least ? x * 0 : x;
}
static long double unit(long double x) { return x > 1 ? 1 : x > 0 ? x : 0; }
static long double relu(long double x) { return x <= 0 ? 0 : x; }
static long double least(long double x, long double y) {
  return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static i128 to_integer(long double x, char mode, i128 low, i128 high) {
  return isnan(x) ? 0 : (i128)fminl(fmaxl(whole(x, mode), (long double)low), (long double)high);
}

// If the sum is not exact, this moves it towards the true value, so that it is no false tie.
static long double fused(long double x, long double y, long double z) {
  long double product = x * y, sum = product + z;
  long double lost = fabsl(product) > fabsl(z) ? z - (sum - product) : product - (sum - z);
  return isfinite(sum) && lost != 0 ? nextafterl(sum, lost * INFINITY) : sum;
}

// Every operand is volatile, which keeps the operation between the changes of mode.
static float fused_in(int mode, volatile float x, volatile float y, volatile float z) {
  fesetround(mode);
  volatile float result = fmaf(x, y, z);
  fesetround(FE_TONEAREST);
  return result;
}

// ---- The cases

// A case has the 64-bit operands A, B and C, their low words a, b and c, their low halves ha, hb
// and hc, and the small numbers m and n. It writes to D, d, hd, or the predicates p and q.
static const char *const preamble =
    "#define RUN(text) asm(\"{ .reg .b64 A, B, C, D, L; .reg .b32 a, b, c, d, m, n, t; \""
    "  \".reg .b16 ha, hb, hc, hd; .reg .pred p, q; mov.b64 A, %1; mov.b64 B, %2; mov.b64 C, %3;\""
    "  \"cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C; mov.b32 m, %4; mov.b32 n, %5;\""
    "  \"cvt.u16.u32 ha, a; cvt.u16.u32 hb, b; cvt.u16.u32 hc, c; mov.b64 D, 0; mov.b32 d, 0;\""
    "  \"mov.b16 hd, 0; mov.pred p, 0; mov.pred q, 0;\" text \"; cvt.u32.u16 t, hd; or.b32 d, d, "
    "t;\""
    "  \"selp.b32 t, 1, 0, p; or.b32 d, d, t; selp.b32 t, 2, 0, q; or.b32 d, d, t;\""
    "  \"cvt.u64.u32 L, d; or.b64 %0, D, L; }\" : \"=l\"(result)"
    "  : \"l\"(in[0]), \"l\"(in[1]), \"l\"(in[2]), \"r\"(m), \"r\"(n)); break;\n"
    "__global__ void k(const unsigned long long *in, unsigned long long *out) {\n"
    "  unsigned long long result = 0;\n"
    "  in += 3 * threadIdx.x;\n"
    "  unsigned m = unsigned(in[1]) % 71, n = unsigned(in[2]) % 71;\n"
    "  switch (blockIdx.x) {\n";

typedef struct {
  const char *text;
  u64 expected;
  double tolerance; // of a float or double, relative to 1 or to the value if that is larger
} ptx_case;

enum { MOST_CASES = 160, INPUTS = 1024 };
#define RETURN_CASES(all)                                                                          \
  _Static_assert(COUNT(all) <= MOST_CASES, "");                                                    \
  return memcpy(cases, all, sizeof(all)), COUNT(all)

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
      {"set.lt.f32.s32 d, a, b", i < j ? 0x3f800000 : 0},
      {"set.gt.s32.u64 d, A, B", A > B ? ~0U : 0},
      {"slct.b64.s32 D, A, B, c", k >= 0 ? A : B},
      {"cvt.s64.s8 D, a", (u64)(int8_t)a},
      {"cvt.s8.u32 d, a", (u32)(int8_t)a},
      {"cvt.sat.u8.s32 d, a", (u64)clamp(i, 0, 255)},
      {"cvt.sat.s32.u64 d, A", saturated(A)},
      {"cvt.sat.s16.s64 hd, A", (u64)clamp(I, INT16_MIN, INT16_MAX) & 0xffff},
      {"mov.b64 D, {ha, hb, hc, ha}", (a & 0xffff) * 0x1000000000001 | b << 16 | (u64)(c & 0xffff) << 32},
      {"mov.b64 {_, d}, A", A >> 32},
      {"{ .reg .b8 %b<4>; mov.b32 {%b0, %b1, %b2, %b3}, a; mov.b32 d, {%b3, %b2, %b1, %b0}; }", __builtin_bswap32(a)},
      {"dp4a.s32.u32 d, a, b, c", dot(a, b, c)},
      {"dp2a.hi.u32.s32 d, a, b, c", c + (a & 0xffff) * (u32)(int8_t)(b >> 16) + (a >> 16) * (u32)(j >> 24)},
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

static size_t real_cases(u64 A, u64 B, u64 C, ptx_case *cases) {
  const u32 a = (u32)A, b = (u32)B, c = (u32)C;
  const float x = (float)value(f32, a), y = (float)value(f32, b), z = (float)value(f32, c);
  const double X = (double)value(f64, A), Y = (double)value(f64, B), Z = (double)value(f64, C);
  const bool unordered = isnan(x) || isnan(y), usual = fabsf(x) > 1e-30F && fabsf(x) < 1e30F;
  // A result this close to the least normal float may be flushed before or after it is rounded.
  const bool borderline = fabsl(fabsl((long double)x * y) / 0x1p-126L - 1) < 1e-6L;
#define F(x) rounded(f32, x, 'n')
#define D(x) rounded(f64, x, 'n')
#define FTZ(x) flushed(x, 0x1p-126L)
  // Defines `name` as the pair of results of an expression in the halves u, v and w.
#define PAIR(name, type, ...)                                                                      \
  u64 name = 0;                                                                                    \
  for (int shift = 0; shift < 32; shift += 16) {                                                   \
    __attribute__((unused)) long double u = value(type, a >> shift), v = value(type, b >> shift),  \
                                        w = value(type, c >> shift);                               \
    (name) |= rounded(type, __VA_ARGS__, 'n') << shift;                                            \
  }
  PAIR(half_sums, f16, u + v)
  PAIR(half_units, f16, unit(u - v))
  PAIR(half_flushed, f16, flushed(flushed(u, 0x1p-14L) + flushed(v, 0x1p-14L), 0x1p-14L))
  PAIR(half_fused, f16, fused(u, v, w))
  PAIR(half_least, f16, least(u, v))
  PAIR(half_less, f16, u < v)
  PAIR(brain_products, bf16, u * v)
  PAIR(brain_fused, bf16, relu(fused(u, v, w)))
  PAIR(brain_most, bf16, isnan(u) || isnan(v) ? NAN : -least(-u, -v))
  // clang-format off
  const ptx_case all[] = {
      {"add.f32 d, a, b", F(x + y)},
      {"sub.rm.f32 d, a, b", F(fused_in(FE_DOWNWARD, x, 1, -y))},
      {"add.sat.f32 d, a, -0.25", F(unit(x - 0.25F))},
      {"mul.rp.f32 d, a, b", rounded(f32, (long double)x * y, 'p')},
      {"mul.ftz.f32 d, a, b", borderline ? ANY : F(FTZ((float)(FTZ(x) * FTZ(y))))},
      {"mul.rn.f32 t, a, b; add.rn.f32 d, t, c", F(fused_in(FE_TONEAREST, x, y, -0.0F) + z)},
      {"fma.rz.f32 d, a, b, c", F(fused_in(FE_TOWARDZERO, x, y, z))},
      {"mad.rn.f32 d, a, 0f40400000, c", F(fmaf(x, 3, z))},
      {"div.rn.f32 d, a, b", F(x / y)},
      {"rcp.rz.f32 d, a", rounded(f32, 1.0L / x, 'z')},
      {"sqrt.rn.ftz.f32 d, a", F(sqrtf((float)FTZ(x)))},
      {"sub.f64 D, A, 1.5e-3", D(X - 1.5e-3)},
      {"fma.rn.f64 D, A, B, C", D(fma(X, Y, Z))},
      {"div.rn.f64 D, A, 0d4008000000000000", D(X / 3)},
      {"sqrt.rn.f64 D, A", D(sqrt(X))},
      {"abs.ftz.f32 t, a; neg.f32 d, t", F(-fabsl(FTZ(x)))},
      {"copysign.f64 D, A, B", isnan(X) ? ANY : D(copysign(Y, X))},
      {"min.f32 d, a, b", F(least(x, y))},
      {"max.NaN.f32 d, a, b", unordered ? FLOAT_NAN : F(-least(-x, -y))},
      {"max.f64 D, A, B", D(-least(-X, -Y))},
      {"testp.finite.f32 p, a; testp.subnormal.f32 q, a", !!isfinite(x) + 2U * (fpclassify(x) == FP_SUBNORMAL)},
      {"testp.infinite.f64 p, A; testp.notanumber.f64 q, A", !!isinf(X) + 2U * !!isnan(X)},
      {"testp.number.f32 p, a; testp.normal.f32 q, a", !isnan(x) + 2U * (isnormal(x) || x == 0)},
      {"setp.ne.f32 p, a, b; setp.neu.f32 q, a, b", (!unordered && x != y) + 2U * (x != y)},
      {"setp.ltu.f32 p, a, b; setp.geu.f32 q, a, b", unordered ? 3 : x < y ? 1 : 2},
      {"setp.leu.f32 p, a, b; setp.gtu.f32 q, a, b", unordered ? 3 : x <= y ? 1 : 2},
      {"setp.equ.f32 p, a, b; setp.nan.f32 q, a, b", unordered ? 3 : x == y},
      {"setp.num.f32 p, a, b; setp.eq.ftz.f32 q, a, b", !unordered + 2U * (FTZ(x) == FTZ(y))},
      {"setp.le.f64 p|q, A, B", X <= Y ? 1 : 2},
      {"setp.gt.f16x2 p|q, a, b", (value(f16, a) > value(f16, b)) + 2U * (value(f16, a >> 16) > value(f16, b >> 16))},
      {"set.ge.u32.f32 d, a, b", x >= y ? ~0U : 0},
      {"set.lt.f16x2.f16x2 d, a, b", half_less},
      {"set.lt.u32.f16x2 d, a, b", half_less / 0x3c00 * 0xffff},
      {"slct.b32.f32 d, a, b, c", z >= 0 ? a : b},
      {"add.f16x2 d, a, b", half_sums},
      {"sub.sat.f16x2 d, a, b", half_units},
      {"add.ftz.f16x2 d, a, b", half_flushed},
      {"fma.rn.f16x2 d, a, b, c", half_fused},
      {"fma.rn.f16 hd, ha, hb, hc", half_fused & 0xffff},
      {"min.f16x2 d, a, b", half_least},
      {"mul.bf16x2 d, a, b", brain_products},
      {"fma.rn.relu.bf16x2 d, a, b, c", brain_fused},
      {"max.NaN.bf16x2 d, a, b", brain_most},
      {"cvt.rni.s32.f32 d, a", (u32)to_integer(x, 'n', INT32_MIN, INT32_MAX)},
      {"cvt.rpi.ftz.u32.f32 d, a", (u32)to_integer(FTZ(x), 'p', 0, UINT32_MAX)},
      {"cvt.rmi.s8.f32 d, a", (u32)to_integer(x, 'm', INT8_MIN, INT8_MAX)},
      {"cvt.rzi.u16.f16 hd, ha", (u64)to_integer(value(f16, a), 'z', 0, UINT16_MAX)},
      {"cvt.rzi.u64.f32 D, a", isnan(x) ? UINT64_C(1) << 63 : (u64)to_integer(x, 'z', 0, UINT64_MAX)},
      {"cvt.rni.s16.f64 hd, A", isnan(X) ? 0x8000 : (u64)to_integer(X, 'n', INT16_MIN, INT16_MAX) & 0xffff},
      {"cvt.rn.f32.s32 d, a", F((int32_t)a)},
      {"cvt.rp.f32.u32 d, a", rounded(f32, a, 'p')},
      {"cvt.rm.f64.s64 D, A", rounded(f64, (int64_t)A, 'm')},
      {"cvt.rn.f32.u64 d, A", F(A)},
      {"cvt.rz.f16.s32 hd, a", rounded(f16, (int32_t)a, 'z')},
      {"cvt.rn.bf16.u64 hd, A", rounded(bf16, A, 'n')},
      {"cvt.rp.bf16.s64 hd, A", rounded(bf16, (int64_t)A, 'p')},
      {"cvt.rm.f32.f64 d, A", rounded(f32, X, 'm')},
      {"cvt.rn.f16.f64 hd, A", isnan(X) ? ANY : rounded(f16, X, 'n')},
      {"cvt.rp.f16.f32 hd, a", rounded(f16, x, 'p')},
      {"cvt.rz.bf16.f32 hd, a", rounded(bf16, x, 'z')},
      {"cvt.rn.satfinite.f16.f32 hd, a", rounded(f16, fabsf(x) > 65504 ? copysignf(65504, x) : x, 'n')},
      {"cvt.rn.relu.f16x2.f32 d, a, b", rounded(f16, relu(x), 'n') << 16 | rounded(f16, relu(y), 'n')},
      {"cvt.rn.bf16x2.f32 d, a, b", rounded(bf16, x, 'n') << 16 | rounded(bf16, y, 'n')},
      {"cvt.f32.f16 d, ha", F(value(f16, a))},
      {"cvt.f32.bf16 d, ha", F(value(bf16, a))},
      {"cvt.ftz.f64.f32 D, a", D(FTZ(x))},
      {"cvt.sat.f32.f32 d, a", F(unit(x))},
      {"cvt.rmi.f64.f64 D, A", D(floor(X))},
      {"cvt.rni.f16.f16 hd, ha", rounded(f16, rintl(value(f16, a)), 'n')},
      {"cvt.rna.tf32.f32 d, a", usual ? F(ldexpl(roundl(ldexpl(x, 10 - ilogbf(x))), ilogbf(x) - 10)) : ANY},
      {"rcp.approx.ftz.f32 d, a", usual ? F(1 / x) : ANY, 3e-7},
      {"div.approx.f32 d, a, 3.0", usual ? F(x / 3) : ANY, 3e-7},
      {"div.approx.f32 d, 0f7f000000, 0f7f000000", 0},
      {"div.full.f32 d, 0f7f000000, a", fabsf(x) > 1 ? F(0x1p127F / x) : ANY, 3e-7},
      {"sqrt.approx.f32 d, a", F(sqrtf(x)), 3e-7},
      {"rsqrt.approx.ftz.f32 d, a", F(1 / sqrtl(FTZ(x))), 3e-7},
      {"rsqrt.approx.f64 D, A", D(1 / sqrtl(X)), 1e-6},
      {"rcp.approx.ftz.f64 D, A", fabs(X) > 1e-300 ? D(1 / X) : ANY, 3e-6},
      {"sin.approx.f32 d, a", fabsf(x) < 3 ? F(sinl(x)) : ANY, 1e-6},
      {"cos.approx.ftz.f32 d, a", fabsf(x) < 3 ? F(cosl(x)) : ANY, 1e-6},
      {"lg2.approx.f32 d, a", F(log2l(x)), 5e-7},
      {"ex2.approx.ftz.f32 d, a", F(exp2l(x)), 5e-7},
      {"tanh.approx.f32 d, a", F(tanhl(x)), 1e-3},
      {"ex2.approx.f16 hd, ha; cvt.f32.f16 d, hd; mov.b16 hd, 0", value(f16, a) < 15 ? F(exp2l(value(f16, a))) : ANY, 2e-3},
  };
  // clang-format on
  RETURN_CASES(all);
}

// ---- The tests

// Each quarter is random or an edge of some type, and the exponents are often moderate.
static u64 random_operand(void) {
  static const u64 edges[] = {0,      0,      0,      0xffff, 0xffff, 1,      0x8000, 0x7fff,
                              0x7c00, 0x7f80, 0x7ff0, 0xff80, 0x3c00, 0x3f80, 0x0080, 0x1000};
  u64 word = 0, kind = random_bits() % 4;
  for (int i = 0; i < 4; i++) {
    u64 bits = random_bits();
    if (kind == 1) bits = (bits & 0x8000) | (0x3c00 + (bits >> 16) % 0xc00);
    else if (kind == 2 || (kind == 3 && bits >> 63)) bits = edges[bits % COUNT(edges)];
    word = word << 16 | (bits & 0xffff);
  }
  return word;
}

static bool agrees(u64 got, ptx_case wanted) {
  format_of_real type = wanted.expected == DOUBLE_NAN || strstr(wanted.text, " D,") ? f64 : f32;
  if (wanted.expected == ANY || got == wanted.expected) return true;
  if (wanted.expected == FLOAT_NAN || wanted.expected == DOUBLE_NAN) return isnan(value(type, got));
  long double expected = value(type, wanted.expected);
  return wanted.tolerance > 0 && isfinite(expected) &&
         fabsl(value(type, got) - expected) <= wanted.tolerance * fmaxl(1, fabsl(expected));
}

static void check_cases(size_t (*list)(u64, u64, u64, ptx_case *)) {
  ptx_case cases[MOST_CASES];
  size_t count = list(0, 0, 0, cases);
  const char *source = preamble;
  for (size_t i = 0; i < count; i++)
    source = format("%s  case %zu: RUN(\"%s\")\n", source, i, cases[i].text);
  source = format("%s  }\n  out[blockIdx.x * blockDim.x + threadIdx.x] = result;\n}", source);
  cudajit_kernel *kernel = kernel_of(load_recent(source), "k");

  static u64 in[INPUTS][3];
  for (size_t i = 0; i < INPUTS; i++)
    for (int j = 0; j < 3; j++)
      in[i][j] = j && random_bits() % 16 == 0 ? in[i][0] : random_operand();
  void *out = poisoned(count * INPUTS * sizeof(u64));
  OK(cudajit_launch(kernel, LINE((u32)count, INPUTS),
                    ARGS(POINTER(to_device(in, sizeof in)), POINTER(out))));
  const u64 *got = from_device(out, count * INPUTS * sizeof(u64));
  const char *faults = "";
  for (size_t i = 0; i < INPUTS; i++) {
    list(in[i][0], in[i][1], in[i][2], cases);
    for (size_t j = 0; j < count; j++)
      if (!agrees(got[j * INPUTS + i], cases[j]) && !strstr(faults, cases[j].text))
        faults = format("%s\n%s: %lx, not %lx, from %lx %lx %lx", faults, cases[j].text,
                        got[j * INPUTS + i], cases[j].expected, in[i][0], in[i][1], in[i][2]);
  }
  if (*faults) FAIL("%s", faults);
}

DEVICE_TEST(ptx_computes_with_integers) { check_cases(integer_cases); }
DEVICE_TEST(ptx_computes_with_floats) { check_cases(real_cases); }
