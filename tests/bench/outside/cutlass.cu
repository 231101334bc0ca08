// CUTLASS's kernels, in its usual configurations. A macro chooses one. The kernel `prepare`
// builds the parameters, which an application would build on the host.
#include <cutlass/device_kernel.h>
#include <cutlass/epilogue/thread/linear_combination.h>
#include <cutlass/gemm/kernel/default_gemm.h>
#ifdef CUTLASS_CONVOLUTION
#include <cutlass/conv/kernel/default_conv2d_fprop.h>
#endif

using cutlass::gemm::GemmShape;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;
using Swizzle = cutlass::gemm::threadblock::GemmIdentityThreadblockSwizzle<>;
namespace arch = cutlass::arch;
template <class T, int width>
using Store = cutlass::epilogue::thread::LinearCombination<T, width, T, T>;

#ifdef CUTLASS_CONVOLUTION
using Half = cutlass::half_t;
using Layout = cutlass::layout::TensorNHWC;
using Kernel = cutlass::conv::kernel::DefaultConv2dFprop<
    Half, Layout, Half, Layout, float, Layout, float, arch::OpClassTensorOp, arch::Sm80,
    GemmShape<128, 128, 32>, GemmShape<64, 64, 32>, GemmShape<16, 8, 16>, Store<float, 4>, Swizzle,
    4, arch::OpMultiplyAdd, cutlass::conv::IteratorAlgorithm::kOptimized>::Kernel;

// The filters are 3 x 3, and the images are padded by 1.
extern "C" __global__ void prepare(Kernel::Params *params, Half *x, Half *filters, float *out,
                                   int images, int side, int channels) {
  cutlass::Tensor4DCoord shape(images, side, side, channels), filter(channels, 3, 3, channels);
  cutlass::conv::Conv2dProblemSize problem(shape, filter, {1, 1, 1, 1}, {1, 1}, {1, 1}, shape);
  Layout layout = Layout::packed(shape);
  Kernel::Arguments arguments(problem, {x, layout}, {filters, Layout::packed(filter)},
                              {out, layout}, {out, layout}, {1.0f, 0.0f});
  *params = Kernel::Params(arguments);
}

#else
template <class In_, class Out_, int load, int store, class Class, class Gpu, class Block,
          class Warp, class Instruction, int stages, class Operator>
struct Choice {
  using In = In_;
  using Out = Out_;
  using Kernel = typename cutlass::gemm::kernel::DefaultGemm<
      In, RowMajor, load, In, ColumnMajor, load, Out, RowMajor, Out, Class, Gpu, Block, Warp,
      Instruction, Store<Out, store>, Swizzle, stages, false, Operator>::GemmKernel;
};

#if defined(CUTLASS_HALF)
using Chosen =
    Choice<cutlass::half_t, float, 8, 4, arch::OpClassTensorOp, arch::Sm80, GemmShape<128, 128, 32>,
           GemmShape<64, 64, 32>, GemmShape<16, 8, 16>, 4, arch::OpMultiplyAdd>;
#elif defined(CUTLASS_INT8)
using Chosen =
    Choice<int8_t, int, 16, 4, arch::OpClassTensorOp, arch::Sm80, GemmShape<128, 128, 64>,
           GemmShape<64, 64, 64>, GemmShape<16, 8, 32>, 4, arch::OpMultiplyAddSaturate>;
#elif defined(CUTLASS_3XTF32)
using Chosen = Choice<float, float, 4, 4, arch::OpClassTensorOp, arch::Sm80, GemmShape<64, 64, 16>,
                      GemmShape<32, 32, 16>, GemmShape<16, 8, 8>, 4, arch::OpMultiplyAddFastF32>;
#elif defined(CUTLASS_DOUBLE)
using Chosen =
    Choice<double, double, 1, 1, arch::OpClassTensorOp, arch::Sm80, GemmShape<64, 64, 16>,
           GemmShape<32, 32, 16>, GemmShape<8, 8, 4>, 4, arch::OpMultiplyAdd>;
#elif defined(CUTLASS_SIMT)
using Chosen = Choice<float, float, 1, 1, arch::OpClassSimt, arch::Sm50, GemmShape<128, 128, 8>,
                      GemmShape<32, 64, 8>, GemmShape<1, 1, 1>, 2, arch::OpMultiplyAdd>;
#endif
using Kernel = Chosen::Kernel;

extern "C" __global__ void prepare(Kernel::Params *params, Chosen::In *a, Chosen::In *b,
                                   Chosen::Out *c, int n) {
  cutlass::gemm::GemmCoord tiles(n / Kernel::Mma::Shape::kM, n / Kernel::Mma::Shape::kN, 1);
  *params = Kernel::Params({n, n, n}, tiles, {a, n}, {b, n}, {c, n}, {c, n},
                           {Chosen::Out(1), Chosen::Out(0)});
}
#endif

static_assert(sizeof(Kernel::Params) <= 1024 && sizeof(Kernel::SharedStorage) <= SHARED);
static_assert(Kernel::kThreadCount == THREADS);
