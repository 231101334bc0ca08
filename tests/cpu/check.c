// The option --check. planted.c has many more kernels.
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

static cudajit_error *run(cudajit_module *module, const char *name, uint32_t threads,
                          void *memory) {
  OK(cudajit_launch(kernel_of(module, name), LINE(1, threads), ARGS(POINTER(memory))));
  return cudajit_device_synchronize(device);
}

static cudajit_module *module_of(const char *source, const char *option) {
  on_cpu = true;
  return load_source(source, LIST(option, "-w"), NULL);
}

TEST(cpu_check_takes_a_list_of_kinds) {
  const char *source = "__global__ void k(int *p) { __shared__ int s; s = threadIdx.x; *p += s; }";
  OK(run(module_of(source, "--check=memory"), "k", 2, poisoned(4)));
  FAILS(run(module_of(source, "--check=sync,race"), "k", 2, poisoned(4)), KERNEL_FAULT,
        "of shared");
  FAILS(run(module_of(source, "--check=global-race"), "k", 2, poisoned(4)), KERNEL_FAULT,
        "of global");
  FAILS(run(module_of(source, "--check=leak"), "k", 2, poisoned(2)), KERNEL_FAULT, "out of bounds");
  for (const char *const *bad = LIST("--check=", "--check=race,", "--check=races"); *bad; bad++)
    FAILS(refusal("", LIST("-arch=cpu", *bad)), OPTION, "is no value for --check");
}

TEST(cpu_check_passes_what_only_other_kinds_find) {
  OK(checked("if (t < 32) __syncthreads(); data[0] = s[t] + __shfl_sync(1, t, 0); malloc(1);"));
}

TEST(cpu_check_finds_dynamic_shared_memory_that_was_forgotten) {
  FAILS(run(module_of("__global__ void k(int *p) { extern __shared__ int s[]; s[0] = 1; }",
                      "--check"),
            "k", 1, NULL),
        KERNEL_FAULT, "at byte 0 of 0 bytes of shared memory, which is the dynamic shared memory");
}

TEST(cpu_check_goes_past_stores_of_the_same_value) {
  FAILS(checked("s[0] = 1; __syncthreads();\ndata[t + 1] = s[0];"), KERNEL_FAULT,
        "kernel.cu:3 is out of bounds");
}

TEST(cpu_check_gives_the_call_stacks_of_both_sides) {
  cudajit_module *module = module_of(
      "__device__ void put(int *to, int value) { *to = value; }\n"
      "__device__ int get(int *from) { return *from; }\n"
      "__device__ int walk(int *from, int n) { return n ? walk(from, n - 1) / n : get(from); }\n"
      "__global__ void k(int *p) { __shared__ int s;\n"
      "  if (!threadIdx.x) put(&s, 1);\n"
      "  __syncwarp(1 << threadIdx.x); if (threadIdx.x) *p = walk(&s, blockDim.x - 1); }",
      "--check");
  FAILS(run(module, "k", 2, poisoned(4)), KERNEL_FAULT,
        "thread (1, 0, 0): a race: it reads byte 0 of shared memory at kernel.cu:2, which thread "
        "(0, 0, 0) wrote at kernel.cu:1 with no barrier between\n"
        "  this thread: get at kernel.cu:2, called from walk at kernel.cu:3, called from walk at "
        "kernel.cu:3, called from k at kernel.cu:6\n"
        "  the other thread: put at kernel.cu:1, called from k at kernel.cu:5");
  FAILS(run(module, "k", 21, poisoned(4)), KERNEL_FAULT,
        ", through 14 more calls, called from walk");
}

TEST(cpu_check_keeps_the_host_alive) {
  FAILS(checked("data[t] = tex2D<float>(0, 0, 0);"), KERNEL_FAULT,
        "0x0 at kernel.cu:2, which is no texture");
  FAILS(checked("surf1Dwrite(1, (cudaSurfaceObject_t)data, 0);"), KERNEL_FAULT, "no surface");
  FAILS(checked("printf((char *)(size_t)n);"), KERNEL_FAULT, "the format of printf at kernel.cu:2");
  FAILS(checked("printf(\"%d %d\", n);"), KERNEL_FAULT, "argument 2 after the format");
  FAILS(checked("printf(\"%s\", data);"), KERNEL_FAULT, "is no string");
  FAILS(checked("((char *)\"text\")[t % 4] = 1;"), KERNEL_FAULT, "changes constant memory");
  FAILS(checked("((void (*)())(size_t)0)();"), KERNEL_FAULT, "no function");
  FAILS(checked("if (n) __builtin_unreachable();"), KERNEL_FAULT, "trapped at kernel.cu:2");
  OK(checked("data[t] = 1; assert(!malloc((size_t)n << 40));"));
}

TEST(cpu_check_finds_a_texture_whose_memory_is_gone) {
  cudajit_kernel *kernel = kernel_of(
      module_of("__global__ void k(cudaTextureObject_t t) { assert(tex1Dfetch<float>(t, 0)); }",
                "--check"),
      "k");
  void *memory = poisoned(256);
  cudajit_image *image;
  uint64_t texture;
  OK(cudajit_image_create(device, &(cudajit_image_desc){.width = 64, .memory = memory}, &image));
  OK(cudajit_image_texture(image, NULL, &texture));
  OK(cudajit_free(device, memory));
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(cudajit_arg_u64(texture))));
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "was freed");
  cudajit_image_release(image);
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(cudajit_arg_u64(texture))));
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "no texture");
}

TEST(cpu_check_knows_what_the_host_and_other_kernels_wrote) {
  const char *source = "__global__ void get(int *p) { assert(p[threadIdx.x] != 12345); }"
                       "__global__ void put(int *p) { p[threadIdx.x] = 1; }";
  cudajit_module *module = module_of(source, "--check=init");
  char *memory[3];
  for (int i = 0; i < 3; i++) OK(cudajit_alloc(device, 16, (void **)&memory[i]));
  OK(cudajit_fill(device, memory[0], 0, 5, NULL));
  OK(cudajit_upload(device, memory[0] + 8, "12345678", 8, NULL));
  OK(cudajit_copy(device, memory[1], memory[0], 16, NULL));
  for (int i = 0; i < 2; i++) {
    OK(run(module, "get", 1, memory[i]));
    FAILS(run(module, "get", 4, memory[i]), KERNEL_FAULT, "nothing wrote byte 5 of 16");
  }
  OK(run(module, "put", 2, memory[0]));
  OK(run(module, "get", 4, memory[0]));
  OK(run(module_of(source, "-w"), "put", 4, memory[2]));
  OK(run(module, "get", 4, memory[2]));
  int *pinned;
  OK(cudajit_alloc_pinned(device, 4, (void **)&pinned));
  *pinned = 0;
  OK(run(module, "get", 1, pinned));
}

TEST(cpu_check_finds_leaks_when_the_module_is_released) {
  const char *source = "__global__ void take(void **p) { p[threadIdx.x] = malloc(10); }\n"
                       "__global__ void give(void **p) { free(p[threadIdx.x]); }";
  for (uint32_t given = 2; given <= 3; given++) {
    cudajit_module *module = module_of(source, "--check=leak");
    void *memory = poisoned(24);
    OK(run(module, "take", 3, memory));
    OK(run(module, "give", given, memory));
    cudajit_module_release(module);
    if (given == 3) OK(cudajit_device_synchronize(device));
    else
      FAILS(cudajit_device_synchronize(device), KERNEL_FAULT,
            "10 bytes in 1 allocation; the first has 10 bytes and was made at kernel.cu:1");
  }
}

TEST(cpu_check_lets_kernels_use_another_modules_variables) {
  cudajit_module *owner = module_of("__device__ int table[4];", "-w");
  cudajit_module *module =
      module_of("__global__ void k(int *p) { p[threadIdx.x]++; }", "--check=all");
  void *table;
  OK(cudajit_module_global(owner, "table", &table, NULL));
  OK(run(module, "k", 4, table));
  FAILS(run(module, "k", 5, table), KERNEL_FAULT, "at byte 16 of 16 bytes");
  FAILS(cudajit_free(device, table), INVALID_ARGUMENT, "did not allocate");
  cudajit_module_release(owner);
  FAILS(run(module, "k", 1, table), KERNEL_FAULT, "is not the device's memory");
}

TEST(cpu_check_takes_the_grids_barrier_as_an_order) {
  cudajit_module *module =
      module_of("#include <cooperative_groups.h>\n"
                "__global__ void k(int *p) { auto grid = cooperative_groups::this_grid();"
                "  int i = grid.thread_rank(), n = grid.size();"
                "  p[i] = i; grid.sync(); int v = p[n - 1 - i]; grid.sync(); p[i] = v; }",
                "--check=all");
  uint32_t blocks = cudajit_device_describe(device)->multiprocessors > 1 ? 2 : 1;
  OK(cudajit_launch(kernel_of(module, "k"),
                    SHAPE(.grid = {blocks}, .block = {64}, .cooperative = 1),
                    ARGS(POINTER(poisoned(512)))));
  OK(cudajit_device_synchronize(device));
}

TEST(cpu_check_covers_the_objects_that_are_linked_in) {
  on_cpu = true, need_device();
  const char *callee = "__device__ void put(int *p) { p[threadIdx.x] = 1; }";
  cudajit_program *parts[] = {
      compile("__device__ void put(int *p); __global__ void k(int *p) { put(p); }",
              LIST("-arch=cpu", "-dc", "--check")),
      NULL};
  cudajit_program *linked;
  cudajit_module *module;
  for (const char *const *option = LIST("--check", "-w"); *option; option++) {
    parts[1] = compile(callee, LIST("-arch=cpu", "-dc", *option));
    OK(cudajit_link(parts, 2, &linked));
    OK(cudajit_module_load(device, linked, &module));
    OK(run(module, "k", 2, poisoned(8)));
    FAILS(run(module, "k", 3, poisoned(8)), KERNEL_FAULT, "at byte 8 of 8 bytes");
  }
  parts[1] = compile(callee, LIST("-arch=cpu", "-dc", "--check=init"));
  FAILS(cudajit_link(parts, 2, &linked), COMPILE, "--check");
}

// The first fixture calls cj_cpu_check, and the second has a cj_cpu_checks.
TEST(cpu_check_runs_saved_programs) {
  if (!ON_X86_64) skip("they are for x86-64");
  on_cpu = true, need_device();
  for (const char *const *name = LIST("checked", "checked-all"); *name; name++) {
    size_t size;
    const char *bytes = read_file(format("fixtures/format-3-%s.cjp", *name), &size);
    cudajit_program *program;
    cudajit_module *module;
    OK(cudajit_program_restore(bytes, size, &program));
    OK(cudajit_module_load(device, program, &module));
    OK(run(module, "k", 32, poisoned(128)));
    FAILS(run(module, "k", 32, poisoned(124)), KERNEL_FAULT, "at byte 124 of 124 bytes of global");
    FAILS(run(module, "k", 64, poisoned(256)), KERNEL_FAULT, "a race");
  }
}

TEST(cpu_check_sees_each_lane_that_reads_one_address) {
  FAILS(checked("if (t == 40) s[0] = 1; unsigned m = 0x80008101 | 1 << 16;"
                "if (t >= 32 && m >> t % 32 & 1) __syncwarp(m); if (t >= 32) data[t] = s[0];"),
        KERNEL_FAULT, "a race");
}

TEST(cpu_check_fuses_products_as_without_it) {
  const char *source =
      "__global__ void k(float *p) { int t = threadIdx.x; p[t] = p[t] * p[t] + p[t + 1]; }";
  const float values[] = {1 + 0x1p-13F, -1};
  cudajit_module *module = module_of(source, "--check");
  float *memory = to_device(values, sizeof values);
  OK(run(module, "k", 1, memory));
  CHECK_NEAR(*memory, 0x1p-12 + 0x1p-26, 0);
}

TEST(cpu_check_allows_a_read_before_an_atomic_maximum_when_debugging) {
  on_cpu = true;
  OK(run(load_source("__global__ void k(int *p) { if (*p < 5) atomicMax(p, 5); }",
                     LIST("--check=all", "-G"), NULL),
         "k", 64, poisoned(4)));
}
