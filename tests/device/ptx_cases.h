// Runs a table of PTX instructions on many operands, and compares each result with a value that
// plain C computed by the rules of the PTX manual.
#ifndef PTX_CASES_H
#define PTX_CASES_H

#include "ptx.h"

#include <math.h>

typedef uint64_t u64;
typedef uint32_t u32;
typedef __int128 i128;
typedef unsigned __int128 u128;

// These expected values stand for a result that PTX leaves open, and for a NaN with any payload.
#define ANY UINT64_C(0xa11a11a11a11a11a)
#define FLOAT_NAN (ANY + 1)
#define DOUBLE_NAN (ANY + 2)

static inline u64 bit(u64 word, u64 at) { return word >> at & 1; }
static inline i128 lesser(i128 x, i128 y) { return x < y ? x : y; }
static inline i128 greater(i128 x, i128 y) { return x < y ? y : x; }
static inline i128 clamp(i128 x, i128 least, i128 most) { return lesser(greater(x, least), most); }

typedef struct {
  int exponent, fraction;
} format_of_real;
static const format_of_real f16 = {5, 10}, bf16 = {8, 7}, f32 = {8, 23}, f64 = {11, 52};

static inline long double value(format_of_real type, u64 bits) {
  u64 one = UINT64_C(1) << type.fraction, fraction = bits % one;
  int top = (1 << type.exponent) - 1, exponent = (int)(bits / one & (u64)top);
  long double size = exponent == top ? (fraction ? NAN : INFINITY)
                                     : ldexpl(exponent ? one + fraction : 2 * fraction,
                                              exponent - top / 2 - type.fraction);
  return bit(bits, (u64)type.exponent + (u64)type.fraction) ? -size : size;
}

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

// Each quarter is random or an edge of some type, and the exponents are often moderate.
static inline u64 random_operand(void) {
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

static inline bool agrees(u64 got, ptx_case wanted) {
  format_of_real type = wanted.expected == DOUBLE_NAN || strstr(wanted.text, " D,") ? f64 : f32;
  if (wanted.expected == ANY || got == wanted.expected) return true;
  if (wanted.expected == FLOAT_NAN || wanted.expected == DOUBLE_NAN) return isnan(value(type, got));
  long double expected = value(type, wanted.expected);
  return wanted.tolerance > 0 && isfinite(expected) &&
         fabsl(value(type, got) - expected) <= wanted.tolerance * fmaxl(1, fabsl(expected));
}

static inline void check_cases(size_t (*list)(u64, u64, u64, ptx_case *)) {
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
        faults = format("%s\n%s: %jx, not %jx, from %jx %jx %jx", faults, cases[j].text,
                        got[j * INPUTS + i], cases[j].expected, in[i][0], in[i][1], in[i][2]);
  }
  if (*faults) FAIL("%s", faults);
}

#endif
