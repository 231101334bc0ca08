// The prelude declares all of this header that a kernel can use.
#define CUDA_VERSION 13000
