// The option --check.
#include "device.h"

// The body starts at line 2 of the source. `data` has 64 ints.
static cudajit_error *checked(const char *body) {
  on_cpu = true;
  cudajit_module *module = load_source(
      format("__device__ int table[8]; __global__ void k(int *data, int n) { __shared__ int s[64], "
             "after[64]; extern __shared__ int dynamic[]; int t = threadIdx.x;\n%s }",
             body),
      LIST("--check", "-w"), NULL);
  OK(cudajit_launch(kernel_of(module, "k"), SHAPE(.grid = {1}, .block = {64}, .shared_bytes = 256),
                    ARGS(POINTER(poisoned(256)), cudajit_arg_i32(64))));
  return cudajit_device_synchronize(device);
}

TEST(cpu_check_finds_accesses_out_of_bounds) {
  FAILS(checked("\ndata[t + 1] = 0;"), KERNEL_FAULT,
        "k, block (0, 0, 0), thread (63, 0, 0): a write of 4 bytes at kernel.cu:3 is out of "
        "bounds: at byte 256 of 256 bytes of global");
  FAILS(checked("table[0] += data[t - 1];"), KERNEL_FAULT,
        "thread (0, 0, 0): a read of 4 bytes at kernel.cu:2 is out of bounds: at byte -4");
  FAILS(checked("s[t + 1] = after[t] = t; __syncthreads(); data[t] = s[t] + after[t];"),
        KERNEL_FAULT, "at byte 256 of 256 bytes of shared");
  FAILS(checked("dynamic[t + 1] = t;"), KERNEL_FAULT, "thread (63, 0, 0): a write");
  FAILS(checked("atomicAdd(table + t, 1);"), KERNEL_FAULT, "thread (8, 0, 0)");
  FAILS(checked("int own[4] = {t, n, 1, 2}; data[t] = own[t / 8];"), KERNEL_FAULT,
        "thread (32, 0, 0)");
  FAILS(checked("*(int *)(size_t)n = 1;"), KERNEL_FAULT, "0x40 is not the device's memory");
  FAILS(checked("int *p = (int *)malloc(8); data[t] = (size_t)p; free(p); *(volatile int *)p = 1;"),
        KERNEL_FAULT, "out of bounds");
  FAILS(checked("if (!t) memset(data, 0, 5 * n);"), KERNEL_FAULT, "a write of 320 bytes");
}

TEST(cpu_check_finds_misaligned_accesses) {
  FAILS(checked("if (t == 5) *(int *)((char *)data + n / 32) = 1;"), KERNEL_FAULT,
        "thread (5, 0, 0): a write of 4 bytes at kernel.cu:2 is misaligned");
  FAILS(checked("if (!t) ((float4 *)data)[4] = *(float4 *)(data + n / 32);"), KERNEL_FAULT,
        "no multiple of 16");
}

TEST(cpu_check_finds_races_in_shared_memory) {
  FAILS(
      checked("s[t] = t;\ndata[t] = s[t ^ 1];"), KERNEL_FAULT,
      "reads byte 4 of shared memory at kernel.cu:3, which thread (1, 0, 0) wrote at kernel.cu:2");
  FAILS(checked("s[t] = t; __syncthreads();\nint v = s[63 - t];\ns[t] = v; __syncthreads(); "
                "data[t] = s[t];"),
        KERNEL_FAULT, "a race");
  FAILS(checked("s[0] = t; __syncthreads(); data[t] = s[0];"), KERNEL_FAULT, "a race");
  FAILS(checked("s[t] = t; __syncwarp(); data[t] = s[t ^ 32];"), KERNEL_FAULT, "a race");
}

TEST(cpu_check_passes_what_is_right) {
  OK(checked("s[t] = t; __syncthreads(); data[t] = s[63 - t] + table[t % 8];"));
  OK(checked("dynamic[t] = t; __syncwarp(); data[t] = dynamic[t ^ 1];"));
  OK(checked("if (!t) s[0] = 0; __syncthreads(); atomicAdd(s, t); data[t] = __syncthreads_count(t "
             "& 1) + s[0];"));
  OK(checked("for (int *p = data + n; p > data + t; p -= 64) p[t - 64] = \"text\"[t % 4]; if (n < "
             "0) printf(\"%d\", t);"));
}
