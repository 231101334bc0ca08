// Libraries choose their code by the compiler's macros, and have been tested as NVRTC's guests.
// Clang's own names would send them down paths that expect a host's standard library.
#pragma once

#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __clang_version__
#undef __llvm__
#undef __CUDA__
#undef __NVPTX__
#undef __PTX__

#define __CUDAJIT__ 1
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 13000
