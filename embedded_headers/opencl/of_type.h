// The functions of the element type TYPE. library.cu includes this file once for each type.
#define OF_TYPE JOIN(of_, LETTER)
namespace OF_TYPE {
using T = TYPE;

#define CONVERT(letter, To)                                                                        \
  EACH(To, convert_##letter, T x, int mode) { return converted<To>(x, mode); }
CONVERT(c, signed char)
CONVERT(h, unsigned char)
CONVERT(s, short)
CONVERT(t, unsigned short)
CONVERT(i, int)
CONVERT(j, unsigned)
CONVERT(l, long long)
CONVERT(m, unsigned long long)
CONVERT(f, float)
CONVERT(d, double)
CONVERT(x, _Float16)

EACH(T, bitselect, T a, T b, T mask) {
  return from_bits<T>((bits_of(a) & ~bits_of(mask)) | (bits_of(b) & bits_of(mask)));
}
EACH(T, select, T a, T b, Bits<T> choice, int mode) {
  return (mode & CJ_CL_VECTOR ? choice >> (width<T> - 1) : choice) ? b : a;
}
WHOLE(T, shuffle, const T *x, const Bits<T> *mask) {
  FOR_ELEMENTS(n) out[i] = x[mask[i] & (m - 1)];
}
WHOLE(T, shuffle2, const T *x, const T *y, const Bits<T> *mask) {
  FOR_ELEMENTS(n) {
    T first = x[mask[i] & (m - 1)], second = y[mask[i] & (m - 1)];
    out[i] = mask[i] & m ? second : first;
  }
}

WHOLE(T, vload, size_t offset, const T *from) { FOR_ELEMENTS(n) out[i] = from[offset * n + i]; }
WHOLE(void, vstore, const T *x, size_t offset, T *to) { FOR_ELEMENTS(m) to[offset * m + i] = x[i]; }

// The work-items divide the copy among themselves, and wait_group_events is a barrier.
INLINE void copy(T *to, const T *from, size_t count, int m, size_t to_step, size_t from_step) {
  m += m == 3;
  for (size_t at = local_index(); at < count; at += local_count())
    FOR_ELEMENTS(m) to[at * to_step * m + i] = from[at * from_step * m + i];
}
WHOLE(void *, async_work_group_copy, T *to, const T *from, size_t count, void *event) {
  copy(to, from, count, m, 1, 1);
  *out = event;
}
WHOLE(void *, async_work_group_strided_copy, T *to, const T *from, size_t count, size_t stride,
      void *event) {
  bool gathers = __isShared(to);
  copy(to, from, count, m, gathers ? 1 : stride, gathers ? stride : 1);
  *out = event;
}

#ifdef REAL
#include "reals.h"

#include "geometry.h"
#else
#include "integers.h"
#endif
#ifdef WITH_ATOMICS
#include "atomics.h"
#endif
#include "sub_groups.h"
} // namespace OF_TYPE
#undef TYPE
#undef LETTER
