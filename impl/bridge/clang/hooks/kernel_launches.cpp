// A kernel can launch a kernel only through NVIDIA's device runtime, which the host must link. We
// allow a launch where the code can have undefined functions, and otherwise name the cause.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace cj {

WRAP(ExprResult, kernelLaunch,
     "_ZN5clang8SemaCUDA19ActOnExecConfigExprEPNS_5ScopeENS_"
     "14SourceLocationEN4llvm15MutableArrayRefIPNS_4ExprEEES3_",
     SemaCUDA *cuda, Scope *scope, SourceLocation start, MultiExprArg configuration,
     SourceLocation end) {
  auto &language = const_cast<LangOptions &>(cuda->getLangOpts());
  const bool isProgram = ActiveSource::get().source.is_program;
  const bool inDeviceCode = llvm::is_contained(
      {CUDAFunctionTarget::Global, CUDAFunctionTarget::Device}, cuda->CurrentTarget());
  if (isProgram ? !inDeviceCode : !language.CUDAIsDevice) {
    // On the device's side, Clang would take a launch in a function of both sides for the device's.
    bool isDevice = language.CUDAIsDevice;
    language.CUDAIsDevice = false;
    ExprResult launch = real_kernelLaunch(cuda, scope, start, configuration, end);
    language.CUDAIsDevice = isDevice;
    return launch;
  }
  if (!isProgram && ActiveSource::get().job.lowering.may_launch) {
    bool relocatable = language.GPURelocatableDeviceCode;
    language.GPURelocatableDeviceCode = true;
    ExprResult launch = real_kernelLaunch(cuda, scope, start, configuration, end);
    language.GPURelocatableDeviceCode = relocatable;
    return launch;
  }
  DiagnosticsEngine &engine = cuda->getDiagnostics();
  const FunctionDecl *caller = cuda->SemaRef.getCurFunctionDecl();
  const char *why =
      isProgram ? "a kernel cannot launch a kernel, because that needs NVIDIA's device runtime"
      : caller && caller->isMain()
          ? "this source has host code; build it with 'cudajit cc', or compile only its kernels "
            "with --host-code=true"
          : "dynamic parallelism needs -rdc=true and a GPU, and you must link the PTX with "
            "NVIDIA's device runtime; or launch the kernel from the host, with 'cudajit cc'";
  engine.Report(start, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << why;
  return ExprError();
}

} // namespace cj
