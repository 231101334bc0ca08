// Each struct of 160 bytes goes through a temporary.
struct Particle {
  float values[40];
};

__global__ void gather_structs(const Particle *in, Particle *out, const int *order) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Particle particle = in[order[i]];
  out[i] = particle;
}
