// Changes which initialisers a __shared__ or static variable may have.
//
// A __shared__ variable may have a type with a default constructor, and stays uninitialised as
// under NVRTC. Clang's code generator never initialises it either.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace cj {
namespace {

// Whether some thread would have to run code to initialise a static variable of a function.
bool hasDynamicInitializer(SemaCUDA &cuda, VarDecl &variable) {
  const Expr *initializer = variable.getInit();
  if (!variable.isStaticLocal() || !initializer || variable.isTemplated() ||
      variable.hasAttr<CUDASharedAttr>() || initializer->isValueDependent())
    return false;
  const auto *construction = dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit());
  if (construction &&
      cuda.isEmptyConstructor(variable.getLocation(), construction->getConstructor()))
    return false;
  return !variable.evaluateValue() &&
         !initializer->isConstantInitializer(variable.getASTContext(),
                                             variable.getType()->isReferenceType());
}

} // namespace

WRAP(void, initializerCheck, "_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE",
     SemaCUDA *cuda, VarDecl *variable) {
  const Expr *initializer = variable->getInit();
  const auto *construction =
      initializer ? dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit()) : nullptr;
  if (variable->hasAttr<CUDASharedAttr>() && construction &&
      construction->getConstructor()->isDefaultConstructor())
    return;
  real_initializerCheck(cuda, variable);
  // Threads would race to initialise such a variable. That is an error only if code is generated
  // for it, so we mark it here, and annotations.cpp reports it.
  if (cuda->getLangOpts().CUDAIsDevice && !variable->isInvalidDecl() &&
      hasDynamicInitializer(*cuda, *variable))
    variable->addAttr(AnnotateAttr::CreateImplicit(
        variable->getASTContext(), dynamicInitializerNote, nullptr, 0, variable->getLocation()));
}

} // namespace cj
