// Queries on Clang's syntax tree that all parts of the translator use.
#include "bridge/targets/opencl/translate/analysis.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace cj {

Call callOf(const Stmt *statement) {
  Call call;
  if (const auto *made = dyn_cast<CXXConstructExpr>(statement)) {
    call.function = made->getConstructor();
    llvm::append_range(call.arguments, made->arguments());
  } else if (const auto *plain = dyn_cast<CallExpr>(statement)) {
    call.function = plain->getDirectCallee();
    llvm::append_range(call.arguments, plain->arguments());
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(plain)) {
      call.object = member->getImplicitObjectArgument();
    } else if (isa<CXXOperatorCallExpr>(plain) && isa_and_nonnull<CXXMethodDecl>(call.function)) {
      call.object = call.arguments.front();
      call.arguments.erase(call.arguments.begin());
    }
  }
  if (call.function && call.function->getDefinition())
    call.function = call.function->getDefinition();
  return call;
}

const Expr *unwrap(const Expr *expression) {
  for (const Expr *before = nullptr; before != expression;) {
    before = expression;
    expression = expression->IgnoreParens();
    const auto *cast = dyn_cast<ImplicitCastExpr>(expression);
    const auto *call = dyn_cast<CallExpr>(expression);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (callee && callee->getIdentifier() && call->getNumArgs() == 1 && call->isGLValue() &&
        llvm::is_contained({"move", "forward"}, callee->getName()) &&
        callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation()))
      expression = call->getArg(0);
    else if ((cast && cast->getCastKind() == CK_NoOp) ||
             isa<FullExpr, CXXBindTemporaryExpr, CXXDefaultArgExpr, CXXDefaultInitExpr>(expression))
      expression = llvm::cast<Expr>(partsOf(expression).front());
  }
  return expression;
}

SmallVector<const Stmt *> partsOf(const Stmt *statement) {
  if (const auto *given = dyn_cast<CXXDefaultArgExpr>(statement)) return {given->getExpr()};
  if (const auto *given = dyn_cast<CXXDefaultInitExpr>(statement)) return {given->getExpr()};
  if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
    return SmallVector<const Stmt *>(lambda->capture_inits());
  SmallVector<const Stmt *> parts;
  llvm::copy_if(statement->children(), std::back_inserter(parts),
                [](const Stmt *part) { return part; });
  return parts;
}

SmallVector<const Stmt *> partsOf(const FunctionDecl &function) {
  SmallVector<const Stmt *> parts;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      parts.push_back(initializer->getInit());
  if (function.getBody()) parts.push_back(function.getBody());
  return parts;
}

bool anyWithin(const Stmt *statement, llvm::function_ref<bool(const Stmt *)> test) {
  for (SmallVector<const Stmt *> left{statement}; !left.empty();) {
    const Stmt *next = left.pop_back_val();
    if (test(next)) return true;
    llvm::append_range(left, partsOf(next));
  }
  return false;
}

const VarDecl *variableOf(const Stmt *statement) {
  const auto *name = dyn_cast<DeclRefExpr>(statement);
  const auto *member = dyn_cast<MemberExpr>(statement);
  const auto *variable = dyn_cast_or_null<VarDecl>(name     ? name->getDecl()
                                                   : member ? member->getMemberDecl()
                                                            : nullptr);
  return variable && variable->hasGlobalStorage() ? variable->getCanonicalDecl() : variable;
}

StringRef calledName(const Stmt *statement) {
  Call call = callOf(statement);
  return call && call.function->getIdentifier() ? call.function->getName() : "";
}

const FieldDecl *captureOf(const FunctionDecl *function, const VarDecl *variable) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(function);
  if (!method || !method->getParent()->isLambda()) return nullptr;
  for (auto [capture, field] :
       llvm::zip(method->getParent()->captures(), method->getParent()->fields()))
    if (capture.capturesVariable() && capture.getCapturedVar() == variable) return field;
  return nullptr;
}

bool isReferenceField(const Decl *declaration) {
  return isa_and_nonnull<FieldDecl>(declaration) &&
         cast<FieldDecl>(declaration)->getType()->isReferenceType();
}

SmallVector<const CXXRecordDecl *> storedBases(const RecordDecl &record) {
  SmallVector<const CXXRecordDecl *> found;
  if (const auto *type = dyn_cast_or_null<CXXRecordDecl>(record.getDefinition()))
    for (const CXXBaseSpecifier &base : type->bases())
      if (!base.getType()->getAsCXXRecordDecl()->isEmpty())
        found.push_back(base.getType()->getAsCXXRecordDecl());
  return found;
}

bool isFixed(const VarDecl &variable) {
  return variable.hasGlobalStorage() && variable.getType().isConstant(variable.getASTContext()) &&
         variable.getAnyInitializer() && !variable.hasAttr<CUDASharedAttr>();
}

bool isDynamic(const VarDecl &variable) {
  return storageOf(variable) == 'l' && variable.hasExternalStorage();
}

bool isEnumerator(const VarDecl &variable) {
  return isFixed(variable) && variable.getType()->isSpecificBuiltinType(BuiltinType::Int);
}

StringRef nameOfSpace(char letter) {
  return letter == 'p'   ? "private"
         : letter == 'l' ? "local"
         : letter == 'c' ? "constant"
                         : "global";
}

char storageOf(const VarDecl &variable) {
  if (variable.hasAttr<CUDASharedAttr>()) return 'l';
  if (variable.hasLocalStorage() || isEnumerator(variable) ||
      variable.getASTContext().getSourceManager().isInSystemHeader(variable.getLocation()))
    return 'p';
  return isFixed(variable) || variable.getMostRecentDecl()->hasAttr<CUDAConstantAttr>() ? 'c' : 'g';
}

bool onlyReads(const FunctionDecl &function, const VarDecl &variable) {
  auto isPartOfIt = [&](const Expr *place) {
    for (;;) {
      place = place->IgnoreParens();
      const auto *member = dyn_cast<MemberExpr>(place);
      const auto *element = dyn_cast<ArraySubscriptExpr>(place);
      if (member && !member->isArrow()) place = member->getBase();
      else if (element && element->getBase()->IgnoreImpCasts()->getType()->isArrayType())
        place = element->getBase()->IgnoreImpCasts();
      else return variableOf(place) == &variable;
    }
  };
  int otherUses = 0;
  anyWithin(function.getBody(), [&](const Stmt *part) {
    const auto *conversion = dyn_cast<ImplicitCastExpr>(part);
    bool reads =
        conversion &&
        (conversion->getCastKind() == CK_LValueToRValue ||
         (conversion->getCastKind() == CK_NoOp && conversion->getType().isConstQualified()));
    otherUses += (variableOf(part) == &variable) - (reads && isPartOfIt(conversion->getSubExpr()));
    return false;
  });
  return !otherUses;
}

} // namespace cj
