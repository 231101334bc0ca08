// __sinf, __expf and similar functions, built on the hardware's approximations.
#pragma once

EXPORT float __nv_fast_sinf(float x) { return __nvvm_sin_approx_f(x); }
EXPORT float __nv_fast_cosf(float x) { return __nvvm_cos_approx_f(x); }

EXPORT void __nv_fast_sincosf(float x, float *sin, float *cos) {
  *sin = __nv_fast_sinf(x);
  *cos = __nv_fast_cosf(x);
}

EXPORT float __nv_fast_tanf(float x) {
  return __nvvm_div_approx_f(__nv_fast_sinf(x), __nv_fast_cosf(x));
}

EXPORT float __nv_fast_log2f(float x) { return full_range_log2(x); }
EXPORT float __nv_fast_logf(float x) {
  return fusible_product(__nv_fast_log2f(x), float(ln2.high));
}
EXPORT float __nv_fast_log10f(float x) {
  return fusible_product(__nv_fast_log2f(x), float(log10_2.high));
}

EXPORT float __nv_fast_expf(float x) { return full_range_exp2(x * float(log2_e.high)); }
EXPORT float __nv_fast_exp10f(float x) { return full_range_exp2(x * float(log2_10.high)); }
EXPORT float __nv_fast_powf(float x, float y) { return full_range_exp2(y * __nv_fast_log2f(x)); }

// For the GPUs before sm_75, which lack the instruction.
EXPORT float __nv_fast_tanhf(float x) {
  if (__builtin_fabsf(x) < 0x1p-4F) return __builtin_fmaf(x * x * x, -1.0F / 3, x);
  return 1 - 2 * approximate_reciprocal(__nv_fast_expf(2 * x) + 1);
}
