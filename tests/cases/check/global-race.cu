#include "case.h"
__device__ int total, done;

BUG(sum_without_atomic, "of global memory") { out[0] += in[I]; }
BUG(block_index_forgotten, "of block (") { out[T] = I; }
BUG(stencil_in_place, "a race") { if (I && I < n - 1) in[I] = in[I - 1] + in[I + 1]; }
BUG(barrier_between_blocks, "of block (") { out[I] = I; __syncthreads(); fresh[I] = out[n - 1 - I]; }
BUG(variable_cleared_in_the_kernel, "a race") { if (!I) total = 0; __syncthreads(); atomicAdd(&total, 1); }
BUG(global_scratch_without_barrier, "no barrier between") { out[I] = I; fresh[I] = out[I ^ 32]; }
BUG(last_block_without_fence, "no fence") { if (T) return; out[B] = 1; if (atomicAdd(&done, 1) == 1) fresh[0] = out[0] + out[1]; }
BUG(last_block_with_a_blocks_fence, "no fence") { if (T) return; out[B] = 1; __threadfence_block(); if (atomicAdd(out + 9, 1) == 1) fresh[0] = out[0] + out[1]; }
