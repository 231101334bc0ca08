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

bool isInCccl(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  return sources.getFilename(sources.getExpansionLoc(declaration.getLocation()))
      .starts_with(CJ_CCCL_FOLDER);
}

WRAP(void, executionSpace,
     "_ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_12LookupResultE",
     SemaCUDA *cuda, FunctionDecl *function, const LookupResult &previous) {
  if (function->hasAttr<CUDAGlobalAttr>()) return;
  const SourceManager &sources = cuda->SemaRef.getSourceManager();
  auto isSystems = [&](const NamedDecl *other) {
    return other->isImplicit() ||
           (sources.isInSystemHeader(other->getLocation()) && !isInCccl(*other));
  };
  auto isRedeclared = [&](const NamedDecl *other) {
    const auto *earlier = dyn_cast<FunctionDecl>(other->getUnderlyingDecl());
    return earlier && isSystems(earlier) &&
           cuda->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(earlier->getType(),
                                                                          function->getType());
  };
  bool hasHostCode = ActiveSource::get().source.is_program ||
                     (!cuda->getLangOpts().CUDAIsDevice && !function->hasAttr<CUDADeviceAttr>());
  bool both = hasHostCode && (isSystems(function) || llvm::any_of(previous, isRedeclared));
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

// Clang would take a method in another space for a new one, and call the base's in its place.
WRAP(bool, overriding, "_ZN5clang4Sema10IsOverrideEPNS_12FunctionDeclES2_bb", Sema *sema,
     FunctionDecl *method, FunctionDecl *base, bool usingRules, bool bySpace) {
  auto &language = const_cast<LangOptions &>(sema->getLangOpts());
  bool cuda = language.CUDA;
  language.CUDA = false;
  bool differs = real_overriding(sema, method, base, usingRules, bySpace);
  language.CUDA = cuda;
  return differs;
}

// Clang expects to emit some functions for the device even if no kernel uses them, such as the
// destructor of std::filebuf. It would then report their host code at once.
WRAP(Sema::FunctionEmissionStatus, emissionStatus,
     "_ZN5clang4Sema17getEmissionStatusEPKNS_12FunctionDeclEb", Sema *sema,
     const FunctionDecl *function, bool isFinal) {
  Sema::FunctionEmissionStatus status = real_emissionStatus(sema, function, isFinal);
  bool isLibrarys = status == Sema::FunctionEmissionStatus::Emitted &&
                    ActiveSource::get().source.is_program && sema->getLangOpts().CUDAIsDevice &&
                    !function->hasAttr<CUDAGlobalAttr>() &&
                    sema->getSourceManager().isInSystemHeader(function->getLocation());
  return isLibrarys ? Sema::FunctionEmissionStatus::Unknown : status;
}

// The host's side of a program emulates the instructions that our math needs. Clang cannot generate
// them there, so we make them plain functions, which targets/host/target.cpp replaces.
WRAP(NamedDecl *, builtinFunction,
     "_ZN5clang4Sema19LazilyCreateBuiltinEPNS_14IdentifierInfoEjPNS_5ScopeEbNS_14SourceLocationE",
     Sema *sema, IdentifierInfo *name, unsigned id, Scope *scope, bool redeclared,
     SourceLocation at) {
  NamedDecl *made = real_builtinFunction(sema, name, id, scope, redeclared, at);
  if (!made || !name->getName().starts_with("__nvvm_") || !ActiveSource::get().source.is_program)
    return made;
  made->addAttr(CUDAHostAttr::CreateImplicit(sema->Context));
  if (!sema->getLangOpts().CUDAIsDevice) made->dropAttr<BuiltinAttr>();
  return made;
}

} // namespace cj
