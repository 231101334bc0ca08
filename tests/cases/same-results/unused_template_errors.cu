// Templates that are never instantiated may hold anything; those beside them keep their meaning.
namespace n {}
struct Later;
template <class T> __device__ T absent(T x) {
  Later l;
  return later::twice(x) + n::absent<T>(x) + (n::type)x + undeclared;
}
template <class T> __device__ constexpr auto deduced(T) { return n::missing; }
template <class T> struct Box {
  T v;
  __device__ Box(T v) : v(v) {}
  __device__ Box() : nothing(1) {}
  __device__ T broken() { this is no statement; }
  __device__ T get() { return v; }
  __device__ T outside();
};
template <class T> __device__ T Box<T>::outside() {
  return [&] { return n::missing; }();
}
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[t] = Box<unsigned>(t + zero).get();
}
