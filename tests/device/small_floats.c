// The formats of eight bits and fewer, against a search through each format's list of numbers.
#include "device.h"

#include <math.h>

typedef struct {
  const char *family, *name;
  // How the conversion from a float is called, around the rounding mode.
  const char *target, *how;
  int exponent_bits, fraction_bits, largest_code;
  bool has_sign;
} small_format;

static double magnitude_of(const small_format *f, int code) {
  int bias = (1 << (f->exponent_bits - 1)) - 1, exponent = code >> f->fraction_bits;
  double fraction = ldexp(code & ((1 << f->fraction_bits) - 1), -f->fraction_bits);
  return exponent ? ldexp(1 + fraction, exponent - bias) : ldexp(fraction, 1 - bias);
}

static int sign_of(const small_format *f) {
  return f->has_sign ? 1 << (f->exponent_bits + f->fraction_bits) : 0;
}

enum { NEAREST, TOWARD_ZERO, UPWARD };

// The result saturates. A NaN gives the code with every bit but the sign.
static int code_for(const small_format *f, double x, int rounding) {
  if (isnan(x)) return (1 << (f->exponent_bits + f->fraction_bits)) - 1;
  double size = fabs(x);
  int code = 0;
  while (code < f->largest_code && magnitude_of(f, code + 1) <= size) code++;
  if (code < f->largest_code) {
    double below = size - magnitude_of(f, code), above = magnitude_of(f, code + 1) - size;
    if (rounding == NEAREST) code += above < below || (above == below && code % 2);
    else if (rounding == UPWARD) code += below > 0;
  }
  return code | (signbit(x) ? sign_of(f) : 0);
}

// Every bfloat16 is an input, and so are the floats on both sides of it. That includes every
// number of each format, every tie, and what lies just beside them.
enum { INPUTS = 3 << 16 };
static float input(int i) {
  uint32_t bits = ((uint32_t)(i / 3) << 16) + (uint32_t)(i % 3) - 1;
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

static const char *prologue(const small_format *f) {
  return format("#include <cuda_fp4.h>\nusing One = __nv_%s_%s; using Two = __nv_%sx2_%s; using "
                "Four = __nv_%sx4_%s;",
                f->family, f->name, f->family, f->name, f->family, f->name);
}

static void check_encoding(const small_format *f) {
  const char *source =
      format("%s"
             "__global__ void k(unsigned short (*out)[5]) { int i = blockIdx.x * 256 + threadIdx.x;"
             "  float x = __uint_as_float((i / 3u << 16) + i %% 3 - 1);"
             "  out[i][0] = One(x).__x, out[i][1] = One((double)x).__x;"
             "  out[i][2] = Two(make_float2(0, x)).__x;"
             "  out[i][3] = ENCODE(cudaRoundZero), out[i][4] = ENCODE(cudaRoundPosInf); }",
             prologue(f));
  const char *encode =
      f->how ? format("-DENCODE(mode)=__nv_cvt_float_to_%s(x, %s, mode)", f->target, f->how)
             : "-DENCODE(mode)=0";
  cudajit_kernel *kernel = kernel_of(load_source(source, LIST(encode), NULL), "k");
  const size_t size = sizeof(uint16_t[INPUTS][5]);
  void *out = poisoned(size);
  OK(cudajit_launch(kernel, LINE(INPUTS / 256, 256), ARGS(POINTER(out))));
  const uint16_t (*got)[5] = from_device(out, size);
  for (int i = 0; i < INPUTS; i++) {
    float x = input(i);
    if (isnan(x) && !f->how) continue; // FP8 has several NaNs; differential.py compares them.
    int nearest = code_for(f, x, NEAREST);
    CHECK_EQUAL(got[i][0], nearest);
    CHECK_EQUAL(got[i][1], nearest);
    CHECK_EQUAL(got[i][2], nearest << (sign_of(f) == 8 ? 4 : 8));
    if (f->how) CHECK_EQUAL(got[i][3], code_for(f, x, TOWARD_ZERO));
    if (!f->has_sign) CHECK_EQUAL(got[i][4], code_for(f, x, UPWARD));
  }
}

static void check_decoding(const small_format *f) {
  const char *source =
      format("%s"
             "__global__ void k(float (*out)[7]) { int i = threadIdx.x;"
             "  One one; Two two; Four four;"
             "  one.__x = i, two.__x = i << 4 * sizeof two, four.__x = i << 6 * sizeof four;"
             "  out[i][0] = float(one), out[i][1] = __nv_bfloat16(one), out[i][2] = float2(two).y;"
             "  out[i][3] = __nv_bfloat162(two).y, out[i][4] = float4(four).w;"
             "  out[i][5] = __half2(two).y, out[i][6] = int(one); }",
             prologue(f));
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  const size_t size = sizeof(float[256][7]);
  void *out = poisoned(size);
  OK(cudajit_launch(kernel, LINE(1, 256), ARGS(POINTER(out))));
  const float (*got)[7] = from_device(out, size);
  for (int code = 0; code <= f->largest_code; code++)
    for (int negative = 0; negative <= f->has_sign; negative++) {
      const float *row = got[code | (negative ? sign_of(f) : 0)];
      double value = (negative ? -1 : 1) * magnitude_of(f, code);
      for (int i = 0; i < 5; i++) CHECK(row[i] == value && !signbit(row[i]) == !negative);
      CHECK(row[5] == (value > 65504 ? INFINITY : value));
      CHECK(row[6] == trunc(value));
    }
}

static void check_format(small_format f) { check_encoding(&f), check_decoding(&f); }

DEVICE_TEST(fp4_e2m1) {
  check_format((small_format){"fp4", "e2m1", "fp4", "__NV_E2M1", 2, 1, 7, true});
}
DEVICE_TEST(fp6_e2m3) {
  check_format((small_format){"fp6", "e2m3", "fp6", "__NV_E2M3", 2, 3, 31, true});
}
DEVICE_TEST(fp6_e3m2) {
  check_format((small_format){"fp6", "e3m2", "fp6", "__NV_E3M2", 3, 2, 31, true});
}
DEVICE_TEST(fp8_e4m3) { check_format((small_format){"fp8", "e4m3", NULL, NULL, 4, 3, 0x7e, true}); }
DEVICE_TEST(fp8_e5m2) { check_format((small_format){"fp8", "e5m2", NULL, NULL, 5, 2, 0x7b, true}); }
DEVICE_TEST(fp8_ue5m3) {
  check_format((small_format){"fp8", "ue5m3", "ue5m3", "__NV_SATFINITE", 5, 3, 0xfe, false});
}

// A double's quotient has so many digits that rounding it to a half gives the right result.
static void check_quotients_of_halves(uint32_t divisors, const char *const *options) {
  const char *source =
      "#include <cuda_fp16.h>\n"
      "__global__ void k(unsigned *counts, unsigned step) {"
      "  half y = __ushort_as_half(blockIdx.x * step); unsigned right = 0;"
      "  for (unsigned bits = threadIdx.x; bits < 65536; bits += blockDim.x) {"
      "    half x = __ushort_as_half(bits), got = x / y;"
      "    half exact = __double2half(double(float(x)) / double(float(y)));"
      "    right += __hisnan(exact) ? __hisnan(got)"
      "                             : __half_as_ushort(got) == __half_as_ushort(exact); }"
      "  atomicAdd(&counts[blockIdx.x], right); }";
  cudajit_kernel *kernel = kernel_of(load_source(source, options, NULL), "k");
  const size_t size = divisors * sizeof(unsigned);
  void *counts = to_device(allocate(divisors, sizeof(unsigned)), size);
  // This step is odd, so 65,536 of them visit every divisor.
  OK(cudajit_launch(kernel, LINE(divisors, 256), ARGS(POINTER(counts), cudajit_arg_u32(0x3c01))));
  const unsigned *right = from_device(counts, size);
  for (uint32_t i = 0; i < divisors; i++) CHECK_EQUAL(right[i], 65536);
}

DEVICE_TEST(halves_divide_with_correct_rounding) { check_quotients_of_halves(64, NULL); }

TEST(gpu_every_pair_of_halves_divides_with_correct_rounding) {
  need_device();
  check_quotients_of_halves(65536, NULL);
  check_quotients_of_halves(65536, LIST("--use_fast_math"));
}

// These are the functions that the classes above do not call.
DEVICE_TEST(small_floats_convert_raw_halves_and_overflow) {
  static const struct {
    const char *call;
    unsigned expected;
  } cases[] = {
      {"__nv_cvt_fp4_to_bf16raw(0xf, __NV_E2M1).x", 0xc0c0},       // -6
      {"__nv_cvt_fp4x2_to_bf162raw(0x10, __NV_E2M1).y", 0x3f00},   // 0.5
      {"__nv_cvt_fp6_to_bf16raw(0x1f, __NV_E3M2).x", 0x41e0},      // 28
      {"__nv_cvt_fp6x2_to_bf162raw(0x100, __NV_E2M3).y", 0x3e00},  // 0.125
      {"__nv_cvt_fp8_to_bf16raw(0x7e, __NV_E4M3).x", 0x43e0},      // 448
      {"__nv_cvt_fp8x2_to_bf162raw(0xfc00, __NV_E5M2).y", 0xff80}, // minus infinity
      {"__nv_cvt_ue5m3_to_bf16raw(0xff).x", 0x7fff},
      {"__nv_cvt_ue5m3x2_to_halfraw2(0x7801).x", 0x0080}, // 2^-17
      {"__nv_cvt_ue5m3x2_to_halfraw2(0x7801).y", 0x3c00}, // 1
      {"__nv_cvt_ue5m3x2_to_halfraw2(0xfffe).x", 0x7c00}, // too large for a half
      {"__nv_cvt_ue5m3x2_to_halfraw2(0xfffe).y", 0x7fff},
      {"__nv_cvt_halfraw_to_ue5m3(__half(-3), __NV_NOSAT, cudaRoundNearest)", 0x84},
      {"__nv_cvt_bfloat16raw_to_ue5m3(__nv_bfloat16(1e9), __NV_NOSAT, cudaRoundNearest)", 0xff},
      {"__nv_cvt_half2raw_to_ue5m3x2(__half2(1, 3), __NV_NOSAT, cudaRoundZero)", 0x8478},
      {"__nv_cvt_bfloat162raw_to_ue5m3x2(__nv_bfloat162(1e9, CUDART_INF_BF16), __NV_NOSAT, "
       "cudaRoundZero)",
       0xfffe},
      {"__nv_cvt_double2_to_ue5m3x2(make_double2(1e-300, 114689), __NV_NOSAT, cudaRoundPosInf)",
       0xff01}};
  enum { COUNT = sizeof cases / sizeof *cases };
  const char *source = "#include <cuda_fp4.h>\n__global__ void k(unsigned *out) {";
  for (int i = 0; i < COUNT; i++) source = format("%s *out++ = %s;\n", source, cases[i].call);
  cudajit_kernel *kernel = kernel_of(load_source(format("%s}", source), NULL, NULL), "k");
  void *out = poisoned(sizeof(unsigned[COUNT]));
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(out))));
  const unsigned *got = from_device(out, sizeof(unsigned[COUNT]));
  for (int i = 0; i < COUNT; i++)
    if (got[i] != cases[i].expected) FAIL("%s is %#x", cases[i].call, got[i]);
}
