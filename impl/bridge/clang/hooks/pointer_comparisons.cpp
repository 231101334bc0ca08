// NVRTC lets `pointer > 0` compare with the null pointer, as C++ once did.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

void makeZeroAPointer(Sema &sema, Expr *&left, Expr *&right) {
  if (!compilesCuda(sema.getLangOpts())) return;
  for (auto [zero, pointer] : {std::pair(&left, right), std::pair(&right, left)}) {
    const auto *literal = dyn_cast<IntegerLiteral>((*zero)->IgnoreParens());
    if (literal && literal->getValue().isZero() && pointer->getType()->isPointerType() &&
        !pointer->isTypeDependent())
      *zero =
          sema.ImpCastExprToType(*zero, pointer->getType().getUnqualifiedType(), CK_NullToPointer)
              .get();
  }
}

} // namespace

WRAP(ExprResult, parsedOperator,
     "_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_",
     Sema *sema, Scope *scope, SourceLocation at, tok::TokenKind kind, Expr *left, Expr *right) {
  if (llvm::is_contained({tok::less, tok::lessequal, tok::greater, tok::greaterequal}, kind))
    makeZeroAPointer(*sema, left, right);
  return real_parsedOperator(sema, scope, at, kind, left, right);
}

// Clang builds the operators of an instantiation with this function. A failure to substitute must
// stay one, because templates use it to find out what a type can do.
WRAP(ExprResult, instantiatedOperator,
     "_ZN5clang4Sema10BuildBinOpEPNS_5ScopeENS_14SourceLocationENS_18BinaryOperatorKindEPNS_"
     "4ExprES6_b",
     Sema *sema, Scope *scope, SourceLocation at, BinaryOperatorKind kind, Expr *left, Expr *right,
     bool inFold) {
  if (BinaryOperator::isRelationalOp(kind) && !sema->isSFINAEContext())
    makeZeroAPointer(*sema, left, right);
  return real_instantiatedOperator(sema, scope, at, kind, left, right, inFold);
}

} // namespace cj
