constexpr int kept = 8, dimensions = 4;

// The squared distances from each query to its nearest points, by insertion into a sorted list.
__global__ void nearest(const float *queries, const float *points, int count, float *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  float best[kept];
  for (float &distance : best) distance = 1e30f;
  for (int p = 0; p < count; p++) {
    float distance = 0;
    for (int d = 0; d < dimensions; d++) {
      float gap = queries[id * dimensions + d] - points[p * dimensions + d];
      distance += gap * gap;
    }
    if (distance >= best[kept - 1]) continue;
    int i = kept - 1;
    for (; i > 0 && best[i - 1] > distance; i--) best[i] = best[i - 1];
    best[i] = distance;
  }
  for (int i = 0; i < kept; i++) out[id * kept + i] = best[i];
}
