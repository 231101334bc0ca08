// The virtual table of an abstract class survives optimisation.
struct Stage {
  unsigned id;
  __device__ virtual unsigned cost() const = 0;
  __device__ virtual ~Stage() { id = 0; }
};
struct Cheap : Stage {
  __device__ unsigned cost() const override { return 2; }
};
struct Dear : Stage {
  __device__ unsigned cost() const override { return 3; }
};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  Stage *s = t & 1 ? (Stage *)new Dear : new Cheap;
  ((Stage **)out)[128 + t] = s;
  __syncthreads();
  s = ((Stage **)out)[128 + (t ^ 2)];
  out[t] = s->cost();
  delete s;
  ((Stage **)out)[128 + (t ^ 2)] = 0;
}
