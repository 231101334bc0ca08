// The device-wide algorithms of Thrust and CUB, against those of the standard library.
#include "expect.h"

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

struct Square {
  __host__ __device__ long operator()(int value) const { return (long)value * value; }
};

int main() {
  std::vector<int> values(50000);
  for (size_t i = 0; i < values.size(); i++) values[i] = (int)(i * 7919 % 10007);
  thrust::device_vector<int> in(values.begin(), values.end()), out(values.size());
  EXPECT(thrust::transform_reduce(in.begin(), in.end(), Square(), 0L, cuda::std::plus<>()) ==
         std::inner_product(values.begin(), values.end(), values.begin(), 0L));

  EXPECT(thrust::distance(in.begin(), in.end()) == long(values.size()));
  thrust::sort(in.begin(), in.end());
  std::sort(values.begin(), values.end());
  EXPECT(values_at(in.data().get(), in.size()) == values);

  size_t bytes = 0;
  OK(cub::DeviceScan::InclusiveSum(nullptr, bytes, in.data().get(), out.data().get(), in.size()));
  OK(cub::DeviceScan::InclusiveSum(zeros<char>(bytes), bytes, in.data().get(), out.data().get(),
                                   in.size()));
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT(values_at(out.data().get(), out.size()) == values);
  std::puts("passed");
}
