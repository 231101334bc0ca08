// WMMA and the matrix instructions of inline PTX. All values are small integers, so that every type
// and every order of addition gives the exact product.
#include "ptx.h"

enum { SIDE = 32, DEPTH = 128 };
static int a[SIDE][DEPTH], b[SIDE][DEPTH], c[SIDE][SIDE]; // b is transposed

// Runs a kernel (a, b, c, d) in one warp, and checks the top left corner of d = a b + c.
static void check_product(cudajit_module *module, const char *name, int m, int n, int k, int least,
                          int most) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < DEPTH; j++) {
      a[i][j] = least + (int)(random_bits() % (unsigned)(most - least + 1));
      b[i][j] = least + (int)(random_bits() % (unsigned)(most - least + 1));
      c[i][j % SIDE] = (int)(random_bits() % 100);
    }
  void *d = poisoned(sizeof c);
  OK(cudajit_launch(kernel_of(module, name), LINE(1, 32),
                    ARGS(POINTER(to_device(a, sizeof a)), POINTER(to_device(b, sizeof b)),
                         POINTER(to_device(c, sizeof c)), POINTER(d))));
  const int (*got)[SIDE] = from_device(d, sizeof c);
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      int expected = c[i][j];
      for (int l = 0; l < k; l++) expected += a[i][l] * b[j][l];
      if (got[i][j] != expected)
        FAIL("%s: d[%d][%d] is %d, not %d", name, i, j, got[i][j], expected);
    }
}

#define KERNEL "#define KERNEL(name) __global__ void name(int *a, int *b, int *c, int *d)\n"

// clang-format off
DEVICE_TEST(ptx_wmma_multiplies_every_shape_and_type) {
  cudajit_module *module = load_recent("#include <mma.h>\n" KERNEL SOURCE(
    using namespace nvcuda::wmma;
    // Each thread stores one line. The bounds use blockDim, so that the loops stay loops.
    template <int bits, class T> __device__ void stage(T *to, int *from, int depth, bool along) {
      for (int j = 0; j < depth * blockDim.y; j++) {
        int value = from[threadIdx.x * 128 + j], at = along ? threadIdx.x * depth + j : j * 32 + threadIdx.x;
        if constexpr (bits >= 8) to[at] = T(value);
        else to[at * bits / 32] = to[at * bits / 32] >> bits | unsigned(value) << (32 - bits);
      }
    }
    template <int m, int n, int k, class Type, class T, class Sum, class A, class B, int bits = 8>
    __device__ void product(int *a, int *b, int *c, int *d, layout_t layout) {
      __shared__ __align__(32) T left[32 * k], right[32 * k];
      __shared__ __align__(32) Sum sums[32 * 32];
      const int t = threadIdx.x, rows = layout == mem_row_major ? 32 : 1;
      stage<bits>(left, a, k, __is_same(A, row_major));
      stage<bits>(right, b, k, __is_same(B, col_major));
      for (int i = 0; i < blockDim.x; i++) sums[i * rows + t * (33 - rows)] = Sum(c[i * 32 + t]);
      __syncwarp();
      fragment<matrix_a, m, n, k, Type, A> x;
      fragment<matrix_b, m, n, k, Type, B> y;
      fragment<accumulator, m, n, k, Sum> z;
      load_matrix_sync(x, left, __is_same(A, row_major) ? k : 32);
      load_matrix_sync(y, right, __is_same(B, col_major) ? k : 32);
      load_matrix_sync(z, sums, 32, layout);
      if constexpr (bits == 1) bmma_sync(z, x, y, z, experimental::bmmaBitOpAND);
      else mma_sync(z, x, y, z);
      store_matrix_sync(sums, z, 32, layout);
      __syncwarp();
      for (int i = 0; i < blockDim.x; i++) d[i * 32 + t] = int(sums[i * rows + t * (33 - rows)]);
    }
    using R = row_major;
    using C = col_major;
    using brain = __nv_bfloat16;
    namespace narrow = experimental::precision;
    KERNEL(halves) { product<16, 16, 16, half, half, float, R, R>(a, b, c, d, mem_row_major); }
    KERNEL(tall) { product<32, 8, 16, half, half, half, C, C>(a, b, c, d, mem_col_major); }
    KERNEL(wide) { product<8, 32, 16, brain, brain, float, R, C>(a, b, c, d, mem_row_major); }
    KERNEL(bytes) { product<16, 16, 16, signed char, signed char, int, C, R>(a, b, c, d, mem_row_major); }
    KERNEL(floats) { product<16, 16, 8, precision::tf32, float, float, R, R>(a, b, c, d, mem_row_major); }
    KERNEL(doubles) { product<8, 8, 4, double, double, double, R, R>(a, b, c, d, mem_col_major); }
    KERNEL(nibbles) { product<8, 8, 32, narrow::s4, unsigned, int, R, C, 4>(a, b, c, d, mem_row_major); }
    KERNEL(bits) { product<8, 8, 128, narrow::b1, unsigned, int, R, C, 1>(a, b, c, d, mem_row_major); }));
  check_product(module, "halves", 16, 16, 16, -99, 99);
  check_product(module, "tall", 32, 8, 16, -9, 9);
  check_product(module, "wide", 8, 32, 16, -99, 99);
  check_product(module, "bytes", 16, 16, 16, -128, 127);
  check_product(module, "floats", 16, 16, 8, -99, 99);
  check_product(module, "doubles", 8, 8, 4, -9999, 9999);
  check_product(module, "nibbles", 8, 8, 32, -8, 7);
  check_product(module, "bits", 8, 8, 128, 0, 1);
}

// The lane 4 g + t holds its elements where the PTX manual's figures put them.
DEVICE_TEST(ptx_mma_has_the_layouts_of_the_manual) {
  cudajit_module *module = load_recent("#include <cuda_fp16.h>\n" KERNEL
    "#define SUM(reg) \"+\" reg(z[0]), \"+\" reg(z[1]), \"+\" reg(z[2]), \"+\" reg(z[3])\n"
    "#define FACTORS \"r\"(x[0]), \"r\"(x[1]), \"r\"(x[2]), \"r\"(x[3]), \"r\"(y[0]), \"r\"(y[1])\n"
    "#define OPERANDS \" {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};\"\n" SOURCE(
    __device__ int place(int i) { return (threadIdx.x / 4 + i / 2 * 8) * 32 + threadIdx.x % 4 * 2 + i % 2; }
    KERNEL(halves) {
      __shared__ __align__(16) half left[16][16], right[16][8], back[8][8];
      const int t = threadIdx.x;
      for (int i = t; i < 256; i += 32) left[i / 16][i % 16] = a[i / 16 * 128 + i % 16];
      for (int i = t; i < 128; i += 32) right[i / 8][i % 8] = b[i % 8 * 128 + i / 8];
      __syncwarp();
      unsigned x[4], y[2];
      float z[4];
      for (int i = 0; i < 4; i++) z[i] = c[place(i)];
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                   : "r"((unsigned)__cvta_generic_to_shared(&left[t % 16][t / 16 * 8])) : "memory");
      asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
                   : "=r"(y[0]), "=r"(y[1]) : "l"(right[t % 16]) : "memory");
      // Transposing twice changes nothing.
      asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;"
                   "stmatrix.sync.aligned.m8n8.x1.trans.b16 [%1], {%0};"
                   : "+r"(x[1]) : "l"(back[t % 8]) : "memory");
      __syncwarp();
      x[1] = ((unsigned *)back)[t];
      asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32" OPERANDS : SUM("f") : FACTORS);
      for (int i = 0; i < 4; i++) d[place(i)] = z[i];
    }
    KERNEL(bytes) {
      const int start = threadIdx.x / 4 * 128 + threadIdx.x % 4 * 4;
      unsigned x[4] = {}, y[2] = {};
      int z[4];
      for (int i = 0; i < 16; i++) x[i / 4] |= (a[start + i / 4 % 2 * 1024 + i / 8 * 16 + i % 4] & 255) << i % 4 * 8;
      for (int i = 0; i < 8; i++) y[i / 4] |= (b[start + i / 4 * 16 + i % 4] & 255) << i % 4 * 8;
      for (int i = 0; i < 4; i++) z[i] = c[place(i)];
      asm("mma.sync.aligned.m16n8k32.row.col.satfinite.s32.u8.u8.s32" OPERANDS : SUM("r") : FACTORS);
      for (int i = 0; i < 4; i++) d[place(i)] = z[i];
    }
    KERNEL(floats) {
      const int start = threadIdx.x / 4 * 128 + threadIdx.x % 4;
      unsigned x[4], y[2];
      float z[4];
      for (int i = 0; i < 4; i++) x[i] = __float_as_uint(a[start + i % 2 * 1024 + i / 2 * 4]);
      for (int i = 0; i < 2; i++) y[i] = __float_as_uint(b[start + i * 4]);
      for (int i = 0; i < 4; i++) z[i] = c[place(i)];
      asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32" OPERANDS : SUM("f") : FACTORS);
      for (int i = 0; i < 4; i++) d[place(i)] = z[i];
    }));
  check_product(module, "halves", 16, 8, 16, -99, 99);
  check_product(module, "bytes", 16, 8, 32, 0, 255);
  check_product(module, "floats", 16, 8, 8, -99, 99);
}
// clang-format on
