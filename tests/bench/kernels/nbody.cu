__device__ float3 pull(float4 body, float4 other, float3 sum) {
  float3 r = {other.x - body.x, other.y - body.y, other.z - body.z};
  float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.01f);
  float strength = other.w * inverse * inverse * inverse;
  return {sum.x + r.x * strength, sum.y + r.y * strength, sum.z + r.z * strength};
}

__global__ void nbody(const float4 *bodies, float3 *accelerations, int n) {
  extern __shared__ float4 tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 body = bodies[i];
  float3 sum = {0, 0, 0};
  for (int base = 0; base < n; base += blockDim.x) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++) sum = pull(body, tile[j], sum);
    __syncthreads();
  }
  accelerations[i] = sum;
}
