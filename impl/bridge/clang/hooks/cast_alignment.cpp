// Tuned kernels write *(float4 *)&array[i] to move 16 bytes with one instruction. Clang keeps the
// alignment of the array through such a cast, and so splits the access. NVRTC takes the cast's
// word for it, as C++ allows, and so do we for a GPU. passes/align_for_accesses.cpp then aligns the
// array.
//
// Clang knows only a pointer's type once a unary plus has been applied to it. We add one just
// before a function's code is generated, so that nothing else sees it.
#include "bridge/clang/hooks/hooks.h"
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/GlobalDecl.h>

using namespace clang;

namespace cj {
namespace {

Expr *apply(ASTContext &context, UnaryOperatorKind kind, Expr *operand, QualType type) {
  return UnaryOperator::Create(context, operand, kind, type,
                               kind == UO_Deref ? VK_LValue : VK_PRValue, OK_Ordinary,
                               operand->getBeginLoc(), false, {});
}

bool isStricter(const ASTContext &context, QualType to, QualType from) {
  return to->isObjectType() && !to->isIncompleteType() &&
         (from->isIncompleteType() || !from->isObjectType() ||
          context.getTypeAlign(to) > context.getTypeAlign(from));
}

void trustCast(ASTContext &context, ExplicitCastExpr &cast) {
  Expr *operand = cast.getSubExpr();
  QualType from = operand->getType();
  QualType to = cast.getType();
  if (cast.getCastKind() == CK_BitCast && to->isPointerType() && from->isPointerType() &&
      isStricter(context, to->getPointeeType(), from->getPointeeType())) {
    cast.setSubExpr(apply(context, UO_Plus, operand, from));
  } else if (cast.getCastKind() == CK_LValueBitCast && operand->isOrdinaryOrBitFieldObject() &&
             isStricter(context, to, from)) {
    QualType pointer = context.getPointerType(to);
    Expr *address = ImplicitCastExpr::Create(
        context, pointer, CK_BitCast,
        apply(context, UO_AddrOf, operand, context.getPointerType(from)), nullptr, VK_PRValue, {});
    cast.setSubExpr(apply(context, UO_Deref, apply(context, UO_Plus, address, pointer), to));
  }
}

} // namespace

WRAP(void, functionCode,
     "_ZN5clang7CodeGen15CodeGenFunction12GenerateCodeENS_10GlobalDeclEPN4llvm8FunctionERKNS0_"
     "14CGFunctionInfoE",
     void *generator, GlobalDecl global, void *code, const void *signature) {
  const auto *function = cast<FunctionDecl>(global.getDecl());
  const ActiveSource &active = ActiveSource::get();
  SmallVector<Stmt *> left;
  // --check must find the accesses that are misaligned on a GPU.
  if ((active.job.target.kind == CJ_TARGET_GPU || active.job.lowering.check) &&
      active.source.language == CJ_SOURCE_CUDA)
    left.push_back(function->getBody());
  while (!left.empty()) {
    Stmt *statement = left.pop_back_val();
    if (!statement) continue;
    // The body of a lambda is a function of its own, and may be a template.
    if (auto *lambda = dyn_cast<LambdaExpr>(statement))
      llvm::append_range(left, lambda->capture_inits());
    else llvm::append_range(left, statement->children());
    if (auto *conversion = dyn_cast<ExplicitCastExpr>(statement))
      trustCast(function->getASTContext(), *conversion);
  }
  real_functionCode(generator, global, code, signature);
}

} // namespace cj
