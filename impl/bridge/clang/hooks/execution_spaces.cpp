// The prelude makes every function a device function. We exempt kernels, because an explicit
// instantiation of a kernel template would otherwise clash with the template. In a program with
// host code, we make the functions of system headers available on both the host and the device.
// CCCL is the exception, because it says itself where each of its functions runs.
//
// A specialisation or instantiation need not repeat the qualifiers of its template.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace cj {

WRAP(void, executionSpace,
     "_ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_12LookupResultE",
     SemaCUDA *cuda, FunctionDecl *function, const LookupResult &previous) {
  if (function->hasAttr<CUDAGlobalAttr>()) return;
  auto isSystems = [&](const NamedDecl *other) {
    return other->isImplicit() ||
           cuda->SemaRef.getSourceManager().isInSystemHeader(other->getLocation());
  };
  auto isRedeclared = [&](const NamedDecl *other) {
    const auto *earlier = dyn_cast<FunctionDecl>(other->getUnderlyingDecl());
    return earlier && isSystems(earlier) &&
           cuda->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(earlier->getType(),
                                                                          function->getType());
  };
  bool both = false;
  if (ActiveSource::get().source.is_program) {
    const SourceManager &sources = cuda->SemaRef.getSourceManager();
    both = isSystems(function)
               ? !sources.getFilename(sources.getExpansionLoc(function->getLocation()))
                      .starts_with(CJ_CCCL_FOLDER)
               : llvm::any_of(previous, isRedeclared);
  } else if (!cuda->getLangOpts().CUDAIsDevice && !function->hasAttr<CUDADeviceAttr>()) {
    both = isSystems(function) || llvm::any_of(previous, isRedeclared);
  }
  if (both) cuda->PushForceHostDevice();
  real_executionSpace(cuda, function, previous);
  if (both) cuda->PopForceHostDevice();
}

// Clang asks for the space as it is written only to match a template.
WRAP(CUDAFunctionTarget, spaceOfFunction,
     "_ZN5clang8SemaCUDA14IdentifyTargetEPKNS_12FunctionDeclEb", SemaCUDA *cuda,
     const FunctionDecl *function, bool asWritten) {
  return asWritten && compilesCuda(cuda->getLangOpts())
             ? CUDAFunctionTarget::HostDevice
             : real_spaceOfFunction(cuda, function, asWritten);
}

WRAP(CUDAFunctionTarget, spaceOfInstantiation,
     "_ZN5clang8SemaCUDA14IdentifyTargetERKNS_20ParsedAttributesViewE", SemaCUDA *cuda,
     const ParsedAttributesView &attributes) {
  return compilesCuda(cuda->getLangOpts()) ? CUDAFunctionTarget::HostDevice
                                          : real_spaceOfInstantiation(cuda, attributes);
}

} // namespace cj
