// Kernels that call CUB and libcu++. A macro chooses one.
#if defined(CUB_HISTOGRAM)
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>

__global__ void run(const unsigned char *in, unsigned *out) {
  using Histogram = cub::BlockHistogram<unsigned char, 256, 8, 256, cub::BLOCK_HISTO_SORT>;
  __shared__ Histogram::TempStorage storage;
  __shared__ unsigned counts[256];
  unsigned char data[8];
  cub::LoadDirectStriped<256>(threadIdx.x, in + blockIdx.x * 2048, data);
  Histogram(storage).Histogram(data, counts);
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = counts[threadIdx.x];
}

#elif defined(CUB_RUN_LENGTHS)
#include <cub/block/block_load.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <cub/block/block_store.cuh>

__global__ void run(const unsigned *all_values, const unsigned *all_lengths, unsigned *out) {
  using Decode = cub::BlockRunLengthDecode<unsigned, 128, 2, 4>;
  __shared__ Decode::TempStorage storage;
  unsigned values[2], lengths[2], total;
  cub::LoadDirectBlocked(threadIdx.x, all_values + blockIdx.x * 256, values);
  cub::LoadDirectBlocked(threadIdx.x, all_lengths + blockIdx.x * 256, lengths);
  Decode decode(storage, values, lengths, total);
  for (unsigned start = 0; start < total; start += 128 * 4) {
    unsigned items[4];
    decode.RunLengthDecode(items, start);
    cub::StoreDirectBlocked(threadIdx.x, out + blockIdx.x * 4096 + start, items, total - start);
  }
}

#elif defined(LIBCUDACXX_COMPLEX)
#include <cuda/std/complex>

__global__ void run(const cuda::std::complex<double> *in, cuda::std::complex<double> *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto z = in[i];
  out[i] = exp(z) / sqrt(z) + log(z) * tanh(z);
}

#elif defined(LIBCUDACXX_MDSPAN)
#include <cuda/std/mdspan>

// Each thread blurs 8 cells that lie behind each other.
__global__ void run(const float *from, float *to, int depth, int height, int width) {
  cuda::std::dextents<int, 3> shape(depth, height, width);
  cuda::std::mdspan in(from, shape);
  cuda::std::mdspan out(to, shape);
  auto inside = [&](int axis, int i) { return min(max(i, 0), in.extent(axis) - 1); };
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int z = blockIdx.z * 8; z < blockIdx.z * 8 + 8; z++) {
    float sum = 0;
    for (int k = -1; k <= 1; k++)
      for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
          sum += in(inside(0, z + k), inside(1, y + j), inside(2, x + i));
    out(z, y, x) = sum / 27;
  }
}
#endif
