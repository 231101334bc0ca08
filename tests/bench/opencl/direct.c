// usage: direct PROGRAM SIZE ROUNDS
// Does the same work as the programs in tests/opencl/programs, directly through OpenCL's API.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernels[4];
static cl_mem buffers[4];
static void *arrays[3];
static int n;

static void check(cl_int status) {
  if (status) errx(1, "OpenCL's error %d", status);
}

static cl_mem buffer(size_t size, void *from) {
  cl_int status;
  cl_mem made = clCreateBuffer(context, from ? CL_MEM_COPY_HOST_PTR : 0, size, from, &status);
  check(status);
  return made;
}

static void upload(cl_mem to, const void *from, size_t size) {
  check(clEnqueueWriteBuffer(queue, to, CL_TRUE, 0, size, from, 0, NULL, NULL));
}

static void download(void *to, cl_mem from, size_t size) {
  check(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, size, to, 0, NULL, NULL));
}

// The kernel's arguments are the first `buffer_count` buffers, and then values of four bytes.
static void launch(int which, cl_uint buffer_count, const int *values, cl_uint value_count,
                   const size_t items[2], const size_t group[2]) {
  for (cl_uint i = 0; i < buffer_count; i++)
    check(clSetKernelArg(kernels[which], i, sizeof(cl_mem), (void *)&buffers[i]));
  for (cl_uint i = 0; i < value_count; i++)
    check(clSetKernelArg(kernels[which], buffer_count + i, 4, &values[i]));
  check(clEnqueueNDRangeKernel(queue, kernels[which], items[1] ? 2 : 1, NULL, items, group, 0, NULL,
                               NULL));
}

static void vector_add(size_t bytes) {
  for (int i = 0; i < 3 && !buffers[2]; i++) buffers[i] = buffer(bytes, NULL);
  upload(buffers[0], arrays[0], bytes);
  upload(buffers[1], arrays[1], bytes);
  launch(0, 3, &n, 1, (size_t[2]){((size_t)n + 255) / 256 * 256}, (size_t[2]){256});
  download(arrays[2], buffers[2], bytes);
}

static void needleman_wunsch(size_t bytes) {
  if (!buffers[0]) {
    int table[24 * 24];
    unsigned char *letters = arrays[1];
    for (int i = 0; i < 24 * 24; i++) table[i] = (int)(lrand48() % 16 - 4);
    for (int i = 0; i < 2 * n; i++) letters[i] = (unsigned char)(lrand48() % 24);
    memset(arrays[0], 0, bytes);
    buffers[0] = buffer(bytes, NULL);
    buffers[1] = buffer((size_t)n, letters);
    buffers[2] = buffer((size_t)n, letters + n);
    buffers[3] = buffer(sizeof table, table);
  }
  upload(buffers[0], arrays[0], bytes);
  for (int diagonal = 0, tiles = n / 16; diagonal < 2 * tiles - 1; diagonal++) {
    int first = diagonal < tiles ? 0 : diagonal - tiles + 1;
    launch(1, 4, (int[]){n, diagonal, first}, 3,
           (size_t[2]){16 * (size_t)(diagonal - 2 * first + 1)}, (size_t[2]){16});
  }
  download(arrays[2], buffers[0], bytes);
}

static void srad(size_t bytes) {
  for (int i = 0; i < 3 && !buffers[2]; i++) buffers[i] = buffer(i == 1 ? 4 * bytes : bytes, NULL);
  upload(buffers[0], arrays[0], bytes);
  for (int step = 0; step < 10; step++) {
    int values[2] = {n};
    memcpy(&values[1], &(float){0.08F * expf((float)-step / 3)}, sizeof(float));
    for (int which = 2; which < 4; which++)
      launch(which, 3, values, which == 2 ? 2 : 1, (size_t[]){(size_t)n, (size_t)n},
             (size_t[]){16, 16});
  }
  download(arrays[2], buffers[0], bytes);
}

static cl_device_id device_named_in(const char *line) {
  cl_platform_id platforms[16] = {0};
  check(clGetPlatformIDs(15, platforms, NULL));
  for (cl_platform_id *platform = platforms; line && *platform; platform++) {
    cl_device_id device;
    char name[256];
    if (!clGetDeviceIDs(*platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) &&
        !clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL) && strstr(line, name))
      return device;
  }
  fputs("DEVICE_LINE names no platform's first device\n", stderr);
  exit(1);
}

static void build(void) {
  static const char *const names[] = {"add", "fill_diagonal", "measure", "diffuse"};
  const char *source = "#include \"kernels.cl\"";
  cl_device_id device = device_named_in(getenv("DEVICE_LINE"));
  cl_int status;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  // We ask for CUDA's correctly rounded division, so that both sides compute the same.
  check(clBuildProgram(program, 1, &device, "-I . -cl-fp32-correctly-rounded-divide-sqrt", NULL,
                       NULL));
  for (int i = 0; i < 4; i++)
    kernels[i] = clCreateKernel(program, names[i], &status), check(status);
}

int main(int argc, char **argv) {
  if (argc != 4) errx(2, "usage: direct PROGRAM SIZE ROUNDS");
  n = (int)strtol(argv[2], NULL, 10);
  void (*round)(size_t) = argv[1][0] == 'v'   ? vector_add
                          : argv[1][0] == 'n' ? needleman_wunsch
                                              : srad;
  size_t side = (size_t)n + (round == needleman_wunsch);
  size_t count = round == vector_add ? side : side * side;
  for (int i = 0; i < 3; i++) {
    float *array = arrays[i] = malloc(4 * count);
    if (!array) err(1, "malloc");
    for (size_t k = 0; k < count; k++) array[k] = expf((float)drand48());
  }
  build();
  double best = INFINITY;
  for (long left = strtol(argv[3], NULL, 10); left; left--) {
    struct timespec times[2];
    clock_gettime(CLOCK_MONOTONIC, &times[0]);
    round(4 * count);
    clock_gettime(CLOCK_MONOTONIC, &times[1]);
    best = fmin(best, 1e3 * (double)(times[1].tv_sec - times[0].tv_sec) +
                          1e-6 * (double)(times[1].tv_nsec - times[0].tv_nsec));
  }
  printf("%.4f ms\n", best);
  return 0;
}
