// Tests cudajit.hpp on the device that the argument names. This builds with and without exceptions.
#include <cudajit.hpp>

#include <cstdio>
#include <cstdlib>

#define CHECK(...)                                                                                 \
  ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))

// The kernel's source has types with the same qualified names.
// NOLINTBEGIN(misc-use-internal-linkage)
namespace shapes {
struct pair {
  int a;
  float b;
};
enum class side : char { left, right };
} // namespace shapes
// NOLINTEND(misc-use-internal-linkage)

namespace {

const char *const saxpy_source =
    R"(__global__ void saxpy(int n, float a, const float *x, float *y) {
  if (threadIdx.x < n) y[threadIdx.x] += a * x[threadIdx.x];
})";

template <class T> T ok(cudajit::result<T> outcome) {
  if (!outcome)
    std::printf("%s\n%s", outcome.error().what(), outcome.error().log().c_str()), std::exit(1);
  return std::move(outcome).value();
}

template <class T>
bool fails(const cudajit::result<T> &outcome, cudajit_code code, const char *part) {
  return outcome.error().code() == code && std::strstr(outcome.error().what(), part);
}

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

void programs_need_no_device() {
  cudajit::compile_options how;
  how.target = "sm_90";
  how.options = {"-dc", "--keep-ir"};
  how.headers = {{"a.h", "#define A 4000"}};
  how.include = [](std::string_view name) {
    return name == "b.h" ? std::optional<std::string>("") : std::nullopt;
  };
  const std::string_view text =
      "#include <a.h>\n#include <b.h>\n__global__ void k(int *p, int n) { *p = A + n; }#error";
  cudajit::program part = ok(cudajit::compile(text.substr(0, text.size() - 6), how));
  cudajit::program bound =
      ok(ok(cudajit::program::link({part})).specialize("k", {{1, cudajit::argument(321)}}));
  CHECK(has(ok(cudajit::program::restore(bound.save())).ptx(), "4321") && bound.cubin().empty());
  CHECK(part.kernels().size() == 1 && ok(part.find_kernel("k"))->param_count == 2);
  CHECK(has(ok(cudajit::translate(saxpy_source)).opencl(), "kernel void"));
}

void failures_are_results_or_exceptions() {
  auto failed = cudajit::compile("\nint x = y;");
  CHECK(!failed && failed.error().diagnostics()[0].line == 2 && has(failed.error().log(), "^"));
#ifdef __cpp_exceptions
  int caught = 0;
  try {
    failed.value();
  } catch (const cudajit::error &error) {
    caught += error.code() == CUDAJIT_ERROR_COMPILE;
  }
  cudajit::compile_options how;
  how.include = [](const char *) -> std::optional<std::string> { throw std::bad_alloc(); };
  try {
    ok(cudajit::compile("#include <a.h>", how));
  } catch (const std::bad_alloc &) {
    caught++;
  }
  CHECK(caught == 2);
#else
  CHECK(!failed.value() && failed.value().ptx().empty());
  CHECK(!cudajit::device::open("none")
             .value()
             .compile(saxpy_source)
             .value()
             .kernel("saxpy")
             .value()
             .launch(1, 1));
#endif
}

void arguments_are_checked(const cudajit::device &device) {
  cudajit::kernel saxpy = ok(device.compile_kernel(saxpy_source, "saxpy"));
  auto x = ok(device.upload(std::array<float, 2>{1, 2}));
  auto y = ok(device.upload(std::vector<float>{10, 20}));
  ok(saxpy.launch(1, {2, 1}, 2, 3.0F, x, y.data()));
  CHECK(ok(y.download()) == std::vector<float>{13, 26});
  CHECK(fails(saxpy.launch(1, 2, 2, 3.0, x, y), CUDAJIT_ERROR_LAUNCH_ARGUMENT, "float a"));
  CHECK(fails(saxpy.launch(1, 2, x.size(), 3.0F, x, y), CUDAJIT_ERROR_LAUNCH_ARGUMENT, "int n"));
  CHECK(fails(saxpy.launch(1, 2, 2, 3.0F, x), CUDAJIT_ERROR_LAUNCH_ARGUMENT, "takes 4"));
  CHECK(fails(saxpy.launch(1, 2, 2, 3.0F, x, ok(device.alloc<int>(2))),
              CUDAJIT_ERROR_LAUNCH_ARGUMENT, "argument 4"));
  CHECK(fails(saxpy.launch((int64_t{1} << 32) + 1, 2, 2, 3.0F, x, y), CUDAJIT_ERROR_LAUNCH_SIZE,
              "grid"));
  CHECK(fails(saxpy.launch({1, 0}, 2, 2, 3.0F, x, y), CUDAJIT_ERROR_LAUNCH_SIZE, "grid"));
  CHECK(fails(x.upload(std::vector<float>(3)), CUDAJIT_ERROR_INVALID_ARGUMENT, "3 elements"));
  CHECK(fails(device.alloc<double>(SIZE_MAX), CUDAJIT_ERROR_OUT_OF_MEMORY, "elements"));

  cudajit::stream stream = ok(device.create_stream());
  ok(stream.begin_capture());
  ok(saxpy.launch_with({1, 2, 0, stream}, 2, 1.0F, x, y));
  cudajit::graph graph = ok(stream.end_capture());
  for (int i = 0; i < 3; i++) ok(graph.launch(stream));
  ok(stream.synchronize());
  CHECK(ok(y.download()) == std::vector<float>{16, 32});
}

// Only the kernel and the variable are left to keep the module alive.
void templates_take_the_hosts_types(const cudajit::device &device) {
  cudajit::compile_options how;
  how.name_expressions = {
      cudajit::instance<unsigned long, shapes::pair, cudajit::value<-3>, cudajit::value<true>,
                        cudajit::value<shapes::side::right>>("k")};
  cudajit::module module = ok(device.compile(R"(
    namespace shapes { struct pair { int a; float b; }; enum class side : char { left, right }; }
    __device__ int scale[2];
    template <class T, class P, int N, bool B, shapes::side S> __global__ void k(T *out, P p, shapes::side s) {
      *out = (p.a + p.b) * scale[(int)s] + N + B + (int)S + sizeof(T);
    })",
                                             how));
  cudajit::kernel kernel = ok(module.kernel(how.name_expressions[0]));
  auto scale = ok(module.global<int>("scale"));
  module = {};
  ok(scale.upload(std::array<int, 2>{0, 100}));
  auto out = ok(device.alloc<unsigned long>(1));
  ok(kernel.launch(1, 1, out, shapes::pair{2, 0.5F}, shapes::side::right));
  CHECK(ok(out.download())[0] == 257);
}

void tuning_skips_wrong_candidates(const cudajit::device &device) {
  const std::vector<int> expected(64, 7);
  auto y = ok(device.upload(std::vector<int>(64)));
  cudajit::tune_options how;
  how.parameters = {"W=8,16,32"};
  how.size = {64};
  how.block = "W";
  how.outputs = {cudajit::output(y, expected.data())};
  int wrong = 0;
  how.progress = [&](const cudajit_trial &trial, size_t, size_t) {
    wrong += trial.outcome == CUDAJIT_TRIAL_WRONG;
  };
  cudajit::tuning found = ok(device.tune(
      "__global__ void k(int *y, int v) { y[blockIdx.x * W + threadIdx.x] = v + (W < 32); }", how,
      y, 7));
  CHECK(wrong == 2 && std::string_view(found.report->best->settings) == "W=32");
  ok(found.launch(y, 7));
  CHECK(ok(y.download()) == expected);
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test
int main(int argc, char **argv) {
  const cudajit::device device = ok(cudajit::device::open(argc > 1 ? argv[1] : "cpu"));
  programs_need_no_device();
  failures_are_results_or_exceptions();
  arguments_are_checked(device);
  templates_take_the_hosts_types(device);
  tuning_skips_wrong_candidates(device);
  std::puts("passed");
}
