#include "case.h"

BUG(barrier_for_one_warp, "a skipped barrier") { if (T < 32) __syncthreads(); out[I] = 1; }
BUG(barrier_for_some_lanes, "a skipped barrier") { dynamic[T] = T; if (T % 2) __syncthreads(); out[I] = dynamic[T]; }
BUG(barrier_in_an_uneven_loop, "a skipped barrier") { int sum = 0; for (int k = T; k < n - 40; k += 64) { sum += in[k]; __syncthreads(); } out[I] = sum; }
BUG(barrier_inside_a_guard_in_a_loop, "a skipped barrier") { for (int k = 0; k < n; k += 64) { if (T < 16) __syncthreads(); out[I] += k; } }
BUG(counting_barrier_for_some, "a skipped barrier") { int count = 0; if (T < 48) count = __syncthreads_count(1); out[I] = count; }
BUG(two_different_barriers, "different barriers") { if (T % 2) { out[I] = 1; __syncthreads(); fresh[I] = 1; } else { in[I] = 2; __syncthreads(); out[I] = in[I ^ 2]; } }
BUG(shuffle_mask_lacks_the_caller, "own lane, 16") { out[I] = __shfl_sync(0xffff + zero, T, 0); }
BUG(ballot_mask_lacks_the_caller, "own lane, 16") { if (LANE <= 16) out[I] = __ballot_sync(__ballot_sync(__activemask(), LANE < 16), 1); }
BUG(syncwarp_mask_lacks_the_caller, "own lane, 0") { __syncwarp(0xfffffffe + zero); out[I] = 1; }
BUG(shuffle_mask_names_absent_lanes, "which goes on to") { int v = T; if (LANE < 16) v = __shfl_xor_sync(ALL, v, 1); out[I] = v; }
BUG(vote_in_an_uneven_loop, "which goes on to") { int sum = 0; for (int k = T; k < n - 40; k += 64) sum += __popc(__ballot_sync(ALL, in[k] & 1)); out[I] = sum; }
BUG(shuffle_names_lanes_at_a_barrier, "waits at a barrier") { int v = T; if (LANE < 16) v = __shfl_xor_sync(ALL, v, 1); __syncthreads(); out[I] = v; }
