// The kernels of the CPU's benchmark. This one text is both CUDA and OpenCL C.
// NOLINTBEGIN(misc-unused-parameters): all take the same
#ifdef __OPENCL_VERSION__
#define KERNEL(name)                                                                               \
  __kernel void name(__global const float *a, __global const float *b, __global float *out, int n)
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define IN_BLOCK(axis, number) ((int)get_local_id(number))
#define IN_GRID(axis, number) ((int)get_global_id(number))
#define BLOCK(axis, number) ((int)get_group_id(number))
#else
#define KERNEL(name) __global__ void name(const float *a, const float *b, float *out, int n)
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define IN_BLOCK(axis, number) ((int)threadIdx.axis)
#define IN_GRID(axis, number) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
#define BLOCK(axis, number) ((int)blockIdx.axis)
#endif

KERNEL(saxpy) {
  int i = IN_GRID(x, 0);
  if (i < n) out[i] = 2.5F * a[i] + out[i];
}

KERNEL(stencil) {
  int x = IN_GRID(x, 0), y = IN_GRID(y, 1), i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = 0.6F * a[i] + 0.1F * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

KERNEL(black_scholes) {
  int i = IN_GRID(x, 0);
  if (i >= n) return;
  float spot = 50 + 50 * a[i], years = 1 + b[i], strike = 70 * exp(-0.02F * years);
  float spread = 0.3F * sqrt(years), d = log(spot / strike) / spread + spread / 2;
  out[i] = 0.5F * (spot * erfc(-0.70710678F * d) - strike * erfc(-0.70710678F * (d - spread)));
}

KERNEL(mandelbrot) {
  int x = IN_GRID(x, 0), y = IN_GRID(y, 1), steps = 0;
  float re = 3.0F * (float)x / (float)n - 2, im = 3.0F * (float)y / (float)n - 1.5F, u = 0, v = 0;
  for (; steps < 500 && u * u + v * v < 4; steps++) {
    float next = u * u - v * v + re;
    v = 2 * u * v + im;
    u = next;
  }
  out[y * n + x] = (float)steps;
}

KERNEL(matmul_tiled) {
  SHARED float left[16][16], right[16][16];
  int x = IN_BLOCK(x, 0), y = IN_BLOCK(y, 1), column = IN_GRID(x, 0), row = IN_GRID(y, 1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    BARRIER();
    for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
    BARRIER();
  }
  out[row * n + column] = sum;
}

KERNEL(reduce) {
  SHARED float sums[256];
  int t = IN_BLOCK(x, 0), i = IN_GRID(x, 0);
  sums[t] = i < n ? a[i] : 0;
  BARRIER();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    BARRIER();
  }
  if (t == 0) out[BLOCK(x, 0)] = sums[0];
}

KERNEL(nbody) {
  SHARED float xs[256], ys[256];
  int t = IN_BLOCK(x, 0), i = IN_GRID(x, 0);
  float x = a[i], y = b[i], pull_x = 0, pull_y = 0;
  for (int start = 0; start < n; start += 256) {
    xs[t] = a[start + t], ys[t] = b[start + t];
    BARRIER();
    for (int j = 0; j < 256; j++) {
      float dx = xs[j] - x, dy = ys[j] - y, inverse = rsqrt(dx * dx + dy * dy + 0.01F);
      pull_x += dx * inverse * inverse * inverse;
      pull_y += dy * inverse * inverse * inverse;
    }
    BARRIER();
  }
  out[i] = pull_x, out[n + i] = pull_y;
}

KERNEL(transpose) {
  SHARED float tile[16][17];
  int x = IN_BLOCK(x, 0), y = IN_BLOCK(y, 1);
  tile[y][x] = a[IN_GRID(y, 1) * n + IN_GRID(x, 0)];
  BARRIER();
  out[(16 * BLOCK(x, 0) + y) * n + 16 * BLOCK(y, 1) + x] = tile[x][y];
}
// NOLINTEND(misc-unused-parameters)
