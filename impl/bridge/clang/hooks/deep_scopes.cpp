// Each `else if` opens two more scopes, and Clang walks through all of them to look up a name. Deep
// in such a chain, we answer at once if the name's innermost declaration is a variable of the
// function that is being parsed. Such a variable hides every other meaning of the name.
#include "bridge/clang/hooks/wrap.h"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

WRAP(bool, parsedName,
     "_ZN5clang4Sema16LookupParsedNameERNS_12LookupResultEPNS_5ScopeEPNS_12CXXScopeSpecENS_"
     "8QualTypeEbb",
     Sema *sema, LookupResult &result, Scope *scope, CXXScopeSpec *qualifier, QualType object,
     bool createsBuiltins, bool entering) {
  constexpr unsigned deep = 64;
  if (scope && scope->getDepth() > deep && scope == sema->getCurScope() && object.isNull() &&
      (!qualifier || qualifier->isEmpty()) && result.getLookupKind() == Sema::LookupOrdinaryName &&
      !result.isForRedeclaration()) {
    auto first = sema->IdResolver.begin(result.getLookupName());
    auto *variable = first == sema->IdResolver.end() ? nullptr : dyn_cast<VarDecl>(*first);
    if (variable && variable->hasLocalStorage() && variable->getDeclContext() == sema->CurContext &&
        !variable->isPlaceholderVar(sema->getLangOpts())) {
      result.addDecl(variable);
      result.resolveKind();
      return true;
    }
  }
  return real_parsedName(sema, result, scope, qualifier, object, createsBuiltins, entering);
}

} // namespace cj
