// Floating-point instructions. An approximation is as good as the GPU's, or better.
#pragma once

#define ROUNDING                                                                                   \
  (HAS(rz) ? CJ_CPU_TO_ZERO : HAS(rm) ? CJ_CPU_DOWN : HAS(rp) ? CJ_CPU_UP : CJ_CPU_NEAREST)

// `nearest` is an expression in a, b and c that gives the result rounded to nearest.
#define ARITHMETIC(name, operation, first, second, nearest)                                        \
  OPERATION(name) {                                                                                \
    bool wide = HAS(d) || HAS(f64);                                                                \
    auto compute = [&](auto one) {                                                                 \
      using Real = decltype(one);                                                                  \
      [[maybe_unused]] Real a = first, b = second, c = as<Real>(in[2]);                            \
      if (ROUNDING == CJ_CPU_NEAREST) return raw(Real(nearest));                                   \
      return cj_cpu_rounded(operation, ROUNDING, wide, raw(a), raw(b), raw(c));                    \
    };                                                                                             \
    *out = wide ? compute(1.0) : compute(1.0F);                                                    \
  }
ARITHMETIC(add, CJ_CPU_ADD, as<Real>(in[0]), as<Real>(in[1]), a + b)
ARITHMETIC(mul, CJ_CPU_MULTIPLY, as<Real>(in[0]), as<Real>(in[1]), a *b)
ARITHMETIC(div, CJ_CPU_DIVIDE, as<Real>(in[0]), as<Real>(in[1]), a / b)
ARITHMETIC(rcp, CJ_CPU_DIVIDE, one, as<Real>(in[0]), a / b)
ARITHMETIC(sqrt, CJ_CPU_ROOT, as<Real>(in[0]), one, __builtin_elementwise_sqrt(a))
ARITHMETIC(fma, CJ_CPU_FUSE, as<Real>(in[0]), as<Real>(in[1]), fused(a, b, c))

OPERATION(rsqrt) { *out = raw(approximate_rsqrt(as<float>(*in))); }
OPERATION(ex2) { *out = raw(full_range_exp2(as<float>(*in))); }
OPERATION(lg2) { *out = raw(full_range_log2(as<float>(*in))); }
OPERATION(tanh) { *out = raw(__nv_tanhf(as<float>(*in))); }
OPERATION(saturate) { *out = raw(saturated_fused(as<float>(*in), 1, 0)); }
OPERATION(lohi) { *out = in[0] | in[1] << 32; }

#define FAST(name, ...)                                                                            \
  EXPORT float __nv_fast_##name(float x) { return __VA_ARGS__; }
FAST(sinf, __nv_sinf(x))
FAST(cosf, __nv_cosf(x))
FAST(tanf, __nv_tanf(x))
FAST(tanhf, __nv_tanhf(x))
FAST(log2f, full_range_log2(x))
FAST(logf, full_range_log2(x) * float(ln2.high))
FAST(log10f, full_range_log2(x) * float(log10_2.high))
FAST(expf, full_range_exp2(x *float(log2_e.high)))
FAST(exp10f, full_range_exp2(x *float(log2_10.high)))
EXPORT float __nv_fast_powf(float x, float y) { return full_range_exp2(y * full_range_log2(x)); }
EXPORT void __nv_fast_sincosf(float x, float *sin, float *cos) {
  *sin = __nv_fast_sinf(x);
  *cos = __nv_fast_cosf(x);
}

// The bridge makes every conversion to an integer saturate.
#define TO_INTEGER(name, Real, Integer)                                                            \
  OPERATION(name) {                                                                                \
    Real x = as<Real>(*in);                                                                        \
    if (HAS(hi) || HAS(lo)) *out = *in >> (HAS(hi) ? 32 : 0);                                      \
    else                                                                                           \
      *out = u64(Integer(HAS(rn)   ? __builtin_elementwise_roundeven(x)                            \
                         : HAS(rm) ? __builtin_elementwise_floor(x)                                \
                         : HAS(rp) ? __builtin_elementwise_ceil(x)                                 \
                                   : x));                                                          \
  }
#define TO_REAL(name, From, Real, operation, widened)                                              \
  OPERATION(name) {                                                                                \
    From x = as<From>(*in);                                                                        \
    *out = HAS(rn) ? raw(Real(x))                                                                  \
                   : cj_cpu_rounded(operation, ROUNDING, sizeof(Real) == 8, widened, 0, 0);        \
  }
#define CONVERSIONS(f, Real)                                                                       \
  TO_INTEGER(f##2i, Real, int)                                                                     \
  TO_INTEGER(f##2ui, Real, unsigned)                                                               \
  TO_INTEGER(f##2ll, Real, i64)                                                                    \
  TO_INTEGER(f##2ull, Real, u64)                                                                   \
  TO_REAL(i2##f, int, Real, CJ_CPU_FROM_SIGNED, u64(i64(x)))                                       \
  TO_REAL(ui2##f, unsigned, Real, CJ_CPU_FROM_SIGNED, x)                                           \
  TO_REAL(ll2##f, i64, Real, CJ_CPU_FROM_SIGNED, u64(x))                                           \
  TO_REAL(ull2##f, u64, Real, CJ_CPU_FROM_UNSIGNED, x)
CONVERSIONS(f, float)
CONVERSIONS(d, double)
TO_REAL(d2f, double, float, CJ_CPU_FROM_DOUBLE, raw(x))
