struct Vector {
  float x, y, z;
  __device__ Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
  __device__ Vector operator*(float s) const { return {x * s, y * s, z * s}; }
  __device__ float length() const { return sqrtf(x * x + y * y + z * z); }
  __device__ Vector unit() const { return *this * (1 / length()); }
};

// A row of balls, melted into a ring, above a floor.
__device__ float scene(Vector p) {
  float ball = Vector{p.x - 2 * rintf(p.x / 2), p.y, p.z - 5}.length() - 0.6f;
  float ring = Vector{Vector{p.x, 0, p.z - 5}.length() - 2, p.y, 0}.length() - 0.3f;
  float blend = fmaxf(0.4f - fabsf(ball - ring), 0);
  return fminf(fminf(ball, ring) - blend * blend / 1.6f, p.y + 1);
}

__global__ void march(float *image, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  Vector eye = {0, 1.5f, 0}, ray = Vector{(float)x / n - 0.5f, 0.1f - (float)y / n, 1}.unit();
  float travelled = 0;
  for (int step = 0; step < 96 && travelled < 20; step++) {
    float room = scene(eye + ray * travelled);
    if (room < 1e-3f) break;
    travelled += room;
  }
  Vector hit = eye + ray * travelled;
  float light = (scene(hit + Vector{0.03f, 0.04f, 0}) - scene(hit)) / 0.05f;
  image[y * n + x] =
      travelled < 20 ? powf(fmaxf(light, 0.05f), 0.45f) * expf(-0.05f * travelled) : 0;
}
