// A 13-point stencil on a cube with a border of 2. Each thread walks through TZ planes, in TY rows.
__global__ void stencil(float *__restrict__ out, const float *__restrict__ in,
                        const float *__restrict__ weights, int n) {
  int x = blockIdx.x * BX + threadIdx.x, row = n + 4, plane = row * row;
  constexpr int planes_at_once = UNROLL;
#pragma unroll planes_at_once
  for (int z = blockIdx.z * TZ; z < (blockIdx.z + 1) * TZ; z++)
#pragma unroll
    for (int j = 0; j < TY; j++) {
      int y = (blockIdx.y * BY + threadIdx.y) * TY + j;
      const float *at = in + (z + 2) * plane + (y + 2) * row + x + 2;
      float sum = weights[0] * *at;
#pragma unroll
      for (int d = 1; d <= 2; d++)
        sum += weights[d] *
               (at[d] + at[-d] + at[d * row] + at[-d * row] + at[d * plane] + at[-d * plane]);
      out[(z * n + y) * n + x] = sum;
    }
}
