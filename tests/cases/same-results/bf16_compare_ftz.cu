// --use_fast_math does not flush a bfloat16 in comparisons, arithmetic or conversions.
#include <cuda_bf16.h>
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __nv_bfloat16 tiny = __ushort_as_bfloat16(t + zero), none = __ushort_as_bfloat16(zero),
                one = __float2bfloat16(1 + zero);
  __nv_bfloat162 pair(tiny, tiny);
  bool same = __bfloat16_as_ushort(tiny + tiny) == 2 * t && __bfloat16_as_ushort(tiny * one) == t &&
              __bfloat16_as_ushort(__hfma(tiny, one, tiny)) == 2 * t &&
              __bfloat16_as_ushort(__hmax(tiny, none)) == t &&
              __bfloat16_as_ushort(__hmin_nan(tiny, one)) == t &&
              __bfloat16_as_ushort((pair - pair + pair).y) == t &&
              __bfloat16_as_ushort(tiny / one) == t && __bfloat16_as_ushort(hsin(tiny)) == t &&
              __float_as_uint(__bfloat162float(tiny)) == t << 16 &&
              __bfloat16_as_ushort(__double2bfloat16((t + zero) * 0x1p-133)) == t;
  ((__nv_bfloat16 *)out)[512 + t] = tiny;
  atomicAdd((__nv_bfloat16 *)out + 512 + t, tiny);
  out[t] = same + 2 * (tiny > none) + 4 * __bfloat162int_ru(tiny) + 8 * (hsqrt(tiny) > tiny) +
           16 * ((unsigned short *)out)[512 + t];
}
