// usage: demo [PICTURE.bmp]
// Compiles three kernels and runs them on the GPU or, where there is none, on the CPU. It checks
// the results of two, writes the picture that the third draws, and times each step.
#include "cudajit.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 1 << 20, THREADS = 256, WIDTH = 768, HEIGHT = 384 };

static const char source[] =
    "template <class T> __global__ void axpy(int n, T a, const T *x, T *y) {\n"
    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "  if (i < n) y[i] += a * x[i];\n"
    "}\n"
    "__global__ void add_up(const float *x, unsigned long long *total) {\n"
    "  __shared__ unsigned sum;\n"
    "  if (threadIdx.x == 0) sum = 0;\n"
    "  __syncthreads();\n"
    "  unsigned own = x[blockIdx.x * blockDim.x + threadIdx.x];\n"
    "  for (int step = 16; step; step /= 2) own += __shfl_down_sync(~0u, own, step);\n"
    "  if (threadIdx.x % 32 == 0) atomicAdd(&sum, own);\n"
    "  __syncthreads();\n"
    "  if (threadIdx.x == 0) atomicAdd(total, sum);\n"
    "}\n"
    "struct V { float x, y, z; };\n"
    "V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }\n"
    "V operator*(V a, float s) { return {a.x * s, a.y * s, a.z * s}; }\n"
    "float dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }\n"
    "V unit(V a) { return a * rsqrtf(dot(a, a)); }\n"
    "float distance(V p) { // to a floor with a ball or a ring in each cell\n"
    "  float column = rintf(p.x / 3), row = rintf(p.z / 3);\n"
    "  V q = {p.x - 3 * column, p.y - .8f, p.z - 3 * row};\n"
    "  float ring = sqrtf(q.x * q.x + q.y * q.y) - .58f;\n"
    "  return fminf(p.y, int(column + row) & 1 ? sqrtf(ring * ring + q.z * q.z) - .22f\n"
    "                                          : sqrtf(dot(q, q)) - .8f);\n"
    "}\n"
    "__global__ void draw(uchar3 *pixels, int width, int height) {\n"
    "  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
    "  V p = {1.2f, 2.6f, -1.4f}, sun = unit({-.6f, .7f, -.4f}), sky = {.6f, .72f, .9f}, sum = "
    "{};\n"
    "  V ray = unit({(x - .3f * width) / height, (y - .85f * height) / height, 1});\n"
    "  for (float share = 1; share > .05f;) {\n"
    "    float far = 0, step = 1, lit = 1;\n"
    "    for (int i = 0; i < 160 && far < 60 && step > .001f; i++) far += step = fminf(distance(p "
    "+ ray * far), .7f);\n"
    "    p = p + ray * far;\n"
    "    float here = distance(p), clear = expf(-far * far / 600);\n"
    "    V normal = unit({distance(p + V{.002f}) - here, distance(p + V{0, .002f}) - here,\n"
    "                     distance(p + V{0, 0, .002f}) - here});\n"
    "    for (float t = .05f; t < 4 && lit > 0; t += fmaxf(step, .03f))\n"
    "      lit = fminf(lit, 12 * (step = distance(p + sun * t)) / t);\n"
    "    float hue = 1.3f * rintf(p.x / 3) + 2.1f * rintf(p.z / 3);\n"
    "    V paint = p.y < .02f ? V{.6f, .58f, .55f} : V{.5f, .5f, .5f} + V{cosf(hue), cosf(hue + "
    "2), cosf(hue + 4)} * .48f;\n"
    "    float light = .12f + fmaxf(lit, 0) * fmaxf(dot(normal, sun), 0);\n"
    "    sum = sum + (paint * (.8f * light * clear) + sky * (1 - clear)) * share;\n"
    "    share *= .25f * clear;\n"
    "    ray = ray + normal * (-2 * dot(ray, normal)), p = p + normal * .01f;\n"
    "  }\n"
    "  auto byte = [](float c) { return (unsigned char)(255 * sqrtf(__saturatef(c))); };\n"
    "  pixels[y * width + x] = {byte(sum.z), byte(sum.y), byte(sum.x)};\n"
    "}\n";
static const char *const instance = "axpy<float>";

static cudajit_device *device;
static cudajit_module *module;

static void check(cudajit_error *error) {
  if (!error) return;
  fprintf(stderr, "%s%s\n", cudajit_error_log(error), cudajit_error_message(error));
  exit(1);
}

// Prints the time since the last call.
static void lap(const char *step) {
  static struct timespec last;
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  if (step)
    printf("%-16s %8.2f ms\n", step,
           1e3 * (double)(now.tv_sec - last.tv_sec) + 1e-6 * (double)(now.tv_nsec - last.tv_nsec));
  last = now;
}

static void *to_device(const void *data, size_t size) {
  void *memory;
  check(cudajit_alloc(device, size, &memory));
  check(cudajit_upload(device, memory, data, size, NULL));
  return memory;
}

static void take_back(void *data, void *memory, size_t size) {
  check(cudajit_download(device, data, memory, size, NULL));
  check(cudajit_free(device, memory));
}

static void launch(const char *name, cudajit_launch_desc shape, const cudajit_arg *args,
                   size_t count) {
  cudajit_kernel *kernel;
  shape.struct_size = sizeof shape;
  lap(NULL);
  check(cudajit_module_kernel(module, name, &kernel));
  check(cudajit_launch(kernel, &shape, args, count));
  check(cudajit_device_synchronize(device));
  lap(name);
}

// Returns whether all results are correct.
static int compute(void) {
  static float x[N];
  static float y[N];
  uint64_t total = 0;
  for (int i = 0; i < N; i++) x[i] = (float)i, y[i] = (float)(i % 7);
  void *device_x = to_device(x, sizeof x);
  void *device_y = to_device(y, sizeof y);
  void *device_total = to_device(&total, sizeof total);
  cudajit_launch_desc line = {.grid = {N / THREADS}, .block = {THREADS}};
  launch(instance, line,
         (cudajit_arg[]){cudajit_arg_i32(N), cudajit_arg_f32(3), cudajit_arg_pointer(device_x),
                         cudajit_arg_pointer(device_y)},
         4);
  launch("add_up", line,
         (cudajit_arg[]){cudajit_arg_pointer(device_x), cudajit_arg_pointer(device_total)}, 2);
  check(cudajit_free(device, device_x));
  take_back(y, device_y, sizeof y);
  take_back(&total, device_total, sizeof total);

  int right = 0;
  for (int i = 0; i < N; i++) right += y[i] == (float)(3 * i + i % 7);
  int adds_up = total == (uint64_t)N * (N - 1) / 2;
  printf("%d of %d results are right, and the sum is %s.\n", right, N, adds_up ? "right" : "WRONG");
  return right == N && adds_up;
}

// Returns whether the file was written.
static int draw(const char *path) {
  static uint8_t pixels[HEIGHT][WIDTH][3];
  void *memory = to_device(pixels, sizeof pixels);
  launch(
      "draw", (cudajit_launch_desc){.grid = {WIDTH / 16, HEIGHT / 8}, .block = {16, 8}},
      (cudajit_arg[]){cudajit_arg_pointer(memory), cudajit_arg_i32(WIDTH), cudajit_arg_i32(HEIGHT)},
      3);
  take_back(pixels, memory, sizeof pixels);

  const uint32_t header[13] = {54 + sizeof pixels, 0, 54, 40, WIDTH, HEIGHT, 24 << 16 | 1};
  FILE *file = fopen(path, "wb");
  int written = file && fputs("BM", file) >= 0 && fwrite(header, sizeof header, 1, file) &&
                fwrite(pixels, sizeof pixels, 1, file);
  if (file && fclose(file)) written = 0;
  if (written) printf("The picture is in %s.\n", path);
  else perror(path);
  return written;
}

int main(int argc, char **argv) {
  cudajit_error *no_gpu = cudajit_device_open("cuda", &device);
  if (no_gpu) {
    printf("There is no GPU, so this uses the CPU: %s\n", cudajit_error_message(no_gpu));
    check(cudajit_device_open("cpu", &device));
  }
  const cudajit_device_info *info = cudajit_device_describe(device);
  printf("This uses the %s %s, as %s.\n\n", no_gpu ? "CPU" : "GPU", info->name, info->target);
  cudajit_error_free(no_gpu);

  const char *option = "--device-as-default-execution-space";
  cudajit_compile_desc desc = {.struct_size = sizeof desc,
                               .source = source,
                               .target = info->target,
                               .options = &option,
                               .option_count = 1,
                               .name_expressions = &instance,
                               .name_expression_count = 1};
  cudajit_program *program;
  lap(NULL);
  check(cudajit_compile(&desc, &program));
  lap("compile");
  check(cudajit_module_load(device, program, &module));
  lap("load");
  int good = compute() && draw(argc > 1 ? argv[1] : "demo.bmp");
  cudajit_module_release(module);
  cudajit_program_release(program);
  cudajit_device_release(device);
  return !good;
}
