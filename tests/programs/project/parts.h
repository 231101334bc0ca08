#ifndef PARTS_H
#define PARTS_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
int *new_number(int value); // in C
#ifdef __cplusplus
}

int read_number(const int *number); // in C++, for the host's compiler
void append_in_part(int *number);
#endif

#ifdef __CUDACC__
extern __device__ int base;
__device__ int shifted(int number);
#endif

#endif
