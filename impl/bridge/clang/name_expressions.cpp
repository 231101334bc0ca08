// Reads the functions that compile/names.c appends to the source for the user's name expressions.
#include "bridge/clang/declarations.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace cj {

bool isNameFunction(const FunctionDecl &function) {
  return function.getIdentifier() && function.getName().starts_with(CJ_NAME_FUNCTION);
}

const ValueDecl *namedBy(const FunctionDecl &function) {
  const auto *body = dyn_cast<CompoundStmt>(function.getBody());
  const auto *expression = body && body->size() == 1 ? dyn_cast<Expr>(body->body_front()) : nullptr;
  if (!expression) return nullptr;
  expression = expression->IgnoreParenCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(expression))
    if (address->getOpcode() == UO_AddrOf) expression = address->getSubExpr()->IgnoreParens();
  const auto *reference = dyn_cast<DeclRefExpr>(expression);
  if (!reference) return nullptr;
  const ValueDecl *named = reference->getDecl();
  if (!function.getLangOpts().CUDA)
    return isa<FunctionDecl, VarDecl>(named) && !isa<CXXConstructorDecl>(named) ? named : nullptr;
  bool loadable = isa<VarDecl>(named)
                      ? !named->hasAttr<CUDASharedAttr>() &&
                            (named->hasAttr<CUDADeviceAttr>() || named->hasAttr<CUDAConstantAttr>())
                      : named->hasAttr<CUDAGlobalAttr>();
  return loadable ? named : nullptr;
}

} // namespace cj
