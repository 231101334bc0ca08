// OpenCL's languages on every device. On an OpenCL device the vendor's compiler runs them, which
// confirms our expected values.
#include "device.h"

static cudajit_kernel *kernel_in(const char *source, const char *option) {
  return kernel_of(load_source(source, LIST("--language=cl", option ? option : ""), NULL), "k");
}

ANY_DEVICE_TEST(local_arguments_get_their_sizes_at_the_launch) {
  cudajit_kernel *kernel = kernel_in(
      "kernel void k(global int *out, local char *small, local int4 *wide, constant int *in) {"
      "  local int fixed[64]; int t = get_local_id(0);"
      "  event_t copied = async_work_group_strided_copy(fixed, (const global int *)out, 64, 2, 0);"
      "  small[t] = t; wide[t] = (int4)(in[t]) * (int4)(1, 2, 3, 4);"
      "  wait_group_events(1, &copied); barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
      "  out[t] = small[63 - t] + wide[63 - t].w + fixed[t ^ 1]; }",
      NULL);
  int numbers[128];
  for (int i = 0; i < 128; i++) numbers[i] = i;
  int *out = to_device(numbers, sizeof numbers);
  int *in = to_device(numbers, sizeof numbers);
  FAILS(cudajit_launch(kernel, LINE(1, 64),
                       ARGS(POINTER(out), POINTER(out), cudajit_arg_local(1), POINTER(in))),
        LAUNCH_ARGUMENT, "argument 2 must be a size of local memory");
  FAILS(cudajit_launch(
            kernel, LINE(1, 64),
            ARGS(POINTER(out), cudajit_arg_local(1 << 30), cudajit_arg_local(1), POINTER(in))),
        LAUNCH_SIZE, "shared memory");
  OK(cudajit_launch(
      kernel, LINE(1, 64),
      ARGS(POINTER(out), cudajit_arg_local(65), cudajit_arg_local(1024), POINTER(in + 1))));
  out = from_device(out, sizeof numbers);
  for (int t = 0; t < 64; t++) CHECK_EQUAL(out[t], 63 - t + 4 * (64 - t) + 2 * (t ^ 1));
}

ANY_DEVICE_TEST(vectors_and_structs_are_arguments_and_a_block_can_be_required) {
  cudajit_kernel *kernel =
      kernel_in("typedef struct { char c; double d; } S;"
                "__attribute__((reqd_work_group_size(2, 3, 1))) kernel void k(global float *out, "
                "char c, float3 v, S s) {"
                "  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = c + v.z + s.c + "
                "s.d + get_group_id(0) + get_work_dim(); }",
                NULL);
  const struct {
    char c;
    double d;
  } s = {10, 0.5};
  float *out = poisoned(sizeof(float[12]));
  cudajit_arg args[] = {POINTER(out), cudajit_arg_i8(-1),
                        cudajit_arg_bytes((float[4]){1, 2, 300}, 16),
                        cudajit_arg_bytes(&s, sizeof s)};
  FAILS(cudajit_launch(kernel, LINE(2, 6), args, 4), LAUNCH_SIZE, "block of 2 x 3 x 1");
  OK(cudajit_launch(kernel, SHAPE(.grid = {2}, .block = {2, 3}), args, 4));
  out = from_device(out, sizeof(float[12]));
  for (int i = 0; i < 12; i++) CHECK_NEAR(out[i], 311.5 + (i % 4 > 1), 0);
}

ANY_DEVICE_TEST(null_pointers_are_returned_stored_and_compared) {
  cudajit_kernel *kernel =
      kernel_in("global int *odd(global int *p, int i) { if (i % 2) return p + i; return 0; }"
                "kernel void k(global int *out, global int *none) {"
                "  int t = get_local_id(0); global int *volatile found = odd(out, t);"
                "  local int cell; local int *volatile near = t > 1 ? &cell : 0;"
                "  out[t] = (found == 0) + 2 * (none == 0) + 4 * !near; }",
                NULL);
  int *out = poisoned(sizeof(int[4]));
  OK(cudajit_launch(kernel, LINE(1, 4), ARGS(POINTER(out), POINTER(NULL))));
  out = from_device(out, sizeof(int[4]));
  CHECK(out[0] == 7 && out[1] == 6 && out[2] == 3 && out[3] == 2);
}

// This leaves out OpenCL devices, where printf is the vendor's.
DEVICE_TEST(opencl_printf_shows_vectors) {
  cudajit_kernel *kernel =
      kernel_in("kernel void k(int n) { printf(\"%2.1v4hlf|%#v2hhx|%v3hd|%ld%%|%s %c\\n\", "
                "(float4)(n, 2, 3, 4.5f),"
                "(uchar2)(0xfa, n), (short3)(-1, 0, n), (long)n << 40, \"text\", 'x'); }",
                NULL);
  start_capture(stdout);
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(cudajit_arg_i32(1))));
  OK(cudajit_device_synchronize(device));
  CHECK_TEXT(end_capture(stdout), "1.0,2.0,3.0,4.5|0xfa,0x1|-1,0,1|1099511627776%|text x\n");
}

static cudajit_image *image_of(cudajit_image_desc desc, const void *texels) {
  cudajit_image *image;
  desc.struct_size = sizeof desc;
  OK(cudajit_image_create(device, &desc, &image));
  if (texels) OK(cudajit_image_upload(image, texels, NULL));
  return image;
}

ANY_DEVICE_TEST(images_are_sampled_and_written) {
  cudajit_kernel *kernel =
      kernel_in("constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
                "kernel void k(read_only image2d_t in, sampler_t how, write_only image2d_t copy, "
                "global float4 *out) {"
                "  out[0] = read_imagef(in, how, (float2)(0.375f, 0.25f)); out[1] = "
                "read_imagef(in, how, (float2)(1.0625f, -0.25f));"
                "  out[2] = read_imagef(in, border, (int2)(4, 0)); out[3] = read_imagef(in, "
                "(int2)(get_image_width(in) - 1, 1));"
                "  write_imagef(copy, (int2)(1, 0), (float4)(0.5f, -1, 7, 0.25f)); }",
                NULL);
  uint8_t texels[2][4][4];
  for (int i = 0; i < 32; i++) texels[i / 16][i / 4 % 4][i % 4] = (uint8_t)(8 * i);
  cudajit_image_desc desc = {.width = 4,
                             .height = 2,
                             .format = CUDAJIT_FORMAT_U8,
                             .channels = 4,
                             .flags = CUDAJIT_IMAGE_NORMALIZED};
  cudajit_image *in = image_of(desc, texels);
  desc.format = CUDAJIT_FORMAT_I16;
  int16_t written[2][4][4] = {0};
  cudajit_image *copy = image_of(desc, written);
  cudajit_sampler_desc how = {sizeof how,
                              {CUDAJIT_EDGE_WRAP, CUDAJIT_EDGE_WRAP},
                              .interpolate = 1,
                              .normalized_coordinates = 1};
  float *out = poisoned(sizeof(float[16]));
  FAILS(cudajit_launch(kernel, LINE(1, 1),
                       ARGS(cudajit_arg_image(NULL), cudajit_arg_sampler(&how),
                            cudajit_arg_image(copy), POINTER(out))),
        LAUNCH_ARGUMENT, "argument 1 is no image");
  OK(cudajit_launch(kernel, LINE(1, 1),
                    ARGS(cudajit_arg_image(in), cudajit_arg_sampler(&how), cudajit_arg_image(copy),
                         POINTER(out))));
  out = from_device(out, sizeof(float[16]));
  for (int i = 0; i < 4; i++) {
    CHECK_NEAR(out[i], texels[0][1][i] / 255.0, 1e-6);
    CHECK_NEAR(out[4 + i], (0.75 * texels[1][0][i] + 0.25 * texels[1][3][i]) / 255, 1e-4);
    CHECK_NEAR(out[8 + i], 0, 0);
    CHECK_NEAR(out[12 + i], texels[1][3][i] / 255.0, 1e-6);
  }
  OK(cudajit_image_download(copy, written, NULL));
  const int16_t *texel = written[0][1];
  CHECK_NEAR(texel[0], 0.5 * 32767, 0.6);                  // OpenCL's bound
  CHECK_NEAR(texel[3], 0.25 * 32767, on_opencl ? 1 : 0.6); // NVIDIA's OpenCL truncates
  CHECK(texel[1] <= -32767 && texel[2] == 32767 && !texel[-1] && !texel[4]);
}

DEVICE_TEST(an_image_of_one_channel_can_be_a_view_of_memory) {
  cudajit_kernel *kernel = kernel_in("kernel void k(read_only image2d_t in, write_only image2d_t "
                                     "out) { int2 at = (int2)(get_global_id(0), get_global_id(1));"
                                     "  uint4 texel = read_imageui(in, at); write_imageui(out, at, "
                                     "100 * texel.x + texel.y + texel.w); }",
                                     NULL);
  const uint8_t texels[2][32] = {{1, 2, 3}, {0, 1, 2}};
  cudajit_image_desc desc = {.width = 3,
                             .height = 2,
                             .memory = to_device(texels, 64),
                             .pitch = 32,
                             .format = CUDAJIT_FORMAT_U8};
  cudajit_image *in = image_of(desc, NULL);
  desc.memory = poisoned(64);
  OK(cudajit_launch(kernel, SHAPE(.grid = {1}, .block = {3, 2}),
                    ARGS(cudajit_arg_image(in), cudajit_arg_image(image_of(desc, NULL)))));
  const uint8_t *got = from_device(desc.memory, 64);
  CHECK(got[0] == 101 && got[1] == 201 && got[2] == 255 && got[32] == 1 && got[34] == 201);
}

DEVICE_TEST(opencl_3_has_generic_pointers_variables_atomics_and_sub_groups) {
  cudajit_module *module =
      load_source("global atomic_int total = 1000; void add(int *to, int x) { *to += x; }"
                  "kernel void k(global int *out) { local int cells[40]; int t = "
                  "get_local_linear_id(), own = 0;"
                  "  cells[t] = out[t] = 0; add(&own, sub_group_scan_exclusive_add(t)); add(cells "
                  "+ t, sub_group_reduce_max(t));"
                  "  add(out + t, own + cells[t] + (to_local(&cells[t]) != 0) + 2 * "
                  "(to_local(&own) != 0) + sub_group_broadcast(t, 2));"
                  "  atomic_fetch_add_explicit(&total, get_sub_group_size(), memory_order_relaxed, "
                  "memory_scope_device); }",
                  LIST("-cl-std=CL3.0"), NULL);
  int *out = poisoned(sizeof(int[40]));
  void *total;
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 40), ARGS(POINTER(out))));
  OK(cudajit_module_global(module, "total", &total, NULL));
  CHECK_EQUAL(*(int *)from_device(total, sizeof(int)), 1000 + 32 * 32 + 8 * 8);
  out = from_device(out, sizeof(int[40]));
  for (int t = 0, before = 0; t < 40; before = t == 31 ? 0 : before + t, t++)
    CHECK_EQUAL(out[t], before + 1 + (t < 32 ? 31 + 2 : 39 + 34));
}

DEVICE_TEST(cxx_for_opencl_has_templates_and_classes) {
  cudajit_module *module =
      load_source("template <class T> struct Mean { T sum = 0; int n = 0; Mean &add(const T &x) { "
                  "sum += x, n++; return *this; } T get() const { return sum / n; } };"
                  "kernel void k(global float2 *data) { auto root = [](float2 x) { return sqrt(x); "
                  "}; data[0] = root(Mean<float2>().add(data[0]).add(data[1]).get()); }",
                  LIST("--language=clcpp"), NULL);
  float *data = to_device((float[]){3, 8, 5, 10}, 16);
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1), ARGS(POINTER(data))));
  data = from_device(data, 8);
  CHECK(data[0] == 2 && data[1] == 3);
}

static cudajit_error *try_named(const char *name, const char *source, const char *const *options,
                                cudajit_program **program) {
  return try_compile((cudajit_compile_desc){.source = source, .name = name}, options, program);
}

TEST(language_follows_the_ending_and_the_options) {
  cudajit_program *program;
  const char *source =
      "kernel void k(global float *p, local int *q, image2d_t i, sampler_t s) { *p = A * B / *p; }";
  OK(try_named("k.cl", source,
               LIST("--build-options=-D A=2  -DB=\"(1 + 2)\" -cl-fast-relaxed-math -Werror -g"),
               &program));
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "div.approx.ftz");
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "0f40C00000"); // 6
  const cudajit_kernel_info *kernel = cudajit_program_kernel(program, 0);
  CHECK_TEXT(kernel->params[0]->type, "__global float *");
  for (unsigned i = 0; i < 4; i++) CHECK_EQUAL(kernel->params[i]->kind, CUDAJIT_KIND_POINTER + i);
  OK(try_named("k.clcpp", "template <int> struct A {}; kernel void k() {}", NULL, &program));
  FAILS(try_named("k.cl", "#warning w\n", LIST("-Werror", "-x", "cl"), &program), COMPILE,
        "k.cl:1:2: error: w");
  FAILS(try_named("k.cl", "kernel void k(int *p) {}", NULL, &program), COMPILE,
        "pointer arguments to kernel");
  FAILS(try_named("k.cl", "kernel void k(image3d_t i, global int *p) { *p = get_image_depth(i); }",
                  NULL, &program),
        COMPILE, "get_image_depth");
  FAILS(try_named("k.cl", "", LIST("-cl-std=CL4.0"), &program), OPTION, "CL3.0");
  FAILS(try_named("k.cl", "", LIST("-x", "cuda", "-cl-mad-enable"), &program), OPTION,
        "--language=cl");
  // CUDA source in a file named .cl is still compiled as CUDA.
  OK(try_named("k.cl", "__global__ void k(int *p) {}", NULL, &program));
  CHECK_TEXT(cudajit_program_kernel(program, 0)->symbol, "_Z1kPi");
}

TEST(language_opencl_can_be_linked_and_specialised) {
  cudajit_program *parts[2];
  cudajit_program *linked;
  cudajit_program *special;
  OK(try_named("a.cl",
               "int f(int); kernel void k(global int *p, local int *q, int n) { *p = f(n); }",
               LIST("-dc", "--keep-ir"), &parts[0]));
  OK(try_named("b.cl", "int f(int n) { return rotate(n, 8); }", LIST("-dc"), &parts[1]));
  OK(cudajit_link(parts, 2, &linked));
  OK(cudajit_specialize(linked,
                        &(cudajit_specialize_desc){sizeof(cudajit_specialize_desc), "k",
                                                   &(cudajit_binding){2, cudajit_arg_i32(1000)}, 1},
                        &special));
  CHECK_CONTAINS(cudajit_program_ptx(special, NULL), "256000");
}

TEST(an_opencl_kernel_is_one_function_that_knows_its_memory) {
  const char *names[] = {"a.cl", "a.clcpp"};
  for (size_t i = 0; i < COUNT(names); i++) {
    cudajit_program *program;
    OK(try_named(names[i], "kernel void k(global int *p, local int *q) { *q = *p; }", NULL,
                 &program));
    const char *ptx = cudajit_program_ptx(program, NULL);
    CHECK_CONTAINS(ptx, "ld.global");
    CHECK_CONTAINS(ptx, "st.shared");
    CHECK(!strstr(ptx, ".func"));
  }
}
