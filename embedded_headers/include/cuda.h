// The prelude already declares everything from this header that a kernel can use.
#define CUDA_VERSION 13000
