// Properties of the element types, and conversions between them.
#pragma once

template <bool first, class A, class B> INLINE auto choose() {
  if constexpr (first) return A();
  else return B();
}
template <bool first, class A, class B> using Choice = decltype(choose<first, A, B>());

template <class T>
using Bits = Choice<sizeof(T) <= 2, Choice<sizeof(T) == 1, unsigned char, unsigned short>,
                    Choice<sizeof(T) == 4, unsigned, unsigned long long>>;
template <class T> INLINE Bits<T> bits_of(T x) { return __builtin_bit_cast(Bits<T>, x); }
template <class T> INLINE T from_bits(unsigned long long bits) {
  return __builtin_bit_cast(T, Bits<T>(bits));
}

template <class T> constexpr bool is_real = T(0.5) != T(0);
template <class T> constexpr bool is_signed = T(-1) < T(0);
template <class T> constexpr int width = 8 * sizeof(T);
template <class T> constexpr T most = T(~0ULL >> (64 - width<T> + is_signed<T>));
template <class T> constexpr T least = is_signed<T> ? T(-most<T> - 1) : T(0);
// The type to compute in: a half becomes a float.
template <class T> using Wide = decltype(T() + 0.0F);

template <class T> INLINE T held(T x, T low, T high) { return x < low ? low : x > high ? high : x; }

template <class To, class From> INLINE To saturated(From x) {
  if (x < 0) return (long long)x < (long long)least<To> ? least<To> : To(x);
  return (unsigned long long)x > (unsigned long long)most<To> ? most<To> : To(x);
}

template <class To, class From> INLINE To real_to_integer(From given, int mode) {
  Wide<From> x = given;
  int rounding = mode & CJ_CL_ROUNDING;
  x = rounding == CJ_CL_NEAREST ? rint(x)
      : rounding == CJ_CL_UP    ? ceil(x)
      : rounding == CJ_CL_DOWN  ? floor(x)
                                : x;
  if (!(mode & CJ_CL_SATURATE)) return To(decltype(+To())(x));
  return x >= Wide<From>(most<To>)    ? most<To>
         : x <= Wide<From>(least<To>) ? least<To>
         : isnan(x)                   ? To(0)
                                      : To(x);
}

// Rounds to nearest, and then corrects by one step if that went the wrong way.
template <class To, class From> INLINE To to_real(From x, int mode) {
  int rounding = mode & CJ_CL_ROUNDING;
  To near = To(x);
  if (rounding <= CJ_CL_NEAREST) return near;
  bool above = double(near) > double(x);
  bool below = double(near) < double(x);
  if constexpr (!is_real<From> && sizeof(From) == 8)
    if (!above && !below) {
      above = double(near) >= double(most<From>) || From(near) > x;
      below = !above && From(near) < x;
    }
  bool negative = x < 0;
  bool away = rounding == (negative ? CJ_CL_DOWN : CJ_CL_UP);
  return from_bits<To>(bits_of(near) + (away && (negative ? above : below)) -
                       (!away && (negative ? below : above)));
}

template <class To, class From> INLINE To converted(From x, int mode) {
  if constexpr (is_real<To>) return to_real<To>(x, mode);
  else if constexpr (is_real<From>) return real_to_integer<To>(x, mode);
  else return mode & CJ_CL_SATURATE ? saturated<To>(x) : To(x);
}
