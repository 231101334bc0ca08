// Inline PTX that involves memory, other threads or other asm statements, and the libraries that
// are built on it.
#include "ptx.h"

enum { THREADS = 64, WORDS = 4 * THREADS, RESULTS = 24 };
static uint32_t in[WORDS];

// Runs the kernel k(in, out) in one block, on random words. Each thread has RESULTS words of `out`.
static const uint32_t (*run(const char *head, const char *body)) [RESULTS] {
  cudajit_kernel *kernel =
      kernel_of(load_recent(format(
                    "%s\n__global__ void k(unsigned *in, unsigned *all) {"
                    "  const unsigned t = threadIdx.x, x = in[t]; unsigned *out = all + %d * t;"
                    "  %s }",
                    head, RESULTS, body)),
                "k");
  for (int i = 0; i < WORDS; i++) in[i] = (uint32_t)random_bits();
  const size_t size = sizeof(uint32_t[THREADS][RESULTS]);
  void *out = poisoned(size);
  OK(cudajit_launch(kernel, LINE(1, THREADS),
                    ARGS(POINTER(to_device(in, sizeof in)), POINTER(out))));
  return from_device(out, size);
}

#define CHECK_RESULTS(got, ...)                                                                    \
  check_results(got, (uint32_t[]){__VA_ARGS__}, COUNT(((uint32_t[]){__VA_ARGS__})), t)
static void check_results(const uint32_t *got, const uint32_t *expected, size_t count, unsigned t) {
  for (size_t i = 0; i < count; i++)
    if (got[i] != expected[i])
      FAIL("result %zu of thread %u is %x, not %x", i, t, got[i], expected[i]);
}

// clang-format off
DEVICE_TEST(ptx_passes_carries_and_registers_between_statements) {
  const uint32_t (*got)[RESULTS] = run(SOURCE(
    __device__ unsigned first(unsigned a, unsigned b) {
      asm("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
      return a;
    }
    __device__ unsigned next(unsigned a, unsigned b) {
      asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
      return a;
    }
    __device__ __forceinline__ unsigned shifted(unsigned a, const int n) {
      asm("shl.b32 %0, %0, %1;" : "+r"(a) : "n"(n));
      return a;
    }), SOURCE(
    unsigned a = in[t + 64], b = in[t + 128], c = ~b;
    unsigned sums[] = {first(x, a), next(b, c), next(0, 0)};
    for (int i = 0; i < 3; i++) out[i] = sums[i];
    asm volatile("{ .reg .pred %odd;");
    asm volatile("setp.ne.u32 %odd, %0, 0;" :: "r"(x & 1));
    asm volatile("@%odd mov.b32 %0, %1;" : "+r"(a) : "n"(-7));
    asm volatile("}");
    asm("" : "+r"(a) :: "memory");
    out[3] = a;
    out[4] = shifted(x, 3);));
  for (unsigned t = 0; t < THREADS; t++) {
    uint32_t x = in[t], a = in[t + 64], carry = x + a < x;
    CHECK_RESULTS(got[t], x + a, carry - 1, carry, x % 2 ? -7U : a, x << 3);
  }
}

DEVICE_TEST(ptx_reads_registers_and_exchanges_within_warps) {
  const uint32_t (*got)[RESULTS] = run("", SOURCE(
    asm("mov.u32 %0, %laneid; mov.u32 %1, %lanemask_lt; mov.u32 %2, %lanemask_ge;"
        "mov.u32 %3, %lanemask_gt; mov.u32 %4, %tid.x; mov.u32 %5, %ntid.y;"
        : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]), "=r"(out[4]), "=r"(out[5]));
    unsigned long long before, after;
    asm volatile("mov.u64 %0, %clock64; mov.u64 %1, %globaltimer;" : "=l"(before), "=l"(after));
    out[6] = before && after;
    asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %2, 3, 0x1800, -1; selp.u32 %1, 1, 0, p; }"
                 : "=r"(out[7]), "=r"(out[8]) : "r"(x));
    asm volatile("shfl.sync.down.b32 %0, %3, 5, 31, -1; shfl.sync.bfly.b32 %1, %3, 9, 31, -1;"
                 "shfl.sync.idx.b32 %2, %3, %3, 31, -1;"
                 : "=r"(out[9]), "=r"(out[10]), "=r"(out[11]) : "r"(x));
    asm volatile("{ .reg .pred p, q; setp.lt.s32 p, %3, 0; vote.sync.ballot.b32 %0, !p, -1;"
                 "setp.eq.u32 q, %4, 40; vote.sync.any.pred q, q, -1; selp.u32 %1, 1, 0, q;"
                 "bar.red.popc.u32 %2, 0, p; }"
                 : "=r"(out[12]), "=r"(out[13]), "=r"(out[14]) : "r"(x), "r"(t));
    asm volatile("match.any.sync.b64 %0, %1, -1;" : "=r"(out[15]) : "l"((x & 3ULL) << 40));
    asm volatile("redux.sync.min.s32 %0, %3, -1; redux.sync.max.u32 %1, %3, -1;"
                 "redux.sync.xor.b32 %2, %3, -1;"
                 : "=r"(out[16]), "=r"(out[17]), "=r"(out[18]) : "r"(x));));
  for (unsigned t = 0; t < THREADS; t++) {
    const uint32_t lane = t % 32, *warp = in + t - lane, below = (1U << lane) - 1;
    uint32_t positive = 0, negatives = 0, alike = 0, least = INT32_MAX, most = 0, odd = 0;
    for (unsigned i = 0; i < 32; i++) {
      positive |= (~warp[i] >> 31) << i;
      negatives += (in[i] >> 31) + (in[i + 32] >> 31);
      alike |= (uint32_t)(warp[i] % 4 == in[t] % 4) << i;
      if ((int32_t)warp[i] < (int32_t)least) least = warp[i];
      if (warp[i] > most) most = warp[i];
      odd ^= warp[i];
    }
    CHECK_RESULTS(got[t], lane, below, ~below, ~below << 1, t, 1, 1, in[t % 8 < 3 ? t : t - 3],
                  t % 8 >= 3, in[lane < 27 ? t + 5 : t], in[t ^ 9], warp[in[t] % 32], positive,
                  t >= 32, negatives, alike, least, most, odd);
  }
}

DEVICE_TEST(ptx_loads_stores_and_copies) {
  const uint32_t (*got)[RESULTS] = run("", SOURCE(
    __shared__ uint4 tile[64], copies[64], parts[64];
    const unsigned own = __cvta_generic_to_shared(tile + t), last = __cvta_generic_to_shared(tile + 63);
    asm volatile("{ .reg .b32 w<4>; .reg .b64 policy; prefetch.global.L2 [%0];"
                 "createpolicy.fractional.L2::evict_last.b64 policy, 1.0;"
                 "ld.global.nc.L1::no_allocate.L2::cache_hint.v4.u32 {w0, w1, w2, w3}, [%0], policy;"
                 "st.shared.v4.b32 [%1], {w3, w2, w1, w0}; }" :: "l"(in + 4 * t), "r"(own) : "memory");
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%2], 16;"
                 "cp.async.ca.shared.global [%1], [%2], %3, %4; cp.async.commit_group;"
                 "cp.async.wait_group 0; membar.cta; bar.sync 1;"
                 :: "r"((unsigned)__cvta_generic_to_shared(copies + t)),
                    "l"(__cvta_generic_to_shared(parts + t)), "l"(in + 4 * t), "n"(8), "r"(t % 9)
                 : "memory");
    asm volatile("ld.volatile.shared.v2.u32 {%0, %1}, [%2 + %3];"
                 : "=r"(out[0]), "=r"(out[1]) : "r"(last - 16 * t + 8), "n"(-8) : "memory");
    asm volatile("{ .reg .u64 at; cvta.to.shared.u64 at, %2; ld.shared.s8 %0, [at+3];"
                 "cvta.shared.u64 at, at; ld.relaxed.cta.u16 %1, [at+6]; }"
                 : "=r"(out[2]), "=r"(out[3]) : "l"(tile + (t ^ 1)) : "memory");
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(out[9]) : "l"(tile + t) : "memory");
    out[4] = copies[63 - t].w, out[5] = parts[t].x, out[6] = parts[t].y;
    asm volatile("st.global.wt.u32 [%0+28], 0; st.release.gpu.u8 [%0+29], %1; fence.acq_rel.gpu;"
                 "{ .reg .pred p; setp.lt.s32 p, %1, 0; @p st.cs.u32 [%0+32], %1; }"
                 :: "l"(out), "r"(x) : "memory");));
  for (unsigned t = 0; t < THREADS; t++) {
    const uint32_t *mirrored = &in[(size_t)4 * (63 - t)], *next = &in[(size_t)4 * (t ^ 1)];
    uint32_t part[2] = {0};
    memcpy(part, &in[(size_t)4 * t], t % 9);
    CHECK_RESULTS(got[t], mirrored[3], mirrored[2], (uint32_t)((int32_t)next[3] >> 24),
                  next[2] >> 16, mirrored[3], part[0], part[1], (in[t] & 0xff) << 8,
                  in[t] >> 31 ? in[t] : ~0U, in[4 * t + 3]);
  }
}

DEVICE_TEST(ptx_updates_atomically) {
  const uint32_t (*got)[RESULTS] = run("", SOURCE(
    __shared__ unsigned cells[8];
    if (t < 8) cells[t] = 0;
    __syncthreads();
    asm volatile("{ .reg .b32 old; red.shared.add.u32 [%0], %2; atom.shared.min.s32 old, [%0+4], %2;"
                 "red.relaxed.cta.max.u32 [%1+8], %2; atom.inc.u32 old, [%1+12], 9;"
                 "red.shared.dec.u32 [%0+16], 9; red.add.f32 [%1+20], 0.5;"
                 "mov.b32 old, 0x40003c00; red.add.noftz.f16x2 [%1+24], old; red.xor.b32 [%1+28], %2; }"
                 :: "r"((unsigned)__cvta_generic_to_shared(cells)), "l"(cells), "r"(x) : "memory");
    __syncthreads();
    for (int i = 0; i < 8; i++) out[i] = cells[i];
    asm volatile("atom.acq_rel.gpu.global.cas.b32 %0, [%2], %3, 5; atom.exch.b32 %1, [%2], 6;"
                 : "=r"(out[8]), "=r"(out[9]) : "l"(in + t), "r"(x + t % 2) : "memory");));
  uint32_t sum = 0, least = 0, most = 0, odd = 0;
  for (unsigned t = 0; t < THREADS; t++) {
    sum += in[t], odd ^= in[t];
    if ((int32_t)in[t] < (int32_t)least) least = in[t];
    if (in[t] > most) most = in[t];
  }
  for (unsigned t = 0; t < THREADS; t++)
    CHECK_RESULTS(got[t], sum, least, most, 4, 6, 0x42000000, 0x58005400, odd, in[t],
                  t % 2 ? in[t] : 5);
}

DEVICE_TEST(ptx_runs_the_atomics_and_barriers_of_libcudacxx) {
  const uint32_t (*got)[RESULTS] = run("#include <cuda/atomic>\n#include <cuda/barrier>", SOURCE(
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ unsigned copy[64], total;
    if (!t) init(&barrier, 64), total = 0;
    __syncthreads();
    cuda::atomic_ref<unsigned, cuda::thread_scope_block> sum(total);
    sum += x;
    cuda::memcpy_async(copy + t, in + t, cuda::aligned_size_t<4>(4), barrier);
    for (int round = 0; round < 3; round++) {
      barrier.arrive_and_wait();
      out[round] = copy[63 - t];
      barrier.arrive_and_wait();
      copy[t]++;
    }
    out[3] = sum.load();));
  uint32_t sum = 0;
  for (unsigned t = 0; t < THREADS; t++) sum += in[t];
  for (unsigned t = 0; t < THREADS; t++)
    CHECK_RESULTS(got[t], in[63 - t], in[63 - t] + 1, in[63 - t] + 2, sum);
}

DEVICE_TEST(ptx_runs_the_sorts_and_scans_of_cub) {
  const uint32_t (*got)[RESULTS] = run("#include <cub/block/block_radix_sort.cuh>\n"
                                       "#include <cub/warp/warp_reduce.cuh>", SOURCE(
    using Sort = cub::BlockRadixSort<unsigned, 64, 1>;
    using Scan = cub::BlockScan<unsigned long long, 64, cub::BLOCK_SCAN_WARP_SCANS>;
    using Reduce = cub::WarpReduce<float>;
    __shared__ Sort::TempStorage for_sort;
    __shared__ Scan::TempStorage for_scan;
    __shared__ Reduce::TempStorage for_reduce[2];
    unsigned keys[] = {x};
    Sort(for_sort).Sort(keys);
    unsigned long long sum;
    Scan(for_scan).InclusiveSum(x, sum);
    float part = Reduce(for_reduce[t / 32]).HeadSegmentedSum(x % 1000, t % 8 == 0);
    out[0] = sum, out[1] = sum >> 32, out[2] = t % 8 ? 0 : part, out[3] = keys[0];));
  uint64_t sum = 0;
  for (unsigned t = 0; t < THREADS; t++) {
    uint32_t part = 0, rank = 0;
    for (unsigned i = t; t % 8 == 0 && i < t + 8; i++) part += in[i] % 1000;
    for (unsigned i = 0; i < THREADS; i++) rank += in[i] < in[t];
    sum += in[t];
    CHECK_RESULTS(got[t], (uint32_t)sum, (uint32_t)(sum >> 32), part);
    CHECK_EQUAL(got[rank][3], in[t]);
  }
}
// clang-format on

DEVICE_TEST(ptx_exit_ends_only_its_thread) {
  cudajit_module *module =
      load_source("__device__ void leave_if(bool leaves) { if (leaves) asm volatile(\"exit;\"); }\n"
                  "__global__ void k(int *out) {\n"
                  "  out[threadIdx.x] = 1;\n"
                  "  leave_if(threadIdx.x >= 32);\n"
                  "  __syncthreads();\n"
                  "  for (int i = 2; i < 9; i++) leave_if(threadIdx.x < i), out[threadIdx.x] = i;\n"
                  "}",
                  NULL, NULL);
  void *out = poisoned(sizeof(int[64]));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 64), ARGS(POINTER(out))));
  const int *got = from_device(out, sizeof(int[64]));
  for (int i = 0; i < 64; i++) CHECK_EQUAL(got[i], i < 2 || i >= 32 ? 1 : i < 8 ? i : 8);
}
