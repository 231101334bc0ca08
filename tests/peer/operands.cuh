// What the expressions of expressions.py work on, and how their results are stored.
typedef unsigned long long ull;
typedef long long sll;
__constant__ int constant;

template <class To, class From> __device__ To as(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T> __device__ T plain(T value) { return value; }
__device__ unsigned plain(float x) { return x != x ? ~0U : as<unsigned>(x); }
__device__ ull plain(double x) { return x != x ? ~0ULL : as<ull>(x); }
__device__ uint2 plain(float2 x) { return make_uint2(plain(x.x), plain(x.y)); }
#define NARROW(One, Two)                                                                           \
  __device__ unsigned short plain(One x) { return __hisnan(x) ? 0xffff : as<unsigned short>(x); }  \
  __device__ ushort2 plain(Two x) { return make_ushort2(plain(x.x), plain(x.y)); }
#ifdef __CUDA_FP16_TYPES_EXIST__
NARROW(__half, __half2)
#endif
#ifdef __CUDA_BF16_TYPES_EXIST__
NARROW(__nv_bfloat16, __nv_bfloat162)
#endif

template <class T> __device__ void store(ulonglong2 *&out, T value) {
  auto bits = plain(value);
  ulonglong2 slot = {0, 0};
  memcpy(&slot, &bits, sizeof bits);
  *out++ = slot;
}

// Each thread has three words of input, and 16 bytes of global memory to try things on.
#define OPERANDS                                                                                   \
  __shared__ __align__(16) ull block_memory[128];                                                  \
  int row = blockIdx.x * blockDim.x + threadIdx.x, n;                                              \
  bool f, f2;                                                                                      \
  ull a = in[3 * row], b = in[3 * row + 1], c = in[3 * row + 2], *cell = cells + 2 * row;          \
  unsigned u = a, v = b, w = c;                                                                    \
  int i = u, j = v;                                                                                \
  float x = as<float>(u), y = as<float>(v), z = as<float>(w);                                      \
  float unit = (a >> 40) / 16777216.f, other = (b >> 40) / 16777216.f;                             \
  double p = as<double>(a), q = as<double>(b);                                                     \
  ulonglong2 wide = {a, b};
