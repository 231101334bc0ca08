#include <cooperative_groups.h>
#include "case.h"
namespace cg = cooperative_groups;
#define S __shared__ int s[64]
__device__ int table[8] = {1, 2, 3}, finished, lock, guarded, ready;
__constant__ int weights[4] = {1, 2, 3, 4};
#ifdef __NVCC__ // its assembler refuses what it writes for an address before an array
#define FIRST 0
#else
#define FIRST 1
#endif
__device__ int odd[4] = {1, 3, 5, 7}, even[4] = {2, 4, 6, 8}, *from_one[2] = {odd - FIRST, even - FIRST};
struct Padded { char tag; int value; };
struct Span { int *begin, *end; __device__ int &operator[](int i) const { return begin[i]; } };
struct Big { int words[20]; };
struct Shape { __device__ virtual int area() const { return 1; } __device__ virtual ~Shape() {} };
struct Square : Shape { int side; __device__ Square(int side) : side(side) {} __device__ int area() const override { return side * side; } };
__device__ int twice(int x) { return 2 * x; }
__device__ int thrice(int x) { return 3 * x; }
__device__ int (*functions[2])(int) = {twice, thrice};
__device__ const char *names[2] = {"even", "odd"};
__device__ int fibonacci(int x) { return x < 2 ? x : fibonacci(x - 1) + fibonacci(x - 2); }
__device__ int sum(const int *from, const int *to) { return to - from == 1 ? to[-1] : sum(from, from + (to - from) / 2) + sum(from + (to - from) / 2, to); }
__device__ int deep(Big big, int depth) { return depth ? deep(big, depth - 1) * 2 + sum(big.words, big.words + 3) : big.words[19]; }
__device__ const int &smaller(const int &a, const int &b) { return b < a ? b : a; }

// Bounds and alignment
GOOD(guarded_copy) { if (I < n) out[I] = in[I]; }
GOOD(grid_stride_loop) { for (int k = I; k < n - 5; k += 128) out[k] = in[k]; }
GOOD(reversed) { out[I] = in[n - 1 - I]; }
GOOD(clamped_stencil) { out[I] = in[max(I - 1, 0)] + in[min(I + 1, n - 1)]; }
GOOD(conditional_halo) { out[I] = (I ? in[I - 1] : 0) + (I + 1 < n ? in[I + 1] : 0); }
GOOD(gather_and_scatter) { out[in[I] * 5 % n] = in[in[I] * 3 % n]; }
GOOD(pointer_from_the_end) { int *volatile end = in + n; out[I] = end[-1 - I]; }
GOOD(arrays_from_one) { int *volatile before = in - 1; out[I] = before[I + 1]; }
GOOD(variables_from_one) { out[I] = from_one[0][FIRST + T % 4] + from_one[1][FIRST + T % 4]; }
GOOD(pointer_loop) { int total = 0; for (int *p = in + T; p < in + n; p += 64) total += *p; out[I] = total; }
GOOD(pointer_as_integer) { out[I] = *(int *)(((size_t)in + 4 * I + 3) & ~(size_t)3); }
GOOD(aligned_vectors) { if (I < n / 4) ((int4 *)out)[I] = ((int4 *)in)[I]; }
GOOD(vectors_of_three) { if (I < n / 3) ((int3 *)out)[I] = ((int3 *)in)[I]; }
GOOD(unaligned_memcpy) { int v; memcpy(&v, (char *)in + I, 4); out[I] = v; }
GOOD(empty_memcpy) { memcpy(out + n, in + n, zero); }
GOOD(span_of_pointers) { Span span{in, in + n}; out[I] = span[I] + span.end[-1]; }
GOOD(variables_and_constants) { const int *volatile p = weights; out[I] = table[T % 8] + weights[T % 4] + p[3]; }
GOOD(strings_in_a_table) { out[I] = names[T % 2][T % 3]; }
GOOD(local_array) { int own[8]; for (int k = 0; k < 8; k++) own[k] = k * T; out[I] = own[in[I] % 8]; }
GOOD(choice_of_references) { int own = 70; out[I] = smaller(own, in[I]); }
GOOD(choice_of_spaces) { S; s[T] = T; int own[2] = {1, 2}; int *p = T % 3 == 0 ? s + T : T % 3 == 1 ? own + zero : in + I; out[I] = *p; }
GOOD(recursion) { out[I] = fibonacci(T % 8); }
GOOD(recursion_on_locals) { int a[4] = {1, 2, 3, T}, b[4] = {4, 5, 6, B}; out[I] = sum(a, a + 4) + sum(b, b + 4); }
GOOD(struct_by_value) { Big big = {{1, 2, T}}; out[I] = deep(big, T % 3); }
GOOD(function_pointers) { out[I] = functions[T % 2](T); }
GOOD(virtual_calls) { Shape plain; Square square(T); Shape *volatile shape = T % 2 ? &plain : &square; out[I] = shape->area(); }
GOOD(texture_fetch) { out[I] = tex1Dfetch<int>(tex, I + 5); }
GOOD(printing) { char own[3] = {'a', 'b', (char)zero}; if (!I) printf("%.0s%.0s%.0d", own, names[zero], zero); }
GOOD(math_with_pointers) { float sine, cosine; int exponent; sincosf(1e9f * T, &sine, &cosine); out[I] = (int)(sine + cosine + frexp(sin(1e20 * I), &exponent)) + exponent; }

// The heap
GOOD(malloc_and_free) { int *volatile p = (int *)malloc(16); p[3] = T; out[I] = p[3]; free(p); free(nullptr); }
GOOD(new_and_delete) { Shape *volatile shape = new Square(T); out[I] = shape->area(); delete shape; }
GOOD(heap_for_the_block) { __shared__ int *p; if (!T) p = new int[64]; __syncthreads(); p[T] = T; __syncthreads(); out[I] = p[63 - T]; __syncthreads(); if (!T) delete[] p; }

// Shared memory
GOOD(exchange) { S; s[T] = T; __syncthreads(); out[I] = s[63 - T]; }
GOOD(dynamic_exchange) { dynamic[T] = T; __syncthreads(); out[I] = dynamic[63 - T]; }
GOOD(dynamic_in_two_parts) { short *a = (short *)dynamic, *b = a + 64; a[T] = 1, b[T] = 2; __syncthreads(); out[I] = a[63 - T] + b[T ^ 1]; }
GOOD(bytes_of_one_word) { __shared__ int w[16]; ((char *)w)[T] = (char)T; __syncthreads(); out[I] = w[T / 4]; }
GOOD(tree_reduction) { S; s[T] = in[I]; __syncthreads(); for (int d = 32; d; d /= 2) { if (T < d) s[T] += s[T + d]; __syncthreads(); } out[I] = s[0]; }
GOOD(double_buffered_scan) { __shared__ int x[64], y[64]; int *a = x, *b = y; a[T] = T; __syncthreads(); for (int d = 1; d < n / 2; d *= 2) { b[T] = a[T] + (T >= d ? a[T - d] : 0); __syncthreads(); int *c = a; a = b, b = c; } out[I] = a[T]; }
GOOD(tiles) { S; int total = 0; for (int k = 0; k < n; k += 64) { s[T] = in[k + T]; __syncthreads(); total += s[63 - T]; __syncthreads(); } out[I] = total; }
GOOD(padded_transpose) { __shared__ int t[8][9]; t[T / 8][T % 8] = T; __syncthreads(); out[I] = t[T % 8][T / 8]; }
GOOD(broadcast) { __shared__ int v; if (!T) v = n; __syncthreads(); out[I] = v; }
GOOD(same_value_flag) { __shared__ int any; if (!T) any = 0; __syncthreads(); if (in[I] % 2) any = 1; __syncthreads(); out[I] = any; }
GOOD(same_value_vector) { __shared__ int4 v; v = make_int4(1, 2, 3, n); __syncthreads(); out[I] = v.w; }
GOOD(histogram) { S; s[T] = 0; __syncthreads(); atomicAdd(s + in[I] % 8, 1); __syncthreads(); out[I] = s[T]; }
GOOD(compare_and_swap_loop) { __shared__ int v; if (!T) v = 1; __syncthreads(); int old = v, seen; do seen = old, old = atomicCAS(&v, seen, seen * 3); while (old != seen); __syncthreads(); out[I] = v; }
GOOD(look_before_atomic_max) { if (in[I] > out[0]) atomicMax(out, in[I]); }
GOOD(exchange_in_a_warp) { S; s[T] = T; __syncwarp(); int v = s[T ^ 1]; __syncwarp(); s[T] = v; out[I] = s[T]; }
GOOD(exchange_in_half_warps) { S; s[T] = T; __syncwarp(LANE < 16 ? 0xffff : 0xffff0000); out[I] = s[T ^ 8]; }
GOOD(warp_reduction_in_memory) { S; s[T] = T; __syncwarp(); for (int d = 16; d; d /= 2) { if (LANE < d) s[T] += s[T + d]; __syncwarp(); } out[I] = s[T - LANE]; }
GOOD(lockstep_with_volatile) { __shared__ volatile int v[96]; v[T] = T; if (T < 32) v[64 + T] = 0; __syncthreads(); if (T < 32) { v[T] += v[T + 32]; v[T] += v[T + 16]; } __syncthreads(); out[I] = v[0]; }
GOOD(volatile_flag_and_data) { __shared__ volatile int flag, data; if (!T) flag = 0; __syncthreads(); if (T == 32) { data = 7; flag = 1; } if (!T) { while (!flag) {} out[I] = data; } }

// Global memory
GOOD(update_in_place) { in[I] += 1; }
GOOD(atomic_sum) { atomicAdd(out, in[I]); }
GOOD(same_value_in_global_memory) { if (in[I] % 2) out[0] = 1; }
GOOD(compaction) { if (in[I] % 2) fresh[atomicAdd(out, 1)] = I; }
GOOD(global_scratch_with_barrier) { fresh[I] = I; __syncthreads(); out[I] = fresh[I ^ 32]; }
GOOD(last_block_sums) { __shared__ bool last; fresh[I] = I; __threadfence(); __syncthreads(); if (!T) last = atomicInc((unsigned *)&finished, 1) == 1; __syncthreads(); if (last) out[T] = fresh[T] + fresh[T + 64]; }
GOOD(spin_lock) { if (T) return; while (atomicCAS(&lock, 0, 1)) {} __threadfence(); guarded++; __threadfence(); atomicExch(&lock, 0); }
GOOD(flag_between_warps) { if (B) return; if (T == 32) { fresh[0] = 7; __threadfence(); *(volatile int *)&ready = 1; } if (!T) { while (!*(volatile int *)&ready) {} __threadfence(); out[0] = fresh[0]; } }

// Initialisation
GOOD(written_before_read) { fresh[I] = I; out[I] = fresh[I]; }
GOOD(cleared_by_memset) { if (!T) memset(fresh + I, 0, 256); __syncthreads(); out[I] = fresh[I]; }
GOOD(set_by_exchange) { atomicExch(fresh + I, 1); out[I] = fresh[I]; }
GOOD(struct_with_padding) { __shared__ Padded p[64], q[64]; p[T].tag = 1, p[T].value = T; __syncthreads(); Padded own = p[63 - T]; own.value++; q[T] = own; __syncthreads(); out[I] = q[T ^ 1].tag + q[T ^ 1].value; }
GOOD(unused_member) { __shared__ int4 v[64]; v[T].x = T; __syncthreads(); int4 own = v[63 - T]; out[I] = own.x; }

// Barriers and masks
GOOD(whole_warps_return_early) { if (T >= 32) return; dynamic[T] = T; __syncthreads(); out[I] = dynamic[31 - T]; }
GOOD(return_after_the_last_barrier) { dynamic[T] = T; __syncthreads(); if (T % 2) return; out[I] = dynamic[T + 1]; }
GOOD(barrier_for_whole_blocks) { if (B) __syncthreads(); out[I] = 1; }
GOOD(barrier_in_some_turns) { for (int k = 0; k < n / 32; k++) { if (k % 2) __syncthreads(); out[I] += k; } }
GOOD(counting_barriers) { int left = T; while (__syncthreads_or(left > 0)) left -= 20; out[I] = __syncthreads_count(left < -9); }
GOOD(shuffle_reduction) { int v = T; for (int d = 16; d; d /= 2) v += __shfl_down_sync(ALL, v, d); if (!LANE) out[I] = v; }
GOOD(mask_from_a_ballot) { unsigned mask = __ballot_sync(ALL, LANE < 20); int v = T; if (LANE < 20) v = __shfl_sync(mask, v, 3); out[I] = v; }
GOOD(first_warp_shuffles) { int v = T; if (T < 32) v = __shfl_xor_sync(ALL, v, 1); __syncthreads(); out[I] = v; }
GOOD(shuffles_on_both_sides) { int v; if (T % 2) v = __shfl_sync(ALL, T, 0) + 1; else v = __shfl_sync(ALL, in[I], 1) * 2; out[I] = v; }
GOOD(active_mask_and_match) { if (T % 3) out[I] = __popc(__match_any_sync(__activemask(), T % 4)); }
GOOD(tiles_of_cooperative_groups) { S; auto tile = cg::tiled_partition<8>(cg::this_thread_block()); s[T] = T; tile.sync(); out[I] = s[T ^ 7] + tile.shfl(T, 1); }
