// Two-dimensional images, by the rules of the OpenCL specification. The hardware fetches and
// decodes texels. We do the addressing and filtering here, because a constant sampler then folds
// away and the filter weights keep their full precision.
#pragma once

using image = const cj_cl_image *;
using sampler = const void *;

EXPORT sampler __translate_sampler_initializer(unsigned bits) { return from_bits<sampler>(bits); }

EACH(int, get_image_width, image of) { return of->width; }
EACH(int, get_image_height, image of) { return of->height; }
EACH(int, get_image_channel_order, image of) { return of->order; }
EACH(int, get_image_channel_data_type, image of) { return of->type; }
WHOLE(int, get_image_dim, image of) { out[0] = of->width, out[1] = of->height; }

INLINE bool is_inside(image of, int x, int y) {
  return (unsigned(x) < unsigned(of->width)) & (unsigned(y) < unsigned(of->height));
}

// The textures clamp coordinates to their edges, so only the border mode needs code here.
template <class T, class Four> INLINE void fetch(T *out, image from, unsigned how, int x, int y) {
  auto texel = tex2D<Four>(is_real<T> ? from->reals : from->integers, float(x), float(y));
  bool border = (how & CJ_CL_EDGE) == CJ_CL_BORDER && !is_inside(from, x, y);
  out[0] = border ? 0 : texel.x;
  out[1] = border ? 0 : texel.y;
  out[2] = border ? 0 : texel.z;
  out[3] = from->channels < 4 ? 1 : border ? 0 : texel.w;
}

struct neighbours {
  int at[2];
  float weight; // the weight of at[1]
};

INLINE neighbours locate(float u, int size, unsigned how) {
  unsigned edge = how & CJ_CL_EDGE;
  if (edge == CJ_CL_REPEAT) u -= floor(u);
  if (edge == CJ_CL_MIRROR) u = fabs(u - 2 * rint(u / 2));
  if (how & CJ_CL_NORMALIZED) u *= float(size);
  if (how & CJ_CL_LINEAR) u -= 0.5F;
  int first = __float2int_rd(u);
  neighbours found = {{first, int(unsigned(first) + (first < size))}, u - floor(u)};
  if (edge == CJ_CL_REPEAT)
    for (int &at : found.at) at = at < 0 ? at + size : at >= size ? at - size : at;
  return found;
}

template <class T, class Four>
INLINE void sample(T *out, image from, unsigned how, const float *place) {
  neighbours x = locate(place[0], from->width, how);
  neighbours y = locate(place[1], from->height, how);
  if (!is_real<T> || !(how & CJ_CL_LINEAR)) return fetch<T, Four>(out, from, how, *x.at, *y.at);
  FOR_ELEMENTS(4) out[i] = 0;
#pragma unroll
  for (int corner = 0; corner < 4; corner++) {
    T texel[4];
    fetch<T, Four>(texel, from, how, x.at[corner % 2], y.at[corner / 2]);
    float weight = (corner % 2 ? x.weight : 1 - x.weight) * (corner / 2 ? y.weight : 1 - y.weight);
    FOR_ELEMENTS(4) out[i] = T(fma(weight, float(texel[i]), float(out[i])));
  }
}

// This is not inlined, because each of a program's writes would then hold the code for every
// format.
static __attribute__((noinline)) void store(image to, int x, int y, uint4 channels) {
  if (!is_inside(to, x, y)) return;
  if (to->channel_bytes == 2)
    channels = {channels.x | channels.y << 16, channels.z | channels.w << 16, 0, 0};
  if (to->channel_bytes == 1) channels.x |= channels.y << 8 | channels.z << 16 | channels.w << 24;
  auto write = [&]<class Texel>(Texel texel) {
    if (to->surface) surf2Dwrite(texel, to->surface, x * int(sizeof texel), y);
    else reinterpret_cast<Texel *>(to->memory + to->pitch * unsigned(y))[x] = texel;
  };
  int bytes = to->channels * to->channel_bytes;
  if (bytes == 16) write(channels);
  else if (bytes == 8) write(uint2{channels.x, channels.y});
  else if (bytes == 4) write(channels.x);
  else if (bytes == 2) write(static_cast<unsigned short>(channels.x));
  else write(static_cast<unsigned char>(channels.x));
}

INLINE unsigned encode(image to, unsigned x) { return min(x, ~0U >> (32 - 8 * to->channel_bytes)); }
INLINE unsigned encode(image to, int x) {
  int highest = int(encode(to, ~0U) / 2);
  return unsigned(held(x, -highest - 1, highest)) & encode(to, ~0U);
}
INLINE unsigned encode(image to, float x) {
  if (to->type == CJ_CL_F32) return bits_of(x);
  if (to->type == CJ_CL_F16) return bits_of(_Float16(x));
  bool has_sign = to->type <= CJ_CL_SNORM16 || (to->type >= CJ_CL_I8 && to->type <= CJ_CL_I32);
  int scaled = __float2int_rn(x * float(encode(to, ~0U) >> has_sign));
  return has_sign ? encode(to, scaled) : encode(to, unsigned(max(scaled, 0)));
}

#define ACCESS(suffix, T, Four)                                                                    \
  WHOLE(T, read_image##suffix##_i, image from, sampler how, const int *place) {                    \
    fetch<T, Four>(out, from, unsigned(bits_of(how)), place[0], place[1]);                         \
  }                                                                                                \
  WHOLE(T, read_image##suffix##_f, image from, sampler how, const float *place) {                  \
    sample<T, Four>(out, from, unsigned(bits_of(how)), place);                                     \
  }                                                                                                \
  WHOLE(void, write_image##suffix, image to, const int *place, const T *x) {                       \
    store(to, place[0], place[1],                                                                  \
          {encode(to, x[0]), encode(to, x[1]), encode(to, x[2]), encode(to, x[3])});               \
  }
ACCESS(f, float, float4)
ACCESS(i, int, int4)
ACCESS(ui, unsigned, uint4)
