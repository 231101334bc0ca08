// What an OpenCL source has besides the types and functions that Clang declares.
#pragma clang system_header

#define __CUDAJIT__ 1
#define __OPENCL_VERSION__ 300
#define __IMAGE_SUPPORT__ 1
#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1

// Exchanges among the threads of a warp that `mask` names. Translated CUDA uses these.
uint __cudajit_permute(uint mask, uint value, uint lane);
uint __cudajit_ballot(uint mask, int vote);
void __cudajit_meet(uint mask);
