// Products of a and the transpose of b with CuTe, in tiles of 128 x 128. A macro chooses one.
#include <cute/tensor.hpp>
#ifdef CUTE_MAINLOOP
#include <cutlass/gemm/collective/collective_mma_decl.hpp>
#include <cutlass/gemm/collective/sm80_mma_multistage.hpp>
#endif
using namespace cute;

#if defined(CUTE_MAINLOOP)
using T = bfloat16_t;
using Mma = TiledMMA<MMA_Atom<SM80_16x8x16_F32BF16BF16F32_TN>, Layout<Shape<_2, _2, _1>>,
                     Tile<_32, _32, _16>>;
#elif defined(CUTE_WGMMA)
using T = half_t;
using Mma = TiledMMA<MMA_Atom<SM90_64x128x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::K>>,
                     Layout<Shape<_2, _1, _1>>>;
#elif defined(CUTE_WGMMA_FP8)
using T = float_e4m3_t;
using Mma = TiledMMA<MMA_Atom<SM90_64x128x32_F32E4M3E4M3_SS_TN<>>, Layout<Shape<_2, _1, _1>>>;
#endif

// A step takes 128 bytes of each row, and eight threads copy them.
constexpr int stages = 3, chunk = 128 / sizeof(T);
using Block = Shape<_128, _128, Int<chunk>>;
using Copy = decltype(make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, T>{},
                                      Layout<Shape<Int<THREADS / 8>, _8>, Stride<_8, _1>>{},
                                      Layout<Shape<_1, Int<chunk / 8>>>{}));
static_assert(size(Mma{}) == THREADS && 2 * stages * 128 * 128 <= SHARED);
extern __shared__ __align__(1024) char memory[];

#ifdef CUTE_MAINLOOP
template <class Rows, class Sums> __device__ void multiply(Rows a, Rows b, Sums &sums) {
  using Swizzled =
      decltype(composition(Swizzle<3, 3, 3>{}, Layout<Shape<_8, _64>, Stride<_64, _1>>{}));
  using Load = Copy_Atom<SM75_U32x4_LDSM_N, T>;
  using Strides = Stride<int64_t, _1, int64_t>;
  using Mainloop = cutlass::gemm::collective::CollectiveMma<
      cutlass::gemm::MainloopSm80CpAsyncUnpredicated<stages>, Block, T, Strides, T, Strides, Mma,
      Copy, Swizzled, Load, identity, Copy, Swizzled, Load, identity>;
  static_assert(sizeof(Mainloop::SharedStorage) <= SHARED);
  int steps = size<2>(a);
  Mainloop()(sums, a, b, sums, make_coord_iterator(steps), steps, make_tuple(0, 0, 0), threadIdx.x,
             memory);
}
#else
template <class Rows, class Sums> __device__ void multiply(Rows a, Rows b, Sums &sums) {
  auto layout =
      tile_to_shape(GMMA::Layout_K_SW128_Atom<T>{}, Shape<_128, Int<chunk>, Int<stages>>{});
  Tensor left = make_tensor(make_smem_ptr(reinterpret_cast<T *>(memory)), layout);
  Tensor right = make_tensor(make_smem_ptr(reinterpret_cast<T *>(memory + SHARED / 2)), layout);
  auto copier = Copy{}.get_slice(threadIdx.x);
  Tensor from_a = copier.partition_S(a);
  Tensor from_b = copier.partition_S(b);
  Tensor to_a = copier.partition_D(as_position_independent_swizzle_tensor(left));
  Tensor to_b = copier.partition_D(as_position_independent_swizzle_tensor(right));
  const int steps = size<2>(a);
  auto fetch = [&](int step) {
    if (step < steps) {
      copy(Copy{}, from_a(_, _, _, step), to_a(_, _, _, step % stages));
      copy(Copy{}, from_b(_, _, _, step), to_b(_, _, _, step % stages));
    }
    cp_async_fence();
  };
  Mma mma;
  auto own = mma.get_slice(threadIdx.x);
  Tensor x = own.make_fragment_A(own.partition_A(left));
  Tensor y = own.make_fragment_B(own.partition_B(right));
  for (int step = 0; step < stages - 1; step++) fetch(step);
  for (int step = 0; step < steps; step++) {
    cp_async_wait<stages - 2>();
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    fetch(step + stages - 1);
    warpgroup_fence_operand(sums);
    warpgroup_arrive();
    gemm(mma, x(_, _, _, step % stages), y(_, _, _, step % stages), sums);
    warpgroup_commit_batch();
    warpgroup_wait<0>();
    warpgroup_fence_operand(sums);
  }
}
#endif

__global__ void __launch_bounds__(THREADS) run(const T *a, const T *b, float *c, int n) {
  auto whole = [n](auto *data) {
    return make_tensor(make_gmem_ptr(data), make_shape(n, n), make_stride(n, _1{}));
  };
  auto rows = [&](const T *data, int tile) {
    return local_tile(whole(data), Shape<_128, Int<chunk>>{}, make_coord(tile, _));
  };
  Tensor tile = local_tile(whole(c), Shape<_128, _128>{}, make_coord(blockIdx.x, blockIdx.y));
  Tensor sums = partition_fragment_C(Mma{}, Shape<_128, _128>{});
  clear(sums);
  multiply(rows(a, blockIdx.x), rows(b, blockIdx.y), sums);
  Tensor result = Mma{}.get_slice(threadIdx.x).partition_C(tile);
  copy(sums, result);
}
