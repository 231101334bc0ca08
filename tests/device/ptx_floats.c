// The floating-point instructions of inline PTX.
#include "ptx_cases.h"

#include <fenv.h>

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
      {"testp.infinite.f64 p, A; testp.notanumber.f64 q, A", isinf(X) ? 1 : isnan(X) ? 2 : 0},
      {"testp.number.f32 p, a; testp.normal.f32 q, a", isnan(x) ? 0 : isnormal(x) || x == 0 ? 3 : 1},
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

DEVICE_TEST(ptx_computes_with_floats) { check_cases(real_cases); }
