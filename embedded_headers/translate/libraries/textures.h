// Textures and surfaces for a translated program, sampled from plain memory. The translator takes
// this file as part of the user's kernels.
#include "texture_layout.h"

template <class T> __device__ T *cuda_at(unsigned long long address) {
  return (T *)(cuda_null_pointer + address);
}

template <class T, class = void> struct cuda_texel {
  typedef T channel;
};
template <class T> struct cuda_texel<T, decltype((void)sizeof(T::x))> {
  typedef decltype(T::x) channel;
};

template <class Channel, class Stored>
__device__ Channel cuda_integer_channel(const cuda_texture *from, unsigned long long row,
                                        long long at, float most) {
  Stored value = cuda_at<const Stored>(row)[at];
  return from->normalized_values ? (Channel)fmaxf(value / most, -1.0f) : (Channel)value;
}

template <class Channel>
__device__ Channel cuda_channel(const cuda_texture *from, int x, int y, int z, int channel) {
  if (channel >= from->channels) return 0;
  if ((x | y | z) < 0) return (Channel)from->border[channel];
  unsigned long long row = from->texels + ((unsigned long long)z * from->size[1] + y) * from->pitch;
  long long at = (long long)x * from->channels + channel;
  switch (from->format) {
  case 0:
    return (Channel)cuda_at<const float>(row)[at];
  case 1:
    return (Channel)__cudajit_widen_half(cuda_at<const unsigned short>(row)[at]);
  case 2:
    return cuda_integer_channel<Channel, unsigned char>(from, row, at, 255);
  case 3:
    return cuda_integer_channel<Channel, unsigned short>(from, row, at, 65535);
  case 5:
    return cuda_integer_channel<Channel, signed char>(from, row, at, 127);
  case 6:
    return cuda_integer_channel<Channel, short>(from, row, at, 32767);
  default:
    return cuda_at<const Channel>(row)[at];
  }
}

// Returns the index of a texel, or -1 for the border.
inline __device__ int cuda_texel_index(const cuda_texture *from, int axis, long long index) {
  long long size = from->size[axis];
  if (index >= 0 && index < size) return (int)index;
  long long folded = (index % (2 * size) + 2 * size) % (2 * size);
  switch (from->edge[axis]) {
  case 0:
    return index < 0 ? 0 : (int)size - 1;
  case 1:
    return -1;
  case 2:
    return (int)(folded % size);
  default:
    return (int)(folded < size ? folded : 2 * size - 1 - folded);
  }
}

template <class T, int axes>
__device__ T cuda_sample(cudaTextureObject_t texture, float x, float y, float z, int layer) {
  typedef typename cuda_texel<T>::channel Channel;
  const cuda_texture *from = cuda_at<const cuda_texture>(texture);
  const float place[3] = {x, y, z};
  int near[3] = {0, 0, (int)min((unsigned)layer, (unsigned)from->size[2] - 1)}, far[3] = {0, 0, 0};
  float weights[3] = {0, 0, 0};
  for (int axis = 0; axis < axes; axis++) {
    // A GPU keeps 8 bits of the fraction.
    float scaled = 256 * place[axis] * (from->normalized_coordinates ? from->size[axis] : 1);
    long long steps =
        scaled == scaled ? (long long)floorf(fminf(fmaxf(2 * scaled, -1e15f), 1e15f)) : 0;
    steps = (steps - (from->interpolate ? 255 : 0)) >> 1;
    weights[axis] = (steps & 255) / 256.0f;
    near[axis] = cuda_texel_index(from, axis, steps >> 8);
    far[axis] = cuda_texel_index(from, axis, (steps >> 8) + 1);
  }
  T texel;
  for (int channel = 0; channel < (int)(sizeof(T) / sizeof(Channel)); channel++) {
    float sum = 0;
    for (int corner = 0; from->interpolate && corner < 1 << axes; corner++) {
      float weight = 1;
      for (int axis = 0; axis < axes; axis++)
        weight *= corner >> axis & 1 ? weights[axis] : 1 - weights[axis];
      if (weight > 0)
        sum += weight * cuda_channel<float>(from, corner & 1 ? far[0] : near[0],
                                            corner & 2 ? far[1] : near[1],
                                            corner & 4 ? far[2] : near[2], channel);
    }
    ((Channel *)&texel)[channel] =
        from->interpolate ? (Channel)sum
                          : cuda_channel<Channel>(from, near[0], near[1], near[2], channel);
  }
  return texel;
}

template <class T> __device__ T tex1Dfetch(cudaTextureObject_t texture, int x) {
  typedef typename cuda_texel<T>::channel Channel;
  const cuda_texture *from = cuda_at<const cuda_texture>(texture);
  T texel;
  for (int channel = 0; channel < (int)(sizeof(T) / sizeof(Channel)); channel++)
    ((Channel *)&texel)[channel] =
        cuda_channel<Channel>(from, x < from->size[0] ? x : -1, 0, 0, channel);
  return texel;
}
template <class T> __device__ T tex1D(cudaTextureObject_t texture, float x) {
  return cuda_sample<T, 1>(texture, x, 0, 0, 0);
}
template <class T> __device__ T tex2D(cudaTextureObject_t texture, float x, float y) {
  return cuda_sample<T, 2>(texture, x, y, 0, 0);
}
template <class T> __device__ T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  return cuda_sample<T, 3>(texture, x, y, z, 0);
}
template <class T> __device__ T tex1DLayered(cudaTextureObject_t texture, float x, int layer) {
  return cuda_sample<T, 1>(texture, x, 0, 0, layer);
}
template <class T>
__device__ T tex2DLayered(cudaTextureObject_t texture, float x, float y, int layer) {
  return cuda_sample<T, 2>(texture, x, y, 0, layer);
}

// Returns null for a place outside the surface that is not to be clamped.
template <class T>
__device__ T *cuda_surface_texel(cudaSurfaceObject_t surface, int x_bytes, int y, int z,
                                 cudaSurfaceBoundaryMode mode) {
  const cuda_texture *in = cuda_at<const cuda_texture>(surface);
  int x = max(0, min(x_bytes, (int)(in->pitch - sizeof(T))));
  int row = max(0, min(y, in->size[1] - 1)), slice = max(0, min(z, in->size[2] - 1));
  bool is_inside = x == x_bytes && row == y && slice == z;
  assert(is_inside || mode != cudaBoundaryModeTrap);
  if (!is_inside && mode != cudaBoundaryModeClamp) return nullptr;
  return cuda_at<T>(in->texels + ((unsigned long long)slice * in->size[1] + row) * in->pitch + x);
}
template <class T>
__device__ T surf3Dread(cudaSurfaceObject_t surface, int x, int y, int z,
                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  const T *texel = cuda_surface_texel<T>(surface, x, y, z, mode);
  return texel ? *texel : T();
}
template <class T>
__device__ void surf3Dwrite(T value, cudaSurfaceObject_t surface, int x, int y, int z,
                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  T *texel = cuda_surface_texel<T>(surface, x, y, z, mode);
  if (texel) *texel = value;
}
template <class T>
__device__ T surf2Dread(cudaSurfaceObject_t surface, int x, int y,
                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  return surf3Dread<T>(surface, x, y, 0, mode);
}
template <class T>
__device__ void surf2Dread(T *value, cudaSurfaceObject_t surface, int x, int y,
                           cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  *value = surf3Dread<T>(surface, x, y, 0, mode);
}
template <class T>
__device__ void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y,
                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  surf3Dwrite(value, surface, x, y, 0, mode);
}
