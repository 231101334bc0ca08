// The kernels of tests/opencl/programs, as one would write them for OpenCL.
kernel void add(global const float *a, global const float *b, global float *c, int n) {
  int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}

#define TILE 16

kernel void fill_diagonal(global int *scores, global const uchar *down, global const uchar *across,
                          constant int *similarity, int n, int diagonal, int first_column) {
  local int tile[TILE + 1][TILE + 1];
  int t = get_local_id(0), column = first_column + get_group_id(0);
  int top = (diagonal - column) * TILE, left = column * TILE;
  scores += top * (n + 1) + left;
  if (t == 0) tile[0][0] = scores[0];
  tile[0][t + 1] = scores[t + 1];
  tile[t + 1][0] = scores[(t + 1) * (n + 1)];
  similarity += across[left + t];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int wave = 0; wave < 2 * TILE - 1; wave++) {
    int row = wave - t;
    if (row >= 0 && row < TILE)
      tile[row + 1][t + 1] = max(tile[row][t] + similarity[24 * down[top + row]],
                                 max(tile[row][t + 1], tile[row + 1][t]) - 10);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int row = 1; row <= TILE; row++) scores[row * (n + 1) + t + 1] = tile[row][t + 1];
}

kernel void measure(global const float *image, global float4 *slopes, global float *freedom, int n,
                    float speckle) {
  local float tile[TILE + 2][TILE + 2];
  int u = get_local_id(0) + 1, v = get_local_id(1) + 1, x = get_global_id(0), y = get_global_id(1);
  float centre = tile[v][u] = image[y * n + x];
  if (v == 1) tile[0][u] = image[max(y - 1, 0) * n + x];
  if (v == TILE) tile[TILE + 1][u] = image[min(y + 1, n - 1) * n + x];
  if (u == 1) tile[v][0] = image[y * n + max(x - 1, 0)];
  if (u == TILE) tile[v][TILE + 1] = image[y * n + min(x + 1, n - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float4 d = (float4)(tile[v - 1][u], tile[v + 1][u], tile[v][u - 1], tile[v][u + 1]) - centre;
  float gradient = dot(d, d) / (centre * centre);
  float laplacian = (d.x + d.y + d.z + d.w) / centre, mean = 1 + laplacian / 4;
  float variation = (gradient / 2 - laplacian * laplacian / 16) / (mean * mean);
  slopes[y * n + x] = d;
  freedom[y * n + x] =
      clamp(1 / (1 + (variation - speckle) / (speckle * (1 + speckle))), 0.0f, 1.0f);
}

kernel void diffuse(global float *image, global const float4 *slopes, global const float *freedom,
                    int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  float4 d = slopes[i];
  image[i] += 0.125f * (freedom[i] * (d.x + d.z) + freedom[min(y + 1, n - 1) * n + x] * d.y +
                        freedom[y * n + min(x + 1, n - 1)] * d.w);
}
