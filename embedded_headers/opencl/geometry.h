// Part of of_type.h: the functions of points, which have up to four coordinates.
struct point {
  W at[4] = {};
  int m;

  point(const T *x, int m, const T *origin = nullptr) : m(m) {
    each([&](int i) { at[i] = origin ? W(x[i]) - W(origin[i]) : W(x[i]); });
  }
  __attribute__((always_inline)) void each(auto work) const {
#pragma unroll
    for (int i = 0; i < 4; i++)
      if (i < m) work(i);
  }
  W dot(const point &other) const {
    W sum = at[0] * other.at[0];
    each([&](int i) { sum = i ? fma(at[i], other.at[i], sum) : sum; });
    return sum;
  }
  // Scales the point so that its squares neither overflow nor underflow, and returns the factor
  // that undoes the scaling.
  W rescale() {
    constexpr W large = W(sizeof(W) == 4 ? 0x1p90 : 0x1p600);
    W squares = dot(*this);
    W factor = squares > large ? 1 / large : squares < 1 / large ? large : 1;
    each([&](int i) { at[i] *= factor; });
    return squares > large ? large : squares < 1 / large ? 1 / large : 1;
  }
  W length() {
    W factor = rescale();
    return sqrt(dot(*this)) * factor;
  }
  void write_direction(T *out) const {
    W squares = dot(*this);
    each([&](int i) { out[i] = T(squares == 0 ? at[i] : at[i] * rsqrt(squares)); });
  }
};

WHOLE(T, dot, const T *x, const T *y) { *out = T(point(x, m).dot(point(y, m))); }
WHOLE(T, length, const T *x) { *out = T(point(x, m).length()); }
WHOLE(T, distance, const T *x, const T *y) { *out = T(point(x, m, y).length()); }
WHOLE(T, fast_length, const T *x) { *out = T(sqrt(point(x, m).dot(point(x, m)))); }
WHOLE(T, fast_distance, const T *x, const T *y) {
  point gap(x, m, y);
  *out = T(sqrt(gap.dot(gap)));
}
WHOLE(T, fast_normalize, const T *x) { point(x, m).write_direction(out); }
WHOLE(T, normalize, const T *x) {
  point p(x, m);
  p.rescale();
  if (isinf(p.dot(p))) p.each([&](int i) { p.at[i] = copysign(W(isinf(p.at[i])), p.at[i]); });
  p.write_direction(out);
}
WHOLE(T, cross, const T *x, const T *y) {
  for (int i = 0; i < 3; i++)
    out[i] = T(W(x[(i + 1) % 3]) * W(y[(i + 2) % 3]) - W(x[(i + 2) % 3]) * W(y[(i + 1) % 3]));
  if (m == 4) out[3] = 0;
}
