// The C++ constructs that the translator has to rewrite. Every device checks the same expectations,
// and `failed` gets the line of one that does not hold.
#define EXPECT(condition)                                                                          \
  if (!(condition)) *failed = __LINE__
#define SQUARE(x) ((x) * (x))
#define LIMIT 3

namespace shapes {
enum class Kind : unsigned char { round = 1, square };
enum Flags { none, wide = 4 };
constexpr float ratio = 1.0f / 3;
constexpr int twice(int x) { return 2 * x; }

template <class T, int N> struct Row {
  T cells[N];
  static constexpr int length = N;
  __device__ T &operator[](int i) { return cells[i]; }
  __device__ T sum() const {
    T total = T();
    for (const T &cell : cells) total += cell;
    return total;
  }
};
} // namespace shapes

typedef float real;
typedef struct {
  char tag;
  float3 place;
  double2 __align__(32) weight;
} Body;

struct Counter {
  int count = 5, step;
  long long history[2];
  __device__ explicit Counter(int step = 2) : step(step), history{} {}
  __device__ Counter(int a, int b) : Counter(a + b) {
    if (a) return;
    count = 0;
  }
  __device__ Counter &operator++() { return count += step, *this; }
  __device__ operator int() const { return count; }
  __device__ static int zero() { return 0; }
};

struct View {
  float *data;
  __device__ float &at(int i) const { return data[i]; }
};

union Word {
  unsigned whole;
  struct {
    unsigned short low, high;
  };
};

struct Less {
  template <class T> __device__ bool operator()(T a, T b) const { return a < b; }
};

__device__ float4 operator+(const float4 &a, const float4 &b) {
  return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}
__device__ void operator*=(float4 &a, float by) { a.x *= by, a.w *= by; }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ int kind(int) { return 1; }
__device__ int kind(float) { return 2; }
__device__ int later(int x);

template <class T> __device__ void exchange(T &a, T &b) {
  T kept = a;
  a = b;
  b = kept;
}
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter)
template <class T> __device__ const T &larger(const T &a, const T &b) { return a < b ? b : a; }
__device__ void accumulate(const int &from, int &to) { to += from, to += from; }
__device__ float first(const float *values) { return values[0]; }
__device__ float *second(float *values) { return values + 1; }
__device__ int total() { return 0; }
template <class... Rest> __device__ int total(int x, Rest... rest) { return x + total(rest...); }
template <int N> __device__ int sign() {
  if constexpr (N < 0) return 0 - N > 0 ? -1 : N;
  else return 1;
}

__constant__ float table[3] = {1.5f, 2.5f};
__device__ int launches = 7;
const short primes[] = {2, 3, 5};

__device__ float *scratch() {
  __shared__ float cells[2];
  return cells;
}
__device__ int count_up() {
  __shared__ int cells;
  cells = launches++;
  return cells + 1;
}
template <class T> struct Dynamic {
  __device__ operator T *() {
    extern __shared__ int words[];
    return (T *)words;
  }
};

__device__ void check_values(int *failed) {
  using namespace shapes;
  Row<short, twice(2)> row = {{1, 2}};
  row[3] = 10;
  EXPECT(row.sum() == 13 && row.length == 4 && sizeof row == 8);
  Counter a, b(3), c(0, 1), d = Counter(1, 1);
  ++ ++a;
  EXPECT(a == 9 && b.step == 3 && !c && d + Counter::zero() == 5 && !b.history[1]);
  Body body = {'x', {1, 2, 3}};
  EXPECT(sizeof(Body) == 64 && dot(body.place, make_float3(1, 1, 1)) == 6 && !body.weight.y);
  Word word;
  word.whole = 0x1'0002;
  EXPECT(word.low == 0b10 && word.high == 1);
  float4 v = {1, 2}, w = v + float4{1, 1, 1, 1} + float4();
  w *= 2;
  exchange(w.y, v.z);
  EXPECT(w.x == 4 && w.y == 0 && v.z == 3 && w.w == 2);
  EXPECT(kind(1) + kind(1.0f) == 3 && later(1) == 2 && total(1, 2, 3) == 6 && Less()(1, 2));
  EXPECT(sign<-2>() == -1 && sign<2>() == 1 && (1ull << 40) > 1u && SQUARE(kind(2.0f)) == 4);
  EXPECT(int(Kind::square) == 2 && sizeof(Kind) == 1 && none - wide < 0 && real(ratio) * 3 == 1);
  int local = 1, global = 2, *pointer = nullptr, &half = local;
  accumulate(half, half);
  half++;
  EXPECT(local == 5 && larger(local, global) / larger(1, 2) == 2 && 10 / half == 2 && !pointer);
  const int size = LIMIT;
  int counts[size + 1] = {};
  switch (primes[1]) { // NOLINT(bugprone-switch-missing-default-case)
  case size:
    counts[size] = 1;
  }
  float exp = expf(0), min = fminf(exp, 2);
  EXPECT(counts[3] && (exp ? min : 0) == 1 && abs(-3) - 4 < 0 && max(-1, 2u) > 2);
  EXPECT(threadIdx.x - 1 == 0xffffffff && threadIdx.x - 1 + 1ll > 0 && dim3(blockDim).y == 1);
  EXPECT(reinterpret_cast<int &>(exp) == 0x3f800000 && static_cast<char>(257) == 1);
}

struct Tag {
  __device__ static int number() { return 7; }
};
// NOLINTBEGIN(bugprone-crtp-constructor-accessibility, misc-multiple-inheritance)
template <class Derived> struct Doubler {
  __device__ float doubled() const { return 2 * static_cast<const Derived *>(this)->weight; }
};
struct Counted {
  int count, step;
  __device__ Counted(int first) : count(first), step(2) {}
  __device__ void add() { count += step; }
};
struct Weighted {
  float weight;
};
struct Item : Tag, Counted, Weighted, Doubler<Item> {
  float &cell;
  __device__ Item(float &cell) : Counted(1), Weighted{0.5f}, cell(cell) { count += number(); }
  __device__ void store() { add(), cell = count + weight; }
};
struct Labelled : Tag, Weighted {
  int label;
};
// NOLINTEND(bugprone-crtp-constructor-accessibility, misc-multiple-inheritance)
__constant__ Labelled labelled = {{}, {1.5f}, 9};
__device__ float weight_of(const Weighted &part) { return part.weight; }
template <class Step> __device__ void repeat(int times, Step step) {
  for (int i = 0; i < times; i++) step(i);
}

__device__ void check_classes(int *failed, float *memory) {
  Item item(memory[1]);
  item.store();
  EXPECT(memory[1] == 10.5f && item.doubled() == 1 && weight_of(item) == 0.5f);
  Weighted sliced = item, &part = item;
  part.weight = 4;
  EXPECT(sliced.weight == 0.5f && static_cast<Item &>(part).count == 10 && item.doubled() == 8);
  Labelled own = {{}, {2.5f}, 3};
  own.weight += 1e-6f;
  static_cast<Tag &>(own) = Tag();
  EXPECT(own.weight > 2.5f);
  own.weight = 2.5f;
  EXPECT(own.weight + own.label + weight_of(labelled) + labelled.label == 16);

  int sum = 0, scale = 3;
  repeat(4, [&sum, scale](int i) { sum += scale * i; });
  auto next = [scale]() mutable { return ++scale; };
  next();
  auto put = [&](auto value) { memory[1] = value + [=] { return sum; }(); };
  put(next());
  EXPECT(sum == 18 && scale == 3 && memory[1] == 23 && [] { return 1; }());
}

// One thread, with two floats of each kind of memory.
__global__ void constructs(int *failed, float *memory, bool yes) {
  check_values(failed);
  check_classes(failed, memory);
  __shared__ float tile[2], other[2];
  float own[2] = {3, 4}, *from = tile, *to = other, *far = memory;
  tile[0] = 1, other[0] = 2, *far = 5;
  exchange(from, to);
  EXPECT(first(from) == 2 && first(own) == 3 && first(memory) == 5 && first(table + 1) == 2.5f);
  *second(tile) = *second(own);
  View view = {tile};
  view.at(0) += view.at(1);
  EXPECT(tile[0] == 5 && yes);
  {
    __shared__ float tile;
    tile = 6;
    scratch()[1] = tile;
  }
  double *cells = Dynamic<double>();
  *cells = 0.5;
  EXPECT(scratch()[1] + *cells == 6.5 && count_up() == 8 && launches == 8 && tile[0] == 5);
}

__device__ int later(int x) { return x + 1; }
