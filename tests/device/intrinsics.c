// Integer and float intrinsics, bit for bit against C on the CPU.
#include "device.h"

#include <fenv.h>
#include <math.h>

// The device and the CPU both derive these operands from a case's words a, b and c.
#define OPERANDS                                                                                   \
  unsigned u = (unsigned)a, v = (unsigned)b, w = (unsigned)c;                                      \
  int i = (int)u, j = (int)v;                                                                      \
  float x = (float)(i >> 8) / (float)(1 << (w & 15)), y = (float)(j >> 8) / 1024, z = x / 8;       \
  double p = (double)((long long)a >> 11) / 0x1p24, q = (double)((long long)b >> 11) / 0x1p40;

static uint64_t float_bits(float x) {
  uint32_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static uint64_t double_bits(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static uint64_t reversed(uint64_t bits, int width) {
  uint64_t result = 0;
  for (int i = 0; i < width; i++) result |= (bits >> i & 1) << (width - 1 - i);
  return result;
}

static uint64_t permuted(uint64_t bytes, unsigned selector) {
  uint64_t result = 0;
  for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

#define JOINED ((uint64_t)v << 32 | u)
#define LOW_24(n) ((int64_t)(((n) & 0xffffff) ^ 0x800000) - 0x800000)

// CASE(on the device, on the CPU, the CPU's rounding mode)
#define ROUNDED(CASE, mode, fe)                                                                    \
  CASE(float_bits(__fadd_##mode(x, y)), float_bits(x + y), fe)                                     \
  CASE(float_bits(__fsub_##mode(x, y)), float_bits(x - y), fe)                                     \
  CASE(float_bits(__fmul_##mode(x, y)), float_bits(x *y), fe)                                      \
  CASE(float_bits(__fdiv_##mode(x, 3)), float_bits(x / 3), fe)                                     \
  CASE(float_bits(__frcp_##mode(x)), float_bits(1 / x), fe)                                        \
  CASE(float_bits(__fsqrt_##mode(fabsf(x))), float_bits(sqrtf(fabsf(x))), fe)                      \
  CASE(float_bits(__fmaf_##mode(x, y, z)), float_bits(fmaf(x, y, z)), fe)                          \
  CASE(float_bits(__fmaf_ieee_##mode(x, y, z)), float_bits(fmaf(x, y, z)), fe)                     \
  CASE(double_bits(__dadd_##mode(p, q)), double_bits(p + q), fe)                                   \
  CASE(double_bits(__dsub_##mode(p, q)), double_bits(p - q), fe)                                   \
  CASE(double_bits(__dmul_##mode(p, q)), double_bits(p *q), fe)                                    \
  CASE(double_bits(__ddiv_##mode(p, 3)), double_bits(p / 3), fe)                                   \
  CASE(double_bits(__drcp_##mode(p)), double_bits(1 / p), fe)                                      \
  CASE(double_bits(__dsqrt_##mode(fabs(p))), double_bits(sqrt(fabs(p))), fe)                       \
  CASE(double_bits(__fma_##mode(p, q, p)), double_bits(fma(p, q, p)), fe)                          \
  CASE(float_bits(__double2float_##mode(p)), float_bits((float)p), fe)                             \
  CASE(float_bits(__int2float_##mode(i)), float_bits((float)i), fe)                                \
  CASE(float_bits(__uint2float_##mode(u)), float_bits((float)(long double)u), fe)                  \
  CASE(float_bits(__ll2float_##mode(a)), float_bits((float)(int64_t)a), fe)                        \
  CASE(float_bits(__ull2float_##mode(a | 1)), float_bits((float)(a | 1)), fe)                      \
  CASE(double_bits(__ll2double_##mode(a)), double_bits((double)(int64_t)a), fe)                    \
  CASE(double_bits(__ull2double_##mode(a | 1)), double_bits((double)(a | 1)), fe)                  \
  CASE(__float2int_##mode(x), lrintf(x), fe)                                                       \
  CASE(__float2uint_##mode(x), x < 0 ? 0 : lrintf(x), fe)                                          \
  CASE(__float2ll_##mode(x), llrintf(x), fe)                                                       \
  CASE(__float2ull_##mode(x), x < 0 ? 0 : llrintf(x), fe)                                          \
  CASE(__double2int_##mode(p), lrint(p), fe)                                                       \
  CASE(__double2uint_##mode(p), p < 0 ? 0 : lrint(p), fe)                                          \
  CASE(__double2ll_##mode(p), llrint(p), fe)                                                       \
  CASE(__double2ull_##mode(p), p < 0 ? 0 : llrint(p), fe)

#define CASES(CASE)                                                                                \
  ROUNDED(CASE, rn, FE_TONEAREST)                                                                  \
  ROUNDED(CASE, rz, FE_TOWARDZERO)                                                                 \
  ROUNDED(CASE, rd, FE_DOWNWARD)                                                                   \
  ROUNDED(CASE, ru, FE_UPWARD)                                                                     \
  CASE(__brev(u), reversed(u, 32), 0)                                                              \
  CASE(__brevll(a), reversed(a, 64), 0)                                                            \
  CASE(__clz(i), u ? __builtin_clz(u) : 32, 0)                                                     \
  CASE(__clzll(a), a ? __builtin_clzll(a) : 64, 0)                                                 \
  CASE(__ffs(i), ffs(i), 0)                                                                        \
  CASE(__ffsll(a), ffsll((long long)a), 0)                                                         \
  CASE(__popc(u), __builtin_popcount(u), 0)                                                        \
  CASE(__popcll(a), __builtin_popcountll(a), 0)                                                    \
  CASE(__byte_perm(u, v, w), permuted(JOINED, w), 0)                                               \
  CASE(__funnelshift_l(u, v, w), JOINED << (w & 31) >> 32, 0)                                      \
  CASE(__funnelshift_rc(u, v, w & 63), (unsigned)(JOINED >> (w & 32 ? 32 : w & 31)), 0)            \
  CASE(__mul24(i, j), (int)(LOW_24(i) * LOW_24(j)), 0)                                             \
  CASE(__umul24(u, v), (unsigned)((u & 0xffffff) * (v & 0xffffff)), 0)                             \
  CASE(__mulhi(i, j), (int64_t)i *j >> 32, 0)                                                      \
  CASE(__umulhi(u, v), (uint64_t)u *v >> 32, 0)                                                    \
  CASE(__mul64hi(a, b), (__int128)(int64_t)a *(int64_t)b >> 64, 0)                                 \
  CASE(__umul64hi(a, b), (unsigned __int128)a *b >> 64, 0)                                         \
  CASE(__sad(i, j, w), (unsigned)(llabs((int64_t)i - j) + w), 0)                                   \
  CASE(__usad(u, v, w), (unsigned)(llabs((int64_t)u - v) + w), 0)                                  \
  CASE(__hadd(i, j), ((int64_t)i + j) >> 1, 0)                                                     \
  CASE(__rhadd(i, j), ((int64_t)i + j + 1) >> 1, 0)                                                \
  CASE(__uhadd(u, v), ((int64_t)u + v) >> 1, 0)                                                    \
  CASE(__urhadd(u, v), ((int64_t)u + v + 1) >> 1, 0)                                               \
  CASE(min(i, j), i < j ? i : j, 0)                                                                \
  CASE(max(i, v), u > v ? u : v, 0)                                                                \
  CASE(min(a, b), a < b ? a : b, 0)                                                                \
  CASE(abs(i | 1), abs(i | 1), 0)                                                                  \
  CASE(float_bits(__saturatef(y / 4096)), float_bits(y <= 0 ? 0 : fminf(y / 4096, 1)), 0)          \
  CASE(__double2hiint(p), (int64_t)double_bits(p) >> 32, 0)                                        \
  CASE(__double2loint(p), (int)double_bits(p), 0)                                                  \
  CASE(double_bits(__hiloint2double(j, i)), JOINED, 0)                                             \
  CASE(isnan(__int_as_float(i)), (u & 0x7fffffff) > 0x7f800000, 0)                                 \
  CASE(isfinite(__longlong_as_double(a)), (a >> 52 & 0x7ff) != 0x7ff, 0)                           \
  CASE(signbit(x), i < 0, 0)

#define SPELL(...) #__VA_ARGS__
#define SPELL_EXPANDED(...) SPELL(__VA_ARGS__)
#define DEVICE_TEXT(device, cpu, mode) #device,
static const char *const expressions[] = {CASES(DEVICE_TEXT)};
enum { WIDTH = COUNT(expressions), ROWS = 4096 };

// NOLINTNEXTLINE(readability-function-size)
static void compute(uint64_t a, uint64_t b, uint64_t c, volatile uint64_t *out) {
  OPERANDS
  // These are volatile, so that no arithmetic moves across a change of rounding mode.
  volatile float slow_x = x;
  volatile double slow_p = p;
  volatile uint64_t slow_a = a;
#define ON_CPU(device, cpu, mode)                                                                  \
  fesetround(mode);                                                                                \
  x = slow_x, p = slow_p, a = slow_a, u = (unsigned)a, i = (int)u;                                 \
  *out++ = (uint64_t)(cpu);
  CASES(ON_CPU)
}

DEVICE_TEST(intrinsics_match_the_cpu) {
  char *source =
      format("#define float_bits __float_as_uint\n#define double_bits __double_as_longlong\n"
             "__global__ void k(const ulonglong3 *in, unsigned long long *out) {"
             "  int row = blockIdx.x * blockDim.x + threadIdx.x; out += row * %d;"
             "  unsigned long long a = in[row].x, b = in[row].y, c = in[row].z; %s\n",
             WIDTH, SPELL_EXPANDED(OPERANDS));
  for (size_t k = 0; k < WIDTH; k++) source = format("%s*out++ = %s;\n", source, expressions[k]);
  cudajit_kernel *kernel = kernel_of(load_source(format("%s}", source), NULL, NULL), "k");

  static const uint64_t edges[] = {0,         1,        UINT64_MAX, INT64_MAX, (uint64_t)INT64_MIN,
                                   INT32_MAX, 1U << 31, 0x380};
  static uint64_t in[ROWS][3];
  for (size_t row = 0; row < ROWS; row++)
    for (size_t k = 0; k < 3; k++) in[row][k] = row < 512 ? edges[row >> 3 * k & 7] : random_bits();
  void *out = poisoned(sizeof(uint64_t[ROWS][WIDTH]));
  OK(cudajit_launch(kernel, LINE(ROWS / 64, 64),
                    ARGS(POINTER(to_device(in, sizeof in)), POINTER(out))));
  const uint64_t (*got)[WIDTH] = from_device(out, sizeof(uint64_t[ROWS][WIDTH]));
  bool wrong[WIDTH] = {false};
  for (size_t row = 0; row < ROWS; row++) {
    uint64_t expected[WIDTH];
    compute(in[row][0], in[row][1], in[row][2], expected);
    for (size_t k = 0; k < WIDTH; k++) {
      if (wrong[k] || got[row][k] == expected[k]) continue;
      wrong[k] = true;
      printf("%s for %#jx %#jx %#jx is %#jx, expected %#jx\n", expressions[k], in[row][0],
             in[row][1], in[row][2], got[row][k], expected[k]);
    }
  }
  CHECK(!memchr(wrong, true, sizeof wrong));
}

// The function scales its argument into two binades, so these are all of its cases.
DEVICE_TEST(frsqrt_rn_rounds_every_fraction_correctly) {
  enum { FRACTIONS = 1 << 24, FIRST = 0x0b800000 };
  cudajit_module *module = load_source(
      "__global__ void k(float *p, unsigned first) { unsigned i = blockIdx.x * 256 + threadIdx.x;"
      "  p[i] = __frsqrt_rn(__uint_as_float(first + i)); }",
      NULL, NULL);
  CHECK(!strstr(ptx_of("__global__ void k(float *p) { *p = __frsqrt_rn(*p); }", NULL), "f64"));
  void *out = poisoned(FRACTIONS * sizeof(float));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(FRACTIONS / 256, 256),
                    ARGS(POINTER(out), cudajit_arg_u32(FIRST))));
  const float *got = from_device(out, FRACTIONS * sizeof(float));
  for (uint32_t bits = FIRST; bits < FIRST + FRACTIONS; bits++) {
    float x;
    memcpy(&x, &bits, sizeof x);
    // Squares of the two midpoints beside the result have 50 bits, and so are exact.
    float y = got[bits - FIRST];
    double below = ((double)y + nextafterf(y, 0)) / 2;
    double above = ((double)y + nextafterf(y, INFINITY)) / 2;
    if (!(fma(below * below, x, -1) < 0 && fma(above * above, x, -1) > 0))
      FAIL("%a gives %a", x, y);
  }
}
