// The standard library on the device. Each result has a value that the test knows.
#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <new>
#include <numeric>
#include <tuple>
#include <utility>

static_assert(std::numeric_limits<float>::max() == FLT_MAX && INT64_MAX == LLONG_MAX);

__global__ void library(int three, double *out) {
  std::array<int, 6> values = {9, three, 7, -1, 2 * three, 4};
  std::sort(values.begin(), values.end());
  auto [least, name] = std::make_tuple(values.front(), "four");
  std::complex<double> z(three, 4);
  auto moved = std::move(z);
  int *heap = new int[2]{three, std::max({1, three, 2})};
  const double results[] = {
      double(least),
      double(std::lower_bound(values.begin(), values.end(), 6) - values.begin()),
      double(std::accumulate(values.begin(), values.end(), 0)),
      std::abs(moved),
      (z * z / std::conj(z)).imag(),
      std::sqrt(std::complex<float>(-three * three, 0)).imag(),
      std::pow(2, three),
      std::hypot(three, 4.0F),
      double(std::popcount(uint64_t(three) << 40)),
      double(std::strlen(name + three)),
      double(heap[0] * heap[1])};
  delete[] heap;
  std::copy(std::begin(results), std::end(results), out);
}
