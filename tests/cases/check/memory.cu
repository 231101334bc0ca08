#include "case.h"
__device__ int table[8];
__constant__ int weights[4] = {1, 2, 3, 4};
struct Pair { int a, b; };
struct Shape { __device__ virtual int area() { return 1; } };
__device__ int twice(int x) { return 2 * x; }
__device__ int thrice(int x) { return 3 * x; }
__device__ int (*functions[3])(int) = {twice, thrice, nullptr};
__device__ int fill(int *to, int count) { return count ? fill(to + 1, count - 1) * 3 + (*to = count) : 0; }
__device__ int endless(int x) { return x == 1 ? 1 : endless(x - 2) * endless(x - 4) + 1; }
__device__ int *dangling(int x) { int own[4] = {x, x, x, x}; int *volatile p = own; return x < 0 ? dangling(x + 1) + *dangling(x + 2) : p; }

BUG(write_past_the_end, "at byte 512 of 512 bytes of global") { out[I + 1] = 1; }
BUG(read_before_the_start, "at byte -4 of 512") { out[I] = in[I - 1]; }
BUG(guard_off_by_one, "a write of 4 bytes") { if (I + 1 <= n) out[I + 1] = I; }
BUG(wrong_pitch, "of 512 bytes of global") { out[I] = in[T / 8 * 20 + T % 8]; }
BUG(index_from_data, "a write of 4 bytes") { out[in[I] * 2] = 1; }
BUG(pointer_loop_too_long, "at byte 512") { for (int *p = out + I; p <= out + n; p += n) *p = 1; }
BUG(vector_past_the_end, "a read of 16 bytes") { if (I <= n / 4) { int4 v = ((int4 *)in)[I]; out[I] = v.x + v.y + v.z + v.w; } }
BUG(struct_past_the_end, "a write of 8 bytes") { ((Pair *)out)[I] = Pair{T, B}; }
BUG(atomic_past_the_end, "at byte 512") { atomicAdd(out + I + 1, 1); }
BUG(memset_too_long, "a write of 640 bytes") { if (!I) memset(out, 1, 5 * n); }
BUG(ldg_past_the_end, "a read of 4 bytes") { out[I] = __ldg(in + I + 1); }
BUG(variable_overrun, "of 32 bytes of global") { table[T + zero] = 1; }
BUG(constant_overrun, "of 16 bytes of constant") { out[I] = weights[T]; }
BUG(write_to_constant, "changes constant memory") { int *volatile p = weights; if (!I) *p = 1; }
BUG(shared_overrun, "of 256 bytes of shared") { __shared__ int s[64]; s[T + 1] = T; __syncthreads(); out[I] = s[T]; }
BUG(shared_into_its_neighbour, "of 128 bytes of shared") { __shared__ int a[32], b[64]; a[T] = 1; __syncthreads(); b[T] = 2; __syncthreads(); out[I] = a[LANE] + b[63 - T]; }
BUG(dynamic_shared_too_small, "dynamic shared memory") { dynamic[2 * T] = T; __syncthreads(); out[I] = dynamic[T]; }
BUG(local_overrun, "of 16 bytes of local") { int own[4] = {T, n, 1, 2}; out[I] = own[T / 8]; }
BUG(local_overrun_in_a_callee, "of 16 bytes of local") { int own[4]; out[I] = fill(own, n / 25) + own[T % 4]; }
BUG(local_after_return, "is not the device's memory") { out[I] = *dangling(in[T]); }
BUG(misaligned_int, "no multiple of 4") { if (!I) *(int *)((char *)out + n / 64) = 1; }
BUG(misaligned_vector_store, "no multiple of 16") { if (!I) *(float4 *)(out + n / 128) = make_float4(1, 2, 3, 4); }
BUG(misaligned_vector_load, "no multiple of 8") { int2 v = *(int2 *)(in + T); out[I] = v.x + v.y; }
BUG(misaligned_shared, "no multiple of 8") { if (!T) *(double *)(dynamic + n / 128) = 1; __syncthreads(); out[I] = dynamic[1]; }
BUG(null_pointer, "0x0 is not the device's memory") { *(int *)(size_t)zero = 1; }
BUG(wild_pointer, "is not the device's memory") { out[I] = *((int **)in)[T]; }
BUG(null_function_pointer, "calls 0x0 at") { out[I] = functions[T % 3](T); }
BUG(wild_function_pointer, "which is no function") { out[I] = ((int (*)(int))(size_t)(n << 20))(T); }
BUG(virtual_call_on_garbage, "is not the device's memory") { out[I] = ((Shape *)in)->area(); }
BUG(wild_texture, "which is no texture") { out[I] = tex1Dfetch<int>(tex + 100000, T); }
BUG(number_as_string, "is no string") { if (!I) printf("%s\n", (char *)(size_t)n); }
BUG(freed_by_the_host, "that were freed") { out[I] = gone[I]; }
BUG(use_after_free, "that were freed at") { int *volatile p = (int *)malloc(16); *p = 1; free(p); out[I] = *p; }
BUG(heap_overrun, "at byte 16 of 16 bytes") { if (!I) { int *volatile p = new int[4]; p[n / 32] = 1; delete[] p; } }
BUG(double_free, "already freed at") { if (!I) { void *volatile p = malloc(16); free(p); free(p); } }
BUG(free_inside_a_block, "no allocation") { if (!I) { char *volatile p = (char *)malloc(64); free(p + 16); } }
BUG(free_of_the_hosts_memory, "no allocation that a kernel made") { if (!I) free(in); }
BUG(unused_read, "a read of 4 bytes") { int unused = in[I + n]; (void)unused; }
BUG(overwritten_store, "of 16 bytes of local") { int own[4] = {}; own[T] = 1; out[I] = 1; }
BUG(endless_recursion, "overflows its stack") { if (!I) out[0] = endless(n); }
