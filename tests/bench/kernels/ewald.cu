// The reciprocal part of Ewald's forces. All the bounds of the nest are constants, but unrolling
// all of it would be a mistake.
constexpr int reach = 7, side = 2 * reach - 1;

struct Box {
  float x, y, z;
};

__global__ void ewald(const float4 *atoms, const float2 *sums, float *forces, Box box, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 atom = atoms[i];
    float3 force = {0, 0, 0};
    int first_y = 0, first_z = 1;
    for (int x = 0; x < reach; x++) {
      for (int y = first_y; y < reach; y++) {
        for (int z = first_z; z < reach; z++) {
          float3 wave = {x * box.x, y * box.y, z * box.z};
          float square = wave.x * wave.x + wave.y * wave.y + wave.z * wave.z;
          float phase = wave.x * atom.x + wave.y * atom.y + wave.z * atom.z;
          float2 sum = sums[(x * side + y + reach - 1) * side + z + reach - 1];
          float weight = expf(-square / 4) / square * (sum.x * sinf(phase) - sum.y * cosf(phase));
          force.x += weight * wave.x;
          force.y += weight * wave.y;
          force.z += weight * wave.z;
          first_z = 1 - reach;
        }
        first_y = 1 - reach;
      }
    }
    forces[3 * i] = atom.w * force.x;
    forces[3 * i + 1] = atom.w * force.y;
    forces[3 * i + 2] = atom.w * force.z;
  }
}
