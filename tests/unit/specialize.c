#include "test.h"

static const char source[] = "__device__ int calls;\n"
                             "__noinline__ int secret_helper(int x) { return x * x; }\n"
                             "template <class T> __global__ void __launch_bounds__(256)\n"
                             "divide(T *data, T divisor, float scale, bool count, short extra) {\n"
                             "  data[blockIdx.x * blockDim.x + threadIdx.x] /= divisor;\n"
                             "  if (count) calls += secret_helper(scale * extra); }\n"
                             "__global__ void other() {}";

static cudajit_program *general(const char *const *options) {
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source,
                                        .name_expressions = LIST("divide<unsigned>", "&other"),
                                        .name_expression_count = 2},
                 options, &program));
  return program;
}

#define BINDINGS(...)                                                                              \
  .bindings = (cudajit_binding[]){__VA_ARGS__},                                                    \
  .binding_count = sizeof((cudajit_binding[]){__VA_ARGS__}) / sizeof(cudajit_binding)
#define DIVIDE(...)                                                                                \
  (&(cudajit_specialize_desc){sizeof(cudajit_specialize_desc), "divide<unsigned>", __VA_ARGS__})

static cudajit_program *reopened(const cudajit_program *program) {
  size_t size;
  const void *bytes = cudajit_program_save(program, &size);
  cudajit_program *again;
  OK(cudajit_program_restore(bytes, size, &again));
  return again;
}

TEST(specialize_folds_values_and_block) {
  cudajit_program *program = reopened(general(LIST("--keep-ir")));
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "div.u32");
  cudajit_program *special;
  OK(cudajit_specialize(
      program, DIVIDE(BINDINGS({1, cudajit_arg_u32(8)}, {3, cudajit_arg_i8(0)}), .block = {64}),
      &special));
  special = reopened(special);
  const char *ptx = cudajit_program_ptx(special, NULL);
  CHECK(!strstr(ptx, "div.u32") && !strstr(ptx, "%ntid") && !strstr(ptx, "secret_helper") &&
        !strstr(ptx, "other"));
  CHECK_CONTAINS(ptx, ".reqntid 64, 1, 1");

  CHECK_EQUAL(cudajit_program_kernel_count(special), 1);
  CHECK_TEXT(cudajit_program_global(special, 0)->name, "calls");
  const cudajit_kernel_info *kernel;
  FAILS(cudajit_program_find_kernel(special, "&other", &kernel), NOT_FOUND, "other");
  OK(cudajit_program_find_kernel(special, "divide<unsigned>", &kernel));
  CHECK_EQUAL(kernel->param_count, 5);
  CHECK_EQUAL(*(const unsigned *)kernel->params[1]->bound, 8);
  CHECK(!kernel->params[2]->bound);
  CHECK_EQUAL(kernel->bound_block[0] * kernel->bound_block[1] * kernel->bound_block[2], 64);
}

TEST(specialize_refuses_what_does_not_fit) {
  cudajit_program *special;
  FAILS(cudajit_specialize(general(NULL), DIVIDE(.block = {1}), &special), INVALID_ARGUMENT,
        "--keep-ir");
  cudajit_program *program = general(LIST("--keep-ir"));
#define REFUSED(code, part, ...)                                                                   \
  FAILS(cudajit_specialize(program, DIVIDE(__VA_ARGS__), &special), code, part)
  REFUSED(INVALID_ARGUMENT, "only numbers", BINDINGS({0, cudajit_arg_pointer(NULL)}));
  REFUSED(INVALID_ARGUMENT, "has 5 parameters", BINDINGS({5, cudajit_arg_i32(1)}));
  REFUSED(INVALID_ARGUMENT, "twice", BINDINGS({1, cudajit_arg_i32(1)}, {1, cudajit_arg_i32(1)}));
  REFUSED(INVALID_ARGUMENT, "bindings is NULL", .binding_count = 1);
  REFUSED(LAUNCH_ARGUMENT, "argument 3 must be a floating", BINDINGS({2, cudajit_arg_i32(1)}));
  REFUSED(LAUNCH_SIZE, "from 1 to 1024", .block = {65536, 65536});
  REFUSED(LAUNCH_SIZE, "from 1 to 1024", .block = {0, 4});
  REFUSED(COMPILE, "__launch_bounds__", .block = {32, 16});
  cudajit_cancel *cancel;
  OK(cudajit_cancel_create(&cancel));
  cudajit_cancel_request(cancel);
  REFUSED(CANCELLED, "", .cancel = cancel);
  CHECK(!special);
  CHECK_CONTAINS(cudajit_error_message(refusal("", LIST("--keep-ir", "-G"))), "drop one");
}

TEST(specialize_works_after_a_link_and_a_strip) {
  cudajit_program *part = general(LIST("--keep-ir", "-dc", "--strip"));
  cudajit_program *special;
  FAILS(cudajit_specialize(part, DIVIDE(.block = {1}), &special), INVALID_ARGUMENT,
        "link it first");
  cudajit_program *whole;
  OK(cudajit_link(&part, 1, &whole));
  OK(cudajit_specialize(whole, DIVIDE(BINDINGS({1, cudajit_arg_u32(8)})), &special));
  CHECK(!strstr(cudajit_program_ptx(special, NULL), "div.u32"));
  size_t size;
  const void *bytes = cudajit_program_save(general(LIST("--keep-ir", "--strip")), &size);
  CHECK(!memmem(bytes, size, "secret", 6));
  bytes = cudajit_program_save(general(LIST("--keep-ir")), &size);
  CHECK(memmem(bytes, size, "secret", 6));
}

TEST(specialize_opens_programs_of_format_2) {
  cudajit_specialize_desc desc = {sizeof desc, "offset", BINDINGS({1, cudajit_arg_i32(4321)})};
  cudajit_program *special;
  OK(cudajit_specialize(restored("fixtures/format-2.cjp"), &desc, &special));
  CHECK_CONTAINS(cudajit_program_ptx(special, NULL), "4321");
  const cudajit_kernel_info *kernel =
      cudajit_program_kernel(restored("fixtures/format-2-bound.cjp"), 0);
  CHECK_EQUAL(*(const int *)kernel->params[1]->bound, 7);
  CHECK(!kernel->params[0]->bound && kernel->bound_block[0] == 8 && kernel->bound_block[1] == 4);
}
