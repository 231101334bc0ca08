// NVRTC only declares its built-in functions, so a source may define one itself. Many define
// atomicAdd for double, or min. Our prelude has a body for each already.
//
// We make the user's function a new one with a symbol of its own, and hide ours from then on. Calls
// that the user's code made earlier are redirected once there is IR. Our headers keep calling ours.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

bool isInPrelude(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  StringRef file = sources.getFilename(sources.getExpansionLoc(declaration.getLocation()));
  return file.starts_with(CJ_EMBEDDED "prelude/") || file.starts_with(CJ_EMBEDDED "clang/") ||
         file.starts_with(CJ_EMBEDDED "program/");
}

} // namespace

// A precompiled header would lose all this. There the error stays, so that none is made.
WRAP(OverloadKind, overloadCheck,
     "_ZN5clang4Sema13CheckOverloadEPNS_5ScopeEPNS_12FunctionDeclERKNS_12LookupResultERPNS_"
     "9NamedDeclEb",
     Sema *sema, Scope *scope, FunctionDecl *function, const LookupResult &earlier,
     NamedDecl *&match, bool inClass) {
  const ActiveSource &active = ActiveSource::get();
  // To nvcc, a declaration with other qualifiers is the same function. Clang overloads on them, and
  // CCCL uses that.
  auto &language = const_cast<LangOptions &>(sema->getLangOpts());
  bool cuda = language.CUDA;
  if (active.source.is_program && !isInCccl(*function)) language.CUDA = false;
  OverloadKind kind = real_overloadCheck(sema, scope, function, earlier, match, inClass);
  language.CUDA = cuda;
  if (kind != OverloadKind::Match || function->getLocation() != active.beingDefined ||
      !compilesCuda(sema->getLangOpts()) || sema->TUKind != TU_Complete ||
      !function->getIdentifier() || function->isInExternCContext())
    return kind;
  const auto *ours = dyn_cast<FunctionDecl>(match->getUnderlyingDecl());
  if (!ours || !(ours = ours->getDefinition()) || !isInPrelude(*ours)) return kind;
  match->clearIdentifierNamespace();
  StringRef tag = "own";
  function->addAttr(AbiTagAttr::CreateImplicit(sema->Context, &tag, 1));
  if (sema->Context.hasSameUnqualifiedType(ours->getReturnType(), function->getReturnType()))
    active.replaced.emplace_back(ours, function);
  match = nullptr;
  return OverloadKind::Overload;
}

} // namespace cj
