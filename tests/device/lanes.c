// The SIMD intrinsics, against their definitions for one lane.
#include "device.h"

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define SIGNED_LIMIT(x) LARGER(SMALLER(x, most / 2), -(most / 2) - 1)
// `a` and `b` are the lanes as unsigned numbers, and `x` and `y` as signed ones.
// clang-format off
#define ORDER(F, sign, a, b)                                                                       \
  F(cmpge##sign, -((a) >= (b))) F(cmpgt##sign, -((a) > (b))) F(cmple##sign, -((a) <= (b)))         \
  F(cmplt##sign, -((a) < (b))) F(setge##sign, (a) >= (b)) F(setgt##sign, (a) > (b))                \
  F(setle##sign, (a) <= (b)) F(setlt##sign, (a) < (b)) F(max##sign, LARGER(a, b))                  \
  F(min##sign, SMALLER(a, b)) F(absdiff##sign, abs((a) - (b))) F(sad##sign, abs((a) - (b)))
#define OF_TWO(F)                                                                                  \
  ORDER(F, u, a, b) ORDER(F, s, x, y) F(cmpeq, -(a == b)) F(cmpne, -(a != b)) F(seteq, a == b)     \
  F(setne, a != b) F(add, a + b) F(sub, a - b) F(addus, SMALLER(a + b, most))                      \
  F(subus, LARGER(a - b, 0)) F(addss, SIGNED_LIMIT(x + y)) F(subss, SIGNED_LIMIT(x - y))           \
  F(haddu, (a + b) / 2) F(avgu, (a + b + 1) / 2) F(avgs, (x + y + (x + y < 0 ? -1 : 1)) / 2)
#define OF_ONE(F) F(neg, -x) F(negss, SIGNED_LIMIT(-x)) F(abs, abs(x)) F(absss, SIGNED_LIMIT(abs(x)))
// clang-format on

#define NAME(name, value) #name,
static const char *const names[] = {OF_TWO(NAME) OF_ONE(NAME)};
enum { FUNCTIONS = COUNT(names), PAIRS = 1 << 16 };

static void expect(const uint32_t words[2], int bits, uint32_t expected[FUNCTIONS]) {
  const int most = (1 << bits) - 1;
  memset(expected, 0, FUNCTIONS * sizeof *expected);
  for (int at = 0; at < 32; at += bits) {
    const int a = (int)(words[0] >> at) & most;
    const int b = (int)(words[1] >> at) & most;
    const int x = a > most / 2 ? a - most - 1 : a;
    const int y = b > most / 2 ? b - most - 1 : b;
#define VALUE(name, value) value,
    const int lane[] = {OF_TWO(VALUE) OF_ONE(VALUE)};
    for (size_t i = 0; i < FUNCTIONS; i++)
      expected[i] += (uint32_t)(lane[i] & most)
                     << (names[i][1] == 'a' && *names[i] == 's' ? 0 : at);
  }
}

DEVICE_TEST(simd_intrinsics_work_lane_by_lane) {
  // Every pair of bytes occurs, and the other bytes are often at a limit.
  static uint32_t pairs[PAIRS][2];
  static const uint8_t limits[] = {0, 1, 0x7f, 0x80, 0xff};
  for (size_t i = 0; i < PAIRS; i++)
    for (size_t side = 0; side < 2; side++) {
      uint8_t *bytes = (uint8_t *)&pairs[i][side];
      for (size_t at = 0; at < 4; at++)
        bytes[at] =
            random_bits() % 4 ? limits[random_bits() % COUNT(limits)] : (uint8_t)random_bits();
      bytes[i % 251 % 4] = (uint8_t)(i >> 8 * side);
    }
#define CALL_OF_TWO(name, value) "*out++ = CALL(" #name ", N)(in[0], in[1]);"
#define CALL_OF_ONE(name, value) "*out++ = CALL(" #name ", N)(in[0]);"
  const char *source =
      "#define JOIN(name, n) __v##name##n\n#define CALL(name, n) JOIN(name, n)\n"
      "__global__ void k(const unsigned *in, unsigned *out, int count) {"
      "  int i = blockIdx.x * 256 + threadIdx.x; in += 2 * i, out += count * i;" OF_TWO(CALL_OF_TWO)
          OF_ONE(CALL_OF_ONE) "}";
  for (int bits = 8; bits <= 16; bits += 8) {
    cudajit_kernel *kernel =
        kernel_of(load_source(source, LIST(format("-DN=%d", 32 / bits)), NULL), "k");
    void *out = poisoned(sizeof(uint32_t[PAIRS][FUNCTIONS]));
    OK(cudajit_launch(
        kernel, LINE(PAIRS / 256, 256),
        ARGS(POINTER(to_device(pairs, sizeof pairs)), POINTER(out), cudajit_arg_i32(FUNCTIONS))));
    const uint32_t *got = from_device(out, sizeof(uint32_t[PAIRS][FUNCTIONS]));
    for (size_t i = 0; i < PAIRS; i++) {
      uint32_t expected[FUNCTIONS];
      expect(pairs[i], bits, expected);
      for (size_t f = 0; f < FUNCTIONS; f++, got++)
        if (*got != expected[f])
          FAIL("__v%s%d(%#x, %#x) is %#x, not %#x", names[f], 32 / bits, pairs[i][0], pairs[i][1],
               *got, expected[f]);
    }
  }
}
