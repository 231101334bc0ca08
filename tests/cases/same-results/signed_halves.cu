// A pair with a negated, absolute or constant half meets a pair whose halves are swapped. All values
// are small integers, so integer arithmetic gives the same results. Each wrong one adds 64.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Pair, int Form> __device__ __noinline__ int count_wrong(Pair a, Pair b, int4 n) {
  using One = decltype(a.x);
  const Pair pairs[] = {{__hneg(a.x), a.y}, {a.x, __hneg(a.y)}, {__hneg(a.y), a.x},
                        {__habs(a.x), a.y}, {a.x, One(-3.0f)},  {__hneg(a.x), __hneg(b.y)}};
  const int2 values[] = {{-n.x, n.y},     {n.x, -n.y}, {-n.y, n.x},
                         {abs(n.x), n.y}, {n.x, -3},   {-n.x, -n.w}};
  Pair p = pairs[Form / 3], swapped = __lowhigh2highlow(b);
  int2 v = values[Form / 3];
  Pair got = Form % 3 == 0 ? p + swapped : Form % 3 == 1 ? p * swapped : __hfma2(p, a, swapped);
  int x = Form % 3 == 0 ? v.x + n.w : Form % 3 == 1 ? v.x * n.w : v.x * n.x + n.w;
  int y = Form % 3 == 0 ? v.y + n.z : Form % 3 == 1 ? v.y * n.z : v.y * n.y + n.z;
  return (float)got.x != x || (float)got.y != y;
}

template <class Pair, int Form = 0> __device__ int count_all(int4 n) {
  Pair a((float)n.x, (float)n.y), b((float)n.z, (float)n.w);
  if constexpr (Form == 18) return 0;
  else return count_wrong<Pair, Form>(a, b, n) + count_all<Pair, Form + 1>(n);
}

extern "C" __global__ void entry(unsigned *out) {
  int t = threadIdx.x, zero = out[1000];
  int4 n = {t % 8 - 9, t / 8 + 1, 5 + zero, 7 + zero};
  out[t] = 1000 + t + 64 * (count_all<__half2>(n) + count_all<__nv_bfloat162>(n));
}
