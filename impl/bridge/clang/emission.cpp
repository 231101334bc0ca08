// Tells Clang's code generator, through the declarations, what to emit and what it may assume.
#include "bridge/clang/declarations.h"
#include "bridge/clang/internal.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace cj {
namespace {

// Returns the pointer parameter that a value refers to, ignoring casts and offsets, or null.
ParmVarDecl *parameterUnder(Expr *value) {
  value = value->IgnoreParenCasts();
  if (auto *sum = dyn_cast<BinaryOperator>(value); sum && sum->isAdditiveOp())
    return parameterUnder(sum->getLHS());
  auto *name = dyn_cast<DeclRefExpr>(value);
  return name && name->getDecl()->getType()->isPointerType()
             ? dyn_cast<ParmVarDecl>(name->getDecl())
             : nullptr;
}

size_t countUses(const Stmt *body, const ParmVarDecl *parameter) {
  size_t count = 0;
  for (SmallVector<const Stmt *> left{body}; !left.empty();) {
    const Stmt *statement = left.pop_back_val();
    if (!statement) continue;
    if (const auto *name = dyn_cast<DeclRefExpr>(statement)) count += name->getDecl() == parameter;
    llvm::append_range(left, statement->children());
  }
  return count;
}

// Clang ignores __restrict__ on a local variable. The promise covers the variable's whole block. So
// if the variable is in the function's outermost block, and a parameter is used only to initialise
// it, we can mark that parameter as __restrict__ instead.
void restrictParameters(FunctionDecl &function) {
  auto *body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  if (!body || isa<CXXConstructorDecl>(function)) return;
  for (Stmt *statement : body->body()) {
    auto *group = dyn_cast<DeclStmt>(statement);
    if (!group) continue;
    for (Decl *declaration : group->decls()) {
      auto *local = dyn_cast<VarDecl>(declaration);
      if (!local || !local->getType().isRestrictQualified() || !local->getType()->isPointerType() ||
          !local->hasInit())
        continue;
      ParmVarDecl *parameter = parameterUnder(local->getInit());
      if (parameter && countUses(body, parameter) == 1)
        parameter->setType(parameter->getType().withRestrict());
    }
  }
}

// The host may use a static or const variable that no kernel uses, so Clang must still emit it.
// NVRTC also keeps a constant that has no qualifier.
bool hostMayUse(const VarDecl &variable, const cj_bridge_lowering &lowering) {
  const SourceManager &sources = variable.getASTContext().getSourceManager();
  const Attr *space = variable.getAttr<CUDADeviceAttr>();
  if (!space) space = variable.getAttr<CUDAConstantAttr>();
  if (!space || variable.isExternallyVisible() || variable.isTemplated() ||
      (lowering.relocatable && !lowering.as_nvrtc))
    return false;
  if (!variable.getType().isConstant(variable.getASTContext())) return true;
  if (sources.isInSystemHeader(variable.getLocation())) return false;
  // The qualifier that -default-device adds is written in one of our headers.
  bool isMarked = !space->isImplicit() && !sources.isInSystemHeader(space->getLocation());
  return isMarked ||
         (lowering.as_nvrtc && variable.getDeclContext()->getRedeclContext()->isTranslationUnit());
}

} // namespace

void prepareEmission(Decl *declaration, const cj_bridge_lowering &lowering,
                     std::vector<const VarDecl *> &externs) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (Decl *inner : cast<DeclContext>(declaration)->noload_decls())
      prepareEmission(inner, lowering, externs);
  } else if (auto *function = dyn_cast<FunctionDecl>(declaration)) {
    if (!function->doesThisDeclarationHaveABody()) return;
    if (!function->hasAttr<CUDADeviceAttr>() && !function->hasAttr<CUDAGlobalAttr>()) return;
    restrictParameters(*function);
    // Only kernels are called from outside, so we make the other functions inline. Clang generates
    // code for an inline function only if it is used, which saves most of the work on a large
    // library of device functions.
    if (!function->hasAttr<CUDAGlobalAttr>() &&
        (!lowering.relocatable || isNameFunction(*function)))
      function->setImplicitlyInline();
  } else if (auto *variable = dyn_cast<VarDecl>(declaration)) {
    if (hostMayUse(*variable, lowering))
      variable->addAttr(UsedAttr::CreateImplicit(variable->getASTContext()));
    if (!lowering.relocatable && isUndefinedExtern(*variable)) externs.push_back(variable);
  }
}

} // namespace cj
