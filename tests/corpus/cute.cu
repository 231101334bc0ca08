// CuTe's layouts, copies and matrix instructions. Each kernel is one block of 128 threads.
#include <cute/tensor.hpp>

using namespace cute;

template <class Layout> __global__ void indices(const unsigned *in, double *out) {
  for (int i = threadIdx.x; i < 512; i += 128) out[i] = int(Layout{}(int(in[i] % size(Layout{}))));
}
using Nested = Layout<Shape<Shape<_2, _4>, _8>, Stride<Stride<_32, _1>, _4>>;
using Divided = decltype(zipped_divide(Layout<Shape<_16, _16>>{}, Shape<_4, _2>{}));
using Blocked =
    decltype(blocked_product(Layout<Shape<_2, _2>>{}, Layout<Shape<_3, _4>, Stride<_4, _1>>{}));
using Swizzled =
    decltype(composition(Swizzle<3, 3, 3>{}, Layout<Shape<_8, _64>, Stride<_64, _1>>{}));
using Inverse = decltype(right_inverse(Nested{}));

template <class Operation> __global__ void transpose(const unsigned *in, double *out) {
  __shared__ __align__(16) unsigned staged[512];
  Tensor from = make_tensor(make_gmem_ptr(in), Layout<Shape<_32, _16>>{});
  Tensor to = make_tensor(make_smem_ptr(staged), Layout<Shape<_32, _16>>{});
  auto tiled = make_tiled_copy(Copy_Atom<Operation, unsigned>{}, Layout<Shape<_8, _16>>{},
                               Layout<Shape<_4, _1>>{});
  auto own = tiled.get_slice(threadIdx.x);
  copy(tiled, own.partition_S(from), own.partition_D(to));
  cp_async_fence();
  cp_async_wait<0>();
  __syncthreads();
  for (int i = threadIdx.x; i < 512; i += 128) out[i] = to(i / 16, i % 16);
}

// c (32 x 16) = a (32 x 32) times the transpose of b (16 x 32)
template <class Operation, class Atoms> __global__ void multiply(const unsigned *in, double *out) {
  auto mma = make_tiled_mma(Operation{}, Atoms{});
  using Value = typename decltype(mma)::ValTypeA;
  __shared__ __align__(16) char storage[sizeof(Value) * 48 * 32];
  Value *values = reinterpret_cast<Value *>(storage);
  for (int i = threadIdx.x; i < 48 * 32; i += 128) values[i] = Value(int(in[i] % 7) - 3);
  __syncthreads();
  Tensor a = make_tensor(make_smem_ptr(values), Layout<Shape<_32, _32>, Stride<_32, _1>>{});
  Tensor b =
      make_tensor(make_smem_ptr(values + 32 * 32), Layout<Shape<_16, _32>, Stride<_32, _1>>{});
  Tensor c = make_tensor(make_gmem_ptr(out), Layout<Shape<_32, _16>>{});
  auto own = mma.get_slice(threadIdx.x);
  Tensor left = own.partition_fragment_A(a);
  Tensor right = own.partition_fragment_B(b);
  Tensor sum = own.partition_fragment_C(c);
  copy(own.partition_A(a), left);
  copy(own.partition_B(b), right);
  clear(sum);
  gemm(mma, left, right, sum);
  Tensor result = own.partition_C(c);
  for (int i = 0; i < size(sum); i++) result(i) = double(float(sum(i)));
}
using Warps = Layout<Shape<_2, _2>>;
