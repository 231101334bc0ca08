// Plain C, for cudajit and for clang -O2. Each function returns a checksum.
#include <math.h>
#include <stdint.h>
#include <string.h>

// NOLINTBEGIN(misc-use-internal-linkage)
double sieve(void) {
  static char composite[1 << 22];
  memset(composite, 0, sizeof composite);
  int primes = 0;
  for (size_t i = 2; i < sizeof composite; i++) {
    if (composite[i]) continue;
    primes++;
    for (size_t j = i * i; j < sizeof composite; j += i) composite[j] = 1;
  }
  return primes;
}

double heap_sort(void) {
  enum { N = 1 << 17 };
  static uint32_t v[N];
  for (uint32_t i = 0, state = 1; i < N; i++) v[i] = state = state * 1664525 + 1013904223;
  for (int start = N / 2, end = N; end > 1;) {
    uint32_t value = start ? v[--start] : v[--end];
    if (end < N) v[end] = v[0];
    int at = start;
    for (int child; (child = 2 * at + 1) < end; at = child) {
      child += child + 1 < end && v[child + 1] > v[child];
      if (v[child] <= value) break;
      v[at] = v[child];
    }
    v[at] = value;
  }
  const int third = N / 3;
  return v[third];
}

double orbit(void) {
  double x = 1, y = 0, u = 0, v = 1;
  for (int i = 0; i < 500000; i++) {
    double pull = 1e-4 / ((x * x + y * y) * sqrt(x * x + y * y));
    u -= x * pull, v -= y * pull;
    x += 1e-4 * u, y += 1e-4 * v;
  }
  return x;
}
// NOLINTEND(misc-use-internal-linkage)
