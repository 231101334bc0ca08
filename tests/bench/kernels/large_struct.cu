struct Curve {
  int count;
  float scale;
  float knots[250];
};

__device__ float interpolate(Curve curve, float x) {
  float at = x * (curve.count - 1);
  int i = min((int)at, curve.count - 2);
  return curve.scale * (curve.knots[i] + (at - i) * (curve.knots[i + 1] - curve.knots[i]));
}

__global__ void large_struct(const float *in, float *out, Curve curve) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = interpolate(curve, in[i]);
}
