// Clang instantiates a constant member of a template where it is first used, and does not try again
// if the member is only defined further down. NVRTC does, so we try again at the end of the source.
#include "bridge/clang/hooks/wrap.h"

#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {

WRAP(void, variableInstantiation,
     "_ZN5clang4Sema29InstantiateVariableDefinitionENS_14SourceLocationEPNS_7VarDeclEbbb",
     Sema *sema, SourceLocation at, VarDecl *variable, bool recursive, bool required, bool atEnd) {
  real_variableInstantiation(sema, at, variable, recursive, required, atEnd);
  if (!atEnd && !variable->getDefinition() && !variable->getAnyInitializer() &&
      variable->getTemplateSpecializationKind() == TSK_ImplicitInstantiation)
    sema->PendingInstantiations.emplace_back(variable, at);
}

} // namespace cj
