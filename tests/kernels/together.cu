// What threads do together. Each kernel runs as blocks of 64 threads.

__global__ void warp(const int *in, int *out) {
  int value = in[threadIdx.x], lane;

#ifdef __CUDAJIT_CPU__
  lane = threadIdx.x % warpSize;
#else
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
#endif
  int results[] = {
      lane,
      __shfl_sync(~0u, value, 5),
      __shfl_up_sync(~0u, value, 3),
      __shfl_down_sync(~0u, value, 2, 8),
      (int)__shfl_xor_sync(~0u, (double)value, 7),
      (int)__ballot_sync(~0u, value & 1),
      __all_sync(~0u, threadIdx.x != 40),
      __any_sync(~0u, threadIdx.x == 40),
      __syncthreads_count(value & 1),
      __syncthreads_and(threadIdx.x != 40),
      __syncthreads_or(threadIdx.x == 40),
  };
  __syncwarp();
  for (int i = 0; i < 11; i++) out[threadIdx.x * 11 + i] = results[i];
}

struct Tally {
  int sum, negated, least, most, by_swapping;
  unsigned all, any, parity, up, down, scoped_most, blocks_done;
  unsigned long long wide_sum;
  long long wide_least;
  float real_sum;
  int seen_by_last_block;
};

__global__ void atomics(const int *in, Tally *tally) {
  int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&tally->sum, value);
  atomicSub(&tally->negated, value);
  atomicMin(&tally->least, value);
  atomicMax(&tally->most, value);
  for (int old = 0, seen; (seen = atomicCAS(&tally->by_swapping, old, old + value)) != old;)
    old = seen;
  atomicAnd(&tally->all, value | 0x55);
  atomicOr(&tally->any, value & 0x55);
  atomicXor(&tally->parity, value);
  atomicInc(&tally->up, 99);
  atomicDec(&tally->down, 99);
#if __CUDA_ARCH__ >= 600
  atomicMax_system(&tally->scoped_most, value);
#else
  atomicMax(&tally->scoped_most, value);
#endif
  atomicAdd(&tally->wide_sum, (unsigned long long)value << 20);
  atomicMin(&tally->wide_least, value * (1LL << 30));
  atomicAdd(&tally->real_sum, value & 7);

  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0 && atomicAdd(&tally->blocks_done, 1) == gridDim.x - 1)
    atomicExch(&tally->seen_by_last_block, *(volatile int *)&tally->sum);
}

__global__ void reverse(int *values, int n) {
  extern __shared__ int staged[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) staged[i] = values[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) values[i] = staged[n - 1 - i];
}

__global__ void indices(uint3 *out) {
  uint3 thread = threadIdx, block = blockIdx;
  dim3 threads = blockDim, blocks = gridDim;
  uint3 at = {block.x * threads.x + thread.x, block.y * threads.y + thread.y,
              block.z * threads.z + thread.z};
  out[(at.z * blocks.y * threads.y + at.y) * blocks.x * threads.x + at.x] = at;
}
