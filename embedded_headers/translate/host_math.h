// CUDA has these on the host too. They are templates, so that a C library's own functions win.
#pragma once

template <class A, class B> auto min(A a, B b) -> decltype(+a + b) {
  return b < a || a != a ? b : a;
}
template <class A, class B> auto max(A a, B b) -> decltype(+a + b) {
  return b > a || a != a ? b : a;
}
template <class = void> float rsqrtf(float x) { return (float)(1 / sqrt((double)x)); }
template <class T> auto rsqrt(T x) -> decltype(sqrt(x)) { return 1 / sqrt(x); }
template <class = void> float fdividef(float a, float b) { return a / b; }
template <class = void> double normcdf(double x) { return erfc(x * -M_SQRT1_2) / 2; }
template <class = void> float normcdff(float x) { return (float)normcdf(x); }
