// Textures and surfaces, against the sampling rules of the CUDA programming guide.
#include "device.h"

#include <math.h>

enum { WIDTH = 16, HEIGHT = 4, DEPTH = 6, TEXELS = WIDTH * HEIGHT * DEPTH };

static cudajit_image *make(cudajit_image_desc desc, const void *texels) {
  cudajit_image *image;
  OK(cudajit_image_create(device, &desc, &image));
  if (texels) OK(cudajit_image_upload(image, texels, NULL));
  return image;
}

static float sample(cudajit_image *image, cudajit_sampler_desc sampler, const char *call) {
  cudajit_module *module = load_source(
      format("__global__ void k(cudaTextureObject_t t, float *out) { *out = %s; }", call), NULL,
      NULL);
  uint64_t texture;
  OK(cudajit_image_texture(image, &sampler, &texture));
  void *out = poisoned(sizeof(float));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1),
                    ARGS(cudajit_arg_u64(texture), POINTER(out))));
  return *(float *)from_device(out, sizeof(float));
}

DEVICE_TEST(textures_sample_as_asked) {
  need_device();
  typedef cudajit_sampler_desc how;
  const float *f = random_floats(TEXELS, 0, 1);
  cudajit_image *plane = make((cudajit_image_desc){.width = WIDTH, .height = HEIGHT}, f);
  CHECK_NEAR(sample(plane, (how){0}, "tex2D<float>(t, 99, 1.5f)"), f[2 * WIDTH - 1], 0);
  CHECK_NEAR(sample(plane, (how){.interpolate = 1}, "tex2D<float>(t, 3, .5f)"), (f[2] + f[3]) / 2,
             1e-6);
  CHECK_NEAR(
      sample(plane, (how){.edge = {CUDAJIT_EDGE_BORDER}, .border = {7}}, "tex2D<float>(t, -3, 0)"),
      7, 0);
  CHECK_NEAR(sample(plane, (how){.edge = {CUDAJIT_EDGE_WRAP}, .normalized_coordinates = 1},
                    "tex2D<float>(t, 1.28f, 0)"),
             f[4], 0);
  CHECK_NEAR(sample(plane, (how){.edge = {CUDAJIT_EDGE_MIRROR}, .normalized_coordinates = 1},
                    "tex2D<float>(t, 1.28f, 0)"),
             f[11], 0);
  cudajit_image_release(plane);

  cudajit_image_desc stack = {.width = WIDTH, .height = HEIGHT, .depth = DEPTH};
  CHECK_NEAR(sample(make(stack, f), (how){0}, "tex3D<float>(t, 1, 2, 5)"),
             f[(5 * HEIGHT + 2) * WIDTH + 1], 0);
  stack.flags = CUDAJIT_IMAGE_LAYERED;
  CHECK_NEAR(sample(make(stack, f), (how){0}, "tex2DLayered<float>(t, 1, 2, 3)"),
             f[(3 * HEIGHT + 2) * WIDTH + 1], 0);
  cudajit_image *cube = make(
      (cudajit_image_desc){.width = 1, .height = 1, .depth = 6, .flags = CUDAJIT_IMAGE_CUBEMAP}, f);
  CHECK_NEAR(sample(cube, (how){0}, "texCubemap<float>(t, 0, -1, 0)"), f[3], 0);

  cudajit_image *bytes =
      make((cudajit_image_desc){.width = WIDTH, .format = CUDAJIT_FORMAT_U8, .channels = 4}, f);
  CHECK_NEAR(sample(bytes, (how){0}, "tex1D<uchar4>(t, 2).y"), ((const uint8_t *)f)[9], 0);
  CHECK_NEAR(sample(bytes, (how){.normalized_values = 1}, "tex1D<float4>(t, 2).y"),
             ((const uint8_t *)f)[9] / 255.0, 1e-6);

  void *memory = to_device(f, TEXELS * sizeof *f);
  CHECK_NEAR(
      sample(make((cudajit_image_desc){.width = TEXELS / 2, .channels = 2, .memory = memory}, NULL),
             (how){0}, "tex1Dfetch<float2>(t, 50).y"),
      f[101], 0);
  cudajit_image *view = make(
      (cudajit_image_desc){
          .width = 5, .height = HEIGHT, .memory = memory, .pitch = WIDTH * sizeof *f},
      NULL);
  CHECK_NEAR(sample(view, (how){0}, "tex2D<float>(t, 9, 3)"), f[3 * WIDTH + 4], 0);
}

DEVICE_TEST(surfaces_are_written) {
  static const struct {
    cudajit_image_desc desc;
    const char *type, *kind, *place;
  } cases[] = {
      {{.width = TEXELS, .format = CUDAJIT_FORMAT_U8}, "unsigned char", "1D", "i"},
      {{.width = 64, .height = 6, .format = CUDAJIT_FORMAT_I16},
       "short",
       "2D",
       "i % 64 * 2, i / 64"},
      {{.width = WIDTH, .height = HEIGHT, .depth = DEPTH, .format = CUDAJIT_FORMAT_I32},
       "int",
       "3D",
       "i % 16 * 4, i / 16 % 4, i / 64"},
      {{.width = 64,
        .depth = 6,
        .format = CUDAJIT_FORMAT_U32,
        .channels = 2,
        .flags = CUDAJIT_IMAGE_LAYERED},
       "uint2",
       "1DLayered",
       "i % 64 * 8, i / 64"},
      {{.width = 8, .height = 8, .depth = 6, .channels = 4, .flags = CUDAJIT_IMAGE_CUBEMAP},
       "float4",
       "Cubemap",
       "i % 8 * 16, i / 8 % 8, i / 64"}};
  for (size_t c = 0; c < COUNT(cases); c++) {
    cudajit_module *module =
        load_source(format("__global__ void k(cudaSurfaceObject_t s, const %s *in) { int i = "
                           "threadIdx.x; surf%swrite(in[i], s, %s); }",
                           cases[c].type, cases[c].kind, cases[c].place),
                    NULL, NULL);
    size_t size = (size_t)TEXELS << c;
    const float *in = random_floats((size_t)4 * TEXELS, -9, 9);
    cudajit_image *image = make(cases[c].desc, NULL);
    uint64_t surface;
    OK(cudajit_image_surface(image, &surface));
    OK(cudajit_launch(kernel_of(module, "k"), LINE(1, TEXELS),
                      ARGS(cudajit_arg_u64(surface), POINTER(to_device(in, size)))));
    void *got = allocate(size, 1);
    OK(cudajit_image_download(image, got, NULL));
    CHECK(memcmp(got, in, size) == 0);
    cudajit_image_release(image);
  }
}

enum { SAMPLES = 1024 };

static const float *sampled(cudajit_image_desc desc, cudajit_sampler_desc sampler, const char *call,
                            const float *texels, const float *places) {
  cudajit_module *module = load_source(
      format("__global__ void k(cudaTextureObject_t t, const float3 *places, float4 *out) {"
             "  auto [x, y, z] = places[threadIdx.x]; out[threadIdx.x] = %s; }",
             call),
      NULL, NULL);
  uint64_t texture;
  OK(cudajit_image_texture(make(desc, texels), &sampler, &texture));
  void *out = poisoned(sizeof(float[SAMPLES][4]));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, SAMPLES),
                    ARGS(cudajit_arg_u64(texture),
                         POINTER(to_device(places, sizeof(float[SAMPLES][3]))), POINTER(out))));
  return from_device(out, sizeof(float[SAMPLES][4]));
}

// The GPU rounds each weight of an interpolation to 8 bits, so interpolated texels agree only
// within 1/128 of the range.
TEST(gpu_and_cpu_sample_textures_alike) {
  static const struct {
    cudajit_image_desc desc;
    const char *call;
  } cases[] = {
      {{.width = 16}, "tex1D<float4>(t, x)"},
      {{.width = 8, .height = 4}, "tex2D<float4>(t, x, y)"},
      {{.width = 8, .height = 4, .format = CUDAJIT_FORMAT_I16}, "tex2D<float4>(t, x, y)"},
      {{.width = 8, .height = 4, .flags = CUDAJIT_IMAGE_GATHER}, "tex2Dgather<float4>(t, x, y, 2)"},
      {{.width = 8, .height = 4, .depth = 2}, "tex3D<float4>(t, x, y, z)"},
      {{.width = 8, .depth = 3, .flags = CUDAJIT_IMAGE_LAYERED},
       "tex1DLayered<float4>(t, x, threadIdx.x % 3)"},
      {{.width = 4, .height = 4, .depth = 6, .flags = CUDAJIT_IMAGE_CUBEMAP},
       "texCubemap<float4>(t, x - .5f, y - .5f, z - .5f)"}};
  need_device();
  cudajit_device *both[] = {device, NULL};
  OK(cudajit_device_open("cpu", &both[1]));
  for (size_t c = 0; c < COUNT(cases); c++)
    for (uint32_t how = 0; how < (cases[c].desc.flags == CUDAJIT_IMAGE_CUBEMAP ? 1 : 8); how++) {
      cudajit_image_desc desc = cases[c].desc;
      desc.channels = 4;
      uint32_t edge = how / 2;
      cudajit_sampler_desc sampler = {
          0, {edge, desc.height ? edge : 0, edge}, how % 2, 1, desc.format != CUDAJIT_FORMAT_F32};
      const float *texels = random_floats(TEXELS, 0, 1);
      const float *places = random_floats((size_t)3 * SAMPLES, -1.5, 2.5);
      const float *got[2];
      for (int i = 0; i < 2; i++)
        device = both[i], got[i] = sampled(desc, sampler, cases[c].call, texels, places);
      int differing = 0;
      for (int i = 0; i < 4 * SAMPLES; i++)
        differing +=
            !(fabsf(got[0][i] - got[1][i]) <=
              (sampler.interpolate ? 1.0F + (float)sampler.normalized_values : 0.0001F) / 128);
      // A sample that lies on the boundary between two texels may go either way.
      if (differing > 4 * 4)
        FAIL("%s with edge %u and interpolation %u: %d differ", cases[c].call, edge, how % 2,
             differing);
    }
}
