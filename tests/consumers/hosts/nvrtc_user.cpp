// A program written for NVRTC. What it prints must be the same with NVIDIA's and with ours.
#define NVRTC_GET_TYPE_NAME 1
#include <nvrtc.h>

#include <cstdio>
#include <string>

#define SHOW(call) std::printf("%s: %s\n", #call, nvrtcGetErrorString(call))

namespace {

int cancel(void *, void *) { return 1; }

nvrtcProgram create(const char *source) {
  const char *text = "#define N 3";
  const char *name = "n.h";
  nvrtcProgram program = nullptr;
  SHOW(nvrtcCreateProgram(&program, source, "k.cu", 1, &text, &name));
  return program;
}

bool holds(nvrtcProgram program, nvrtcResult (*measure)(nvrtcProgram, size_t *),
           nvrtcResult (*get)(nvrtcProgram, char *), const char *part) {
  size_t size = 0;
  SHOW(measure(program, &size));
  std::string text(size, 'x');
  SHOW(get(program, &text[0]));
  return text.back() == '\0' && text.find(part) != std::string::npos;
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  std::string type;
  SHOW(nvrtcGetTypeName<const float *>(&type));
  std::string kernel = "k<" + type + ", N>";
  const char *options[] = {"--gpu-architecture", "compute_80", "-D X=1", "-I .",
                           "--no-cache",         "--nonsense"};
  const char *symbol = "";
  size_t size = 1;

  nvrtcProgram program = create(
      "#include \"n.h\"\ntemplate <class T, int> __global__ void k(T) {} __device__ int g = X;");
  SHOW(nvrtcAddNameExpression(program, kernel.c_str()));
  SHOW(nvrtcAddNameExpression(program, "&g"));
  SHOW(nvrtcGetLoweredName(program, "&g", &symbol));
  SHOW(nvrtcCompileProgram(program, 5, options));
  SHOW(nvrtcAddNameExpression(program, "late"));
  SHOW(nvrtcGetLoweredName(program, "other", &symbol));
  SHOW(nvrtcGetLoweredName(program, kernel.c_str(), &symbol));
  bool right = holds(program, nvrtcGetPTXSize, nvrtcGetPTX, symbol);
  SHOW(nvrtcGetCUBINSize(program, &size));
  std::printf("%s is %s; the cubin has %zu bytes\n", kernel.c_str(), symbol, size);
  SHOW(nvrtcGetPCHCreateStatus(program));
  SHOW(nvrtcGetPTXSize(program, nullptr));
  SHOW(nvrtcDestroyProgram(&program));
  SHOW(nvrtcGetPTXSize(nullptr, &size));

  program = create("int x = missing;");
  SHOW(nvrtcCompileProgram(program, 5, options));
  right &= holds(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog, "missing");
  program = create("");
  SHOW(nvrtcCompileProgram(program, 6, options));
  right &= holds(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog, "nonsense");
  program = create("__global__ void k() {}");
  SHOW(nvrtcSetFlowCallback(program, cancel, nullptr));
  SHOW(nvrtcCompileProgram(program, 5, options));
  return !right;
}
