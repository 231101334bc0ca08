#include "case.h"
#define S __shared__ int s[64]

BUG(read_of_fresh_memory, "nothing wrote byte") { out[I] = fresh[I]; }
BUG(sum_into_fresh_memory, "a read of 4 bytes") { fresh[I] += in[I]; }
BUG(atomic_on_fresh_memory, "an atomic update") { atomicAdd(fresh, 1); }
BUG(every_other_written, "of 512 bytes of global") { if (T % 2 == 0) fresh[I] = 1; __syncthreads(); out[I] = fresh[I ^ 1]; }
BUG(one_byte_of_a_word, "uninitialised") { *(char *)(fresh + I) = 1; __syncthreads(); out[I] = fresh[I ^ 1]; }
BUG(part_of_a_vector, "uninitialised") { if (T >= 16) return; int4 *p = (int4 *)fresh + B * 16 + T; p->x = p->y = p->z = 1; __syncwarp(0xffff); int4 v = *p; out[I] = v.x + v.w; }
BUG(copy_of_fresh_vectors, "a read of 16 bytes") { if (I < 32) ((int4 *)out)[I] = ((int4 *)fresh)[I]; }
BUG(fresh_heap, "of 16 bytes of global") { int *volatile p = (int *)malloc(16); out[I] = p[1]; free(p); }
BUG(shared_never_written, "of shared memory") { S; out[I] = ((volatile int *)s)[T]; }
BUG(histogram_not_cleared, "an atomic update") { S; atomicAdd(s + in[T] % 8, 1); __syncthreads(); out[I] = s[T % 8]; }
BUG(tile_partly_loaded, "of shared memory") { S; if (I < n - 8) s[T] = in[I]; __syncthreads(); out[I] = s[63 - T]; }
BUG(shared_of_an_earlier_block, "block (1, 0, 0)") { if (!B) dynamic[T] = 1; __syncthreads(); out[I] = dynamic[T]; }
