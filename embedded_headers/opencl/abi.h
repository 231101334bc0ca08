// Definitions that OpenCL's built-in library shares with the bridge and with the launch code. Saved
// programs depend on the layout of an image and the bits of a sampler.
#ifndef CJ_OPENCL_ABI_H
#define CJ_OPENCL_ABI_H

// A call's mode: what the function's name and types imply beyond its arguments. It is never 0.
enum {
  CJ_CL_NEAREST = 1,
  CJ_CL_TO_ZERO = 2,
  CJ_CL_UP = 3,
  CJ_CL_DOWN = 4,
  CJ_CL_ROUNDING = 7, // a mask
  CJ_CL_SATURATE = 8,
  CJ_CL_VECTOR = 16,
  CJ_CL_SCALAR = 32
};

// A sampler is a combination of OpenCL C's CLK_ constants, which have these values.
enum {
  CJ_CL_NORMALIZED = 1,
  CJ_CL_EDGE = 14, // a mask
  CJ_CL_CLAMP_TO_EDGE = 2,
  CJ_CL_BORDER = 4,
  CJ_CL_REPEAT = 6,
  CJ_CL_MIRROR = 8,
  CJ_CL_NEAREST_TEXEL = 16,
  CJ_CL_LINEAR = 32
};

// OpenCL's channel types.
enum {
  CJ_CL_SNORM8 = 0x10d0,
  CJ_CL_SNORM16,
  CJ_CL_UNORM8,
  CJ_CL_UNORM16,
  CJ_CL_I8 = 0x10d7,
  CJ_CL_I16,
  CJ_CL_I32,
  CJ_CL_U8,
  CJ_CL_U16,
  CJ_CL_U32,
  CJ_CL_F16,
  CJ_CL_F32
};

// An image2d_t is the address of this struct in device memory.
typedef struct {
  unsigned long long reals, integers; // textures that read the nearest texel
  unsigned long long surface;         // 0 for a view, which is written through `memory`
  char *memory;
  unsigned long long pitch;
  int width, height;
  int order, type; // as OpenCL numbers them
  int channels, channel_bytes;
} cj_cl_image;

#endif
