// Refuses a kernel launch in device code with a message that names the cause.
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
  if (!cuda->getLangOpts().CUDAIsDevice)
    return real_kernelLaunch(cuda, scope, start, configuration, end);
  DiagnosticsEngine &engine = cuda->getDiagnostics();
  engine.Report(start,
                engine.getCustomDiagID(DiagnosticsEngine::Error,
                                       "dynamic parallelism is not supported, because it needs "
                                       "NVIDIA's device runtime; launch the kernel from the host"));
  return ExprError();
}

} // namespace cj
