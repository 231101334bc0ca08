#include "case.h"
#define S __shared__ int s[64]
__device__ void put(int *to, int value) { *to = value; }

BUG(read_after_write, "a race") { S; s[T] = T; out[I] = s[63 - T]; }
BUG(write_after_read, "a race") { S; s[T] = T; __syncthreads(); int v = s[63 - T]; s[T] = v; __syncthreads(); out[I] = s[T]; }
BUG(write_after_write, "it writes byte 0") { S; s[0] = T; __syncthreads(); out[I] = s[0]; }
BUG(broadcast_without_barrier, "a race") { __shared__ int v; if (T == 63) v = n; out[I] = v; }
BUG(neighbours_in_a_warp, "a race") { S; s[T] = T; out[I] = s[T ^ 1]; }
BUG(syncwarp_across_warps, "a race") { S; s[T] = T; __syncwarp(); out[I] = s[T ^ 32]; }
BUG(syncwarp_of_half_the_lanes, "a race") { S; s[T] = T; __syncwarp(LANE < 16 ? 0xffff : 0xffff0000); out[I] = s[T ^ 16]; }
BUG(reduction_without_barriers, "a race") { S; s[T] = T; __syncthreads(); for (int d = 32; d; d /= 2) if (T < d) s[T] += s[T + d]; out[I] = s[T]; }
BUG(tile_reused_too_early, "a race") { S; int sum = 0; for (int k = 0; k < n; k += 64) { s[T] = in[k + T]; __syncthreads(); sum += s[63 - T]; } out[I] = sum; }
BUG(scan_in_place, "a race") { S; s[T] = T; __syncthreads(); for (int d = 1; d < 64; d *= 2) { if (T >= d) s[T] += s[T - d]; __syncthreads(); } out[I] = s[T]; }
BUG(increment_without_atomic, "a race") { S; s[T] = 0; __syncthreads(); s[in[T] % 4]++; __syncthreads(); out[I] = s[T]; }
BUG(store_against_atomics, "it atomically writes") { __shared__ int hits; if (!T) hits = 0; atomicAdd(&hits, 1); __syncthreads(); out[I] = hits; }
BUG(read_against_atomics, "atomically wrote") { __shared__ int hits; if (!T) hits = 0; __syncthreads(); atomicAdd(&hits, 1); out[I] = hits; }
BUG(same_value_then_another, "it writes byte 0") { __shared__ int v; v = 1; if (T == 63) put(&v, 2); __syncthreads(); out[I] = v; }
BUG(byte_inside_a_word, "it writes byte 5") { S; s[T] = T; if (T == 40) ((char *)s)[5] = 9; __syncthreads(); out[I] = s[T]; }
BUG(vectors_that_differ, "a race") { __shared__ int4 v; v = make_int4(1, 2, 3, T / 32); __syncthreads(); out[I] = v.w; }
BUG(dynamic_arrays_overlap, "a race") { int *a = dynamic, *b = dynamic + 16; if (T < 32) a[T] = 1; else b[LANE] = 2; __syncthreads(); out[I] = a[LANE]; }
BUG(volatile_read_of_another_warp, "a race") { S; s[T] = T; volatile int *v = s; if (T < 32) out[I] = v[T + 32]; }
BUG(volatile_reduction_across_warps, "a race") { __shared__ volatile int v[64]; v[T] = T; if (T < 32) { v[T] += v[T + 32]; v[T] += v[T ^ 16]; } __syncthreads(); out[I] = v[0]; }
BUG(fence_is_no_barrier, "a race") { S; s[T] = T; __threadfence_block(); out[I] = s[63 - T]; }
