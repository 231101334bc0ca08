// A bool keeps its byte through copies, structs and conversions.
struct Cell {
  bool alive;
  char age;
};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  ((unsigned short *)out)[512 + t] = 2 * t;
  __syncthreads();
  Cell cell = ((Cell *)out)[512 + t + zero];
  bool copy = cell.alive;
  out[t] = (copy ? 1000 : 0) + (!cell.alive ? 2000 : 0) + ((Cell *)out)[512 + t].alive;
}
