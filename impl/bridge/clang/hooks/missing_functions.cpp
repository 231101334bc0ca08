// NVRTC lets a template call std::f where there is no such function, as long as the template is
// never instantiated.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/DeclSpec.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

WRAP(ExprResult, nameExpression,
     "_ZN5clang4Sema17ActOnIdExpressionEPNS_5ScopeERNS_12CXXScopeSpecENS_14SourceLocationERNS_"
     "13UnqualifiedIdEbbPNS_27CorrectionCandidateCallbackEbPNS_5TokenE",
     Sema *sema, Scope *scope, CXXScopeSpec &qualifier, SourceLocation templateKeyword,
     UnqualifiedId &id, bool called, bool addressTaken, CorrectionCandidateCallback *typos,
     bool inAssembly, Token *keyword) {
  bool candidate = shortcutsAllowed() && called && qualifier.isValid() &&
                   sema->getCurFunctionDecl() && sema->CurContext->isDependentContext() &&
                   id.getKind() == UnqualifiedIdKind::IK_Identifier;
  DeclContext *space = candidate ? sema->computeDeclContext(qualifier) : nullptr;
  if (space && space->isNamespace()) {
    LookupResult found(*sema, id.Identifier, id.StartLocation, Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    if (!sema->LookupQualifiedName(found, space)) {
      reportShortcut();
      return UnresolvedLookupExpr::Create(
          sema->Context, nullptr, qualifier.getWithLocInContext(sema->Context),
          found.getLookupNameInfo(), /*RequiresADL=*/false, found.begin(), found.end(),
          /*KnownDependent=*/true, /*KnownInstantiationDependent=*/true);
    }
  }
  return real_nameExpression(sema, scope, qualifier, templateKeyword, id, called, addressTaken,
                             typos, inAssembly, keyword);
}

} // namespace cj
