#include <cudajit.hpp>
#include <iostream>
int main() { // NOLINT(bugprone-exception-escape)
  auto device = cudajit::device::open("any").value();
  auto source = "template <class T> __global__ void k(T *x) { T &v = x[threadIdx.x]; v *= v; }";
  auto square = device.compile_kernel(source, cudajit::instance<float>("k")).value();
  auto x = device.upload(std::vector<float>{5, 6, 7}).value();
  square.launch(1, x.size(), x).value();
  std::cout << "7 * 7 = " << x.download().value()[2] << '\n';
}
