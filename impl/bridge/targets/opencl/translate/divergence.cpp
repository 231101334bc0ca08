// Finds the values that differ between a block's threads, and the calls that depend on them.
#include "bridge/targets/opencl/translate/analysis.h"

using namespace clang;

namespace cj {
namespace {

StringRef nameOf(const Call &call) {
  return call && call.function->getIdentifier() ? call.function->getName() : "";
}

// CUDA requires all of a block's threads to reach this call together.
bool isBarrier(const Stmt *statement) { return nameOf(callOf(statement)) == "__syncthreads"; }

const Expr *conditionOf(const Stmt *statement) {
  switch (statement->getStmtClass()) {
  case Stmt::IfStmtClass:
    return cast<IfStmt>(statement)->getCond();
  case Stmt::ForStmtClass:
    return cast<ForStmt>(statement)->getCond();
  case Stmt::WhileStmtClass:
    return cast<WhileStmt>(statement)->getCond();
  case Stmt::DoStmtClass:
    return cast<DoStmt>(statement)->getCond();
  case Stmt::SwitchStmtClass:
    return cast<SwitchStmt>(statement)->getCond();
  case Stmt::ConditionalOperatorClass:
    return cast<ConditionalOperator>(statement)->getCond();
  default:
    const auto *binary = dyn_cast<BinaryOperator>(statement);
    return binary && binary->isLogicalOp() ? binary->getLHS() : nullptr;
  }
}

} // namespace

struct Divergence::Walk {
  const FunctionDecl *function;
  bool someHaveLeft = false; // by a return or a goto
  SmallVector<const Stmt *> loops;
};

bool Divergence::varies(const Stmt *expression) const {
  return anyWithin(expression, [&](const Stmt *part) {
    if (const VarDecl *variable = variableOf(part))
      return varying.contains(variable) ||
             (variable->getIdentifier() && variable->getName() == "threadIdx");
    Call call = callOf(part);
    if (spaces.isUsers(call)) return varying.contains(call.function);
    StringRef name = nameOf(call);
    return isa<CXXThisExpr>(part) || name.starts_with("atomic") || name.ends_with("_sync");
  });
}

// Marks the local variables behind an lvalue as varying. Shared and global memory are not marked,
// because there one address has the same value for all threads.
void Divergence::taint(const Expr *lvalue) {
  anyWithin(lvalue, [&](const Stmt *part) {
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(part))
      return taint(element->getBase()), true;
    if (const auto *choice = dyn_cast<ConditionalOperator>(part))
      return taint(choice->getTrueExpr()), taint(choice->getFalseExpr()), true;
    if (const VarDecl *variable = variableOf(part); variable && variable->hasLocalStorage())
      varying.insert(variable);
    const auto *load = dyn_cast<ImplicitCastExpr>(part);
    return load && load->getCastKind() == CK_LValueToRValue;
  });
}

void Divergence::visitCall(const Stmt *statement, const Call &call, bool apart, const Walk &walk) {
  bool late = calledAfterReturn.contains(walk.function) ||
              (walk.someHaveLeft && walk.function->hasAttr<CUDAGlobalAttr>());
  if (apart) divergent.insert(statement);
  if (late) afterReturn.insert(statement);
  const auto *method = dyn_cast<CXXMethodDecl>(call.function);
  if (call.object && method && !method->isConst()) taint(call.object);
  for (auto [parameter, value] : llvm::zip(call.function->parameters(), call.arguments)) {
    QualType type = parameter->getType();
    if (type->isLValueReferenceType() && !type->getPointeeType().isConstQualified()) taint(value);
    if (varies(value)) varying.insert(parameter);
  }
  if (!spaces.isUsers(call)) return;
  functions.insert(call.function);
  if (apart) calledApart.insert(call.function);
  if (late) calledAfterReturn.insert(call.function);
}

void Divergence::visit(const Stmt *statement, bool apart, Walk &walk) {
  if (stackIsLow()) return;
  const auto *block = dyn_cast<CompoundStmt>(statement);
  if (block && llvm::any_of(block->body(), isBarrier)) apart = false;
  const auto *unary = dyn_cast<UnaryOperator>(statement);
  const auto *binary = dyn_cast<BinaryOperator>(statement);
  const auto *decay = dyn_cast<ImplicitCastExpr>(statement);
  bool alone =
      apart || walk.someHaveLeft || (!walk.loops.empty() && varying.contains(walk.loops.back()));
  if (const auto *group = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : group->decls()) {
      const auto *variable = dyn_cast<VarDecl>(declaration);
      if (!variable || !variable->hasInit()) continue;
      if (variable->getType()->isReferenceType()) taint(variable->getInit());
      if (varies(variable->getInit())) varying.insert(variable);
    }
  } else if (binary && binary->isAssignmentOp() && (apart || varies(binary))) {
    taint(binary->getLHS());
  } else if (unary && (unary->getOpcode() == UO_AddrOf ||
                       (unary->isIncrementDecrementOp() && (apart || varies(unary))))) {
    taint(unary->getSubExpr());
  } else if (decay && decay->getCastKind() == CK_ArrayToPointerDecay) {
    taint(decay->getSubExpr());
  } else if (isa<BreakStmt, ContinueStmt>(statement) && apart) {
    for (const Stmt *loop : llvm::reverse(walk.loops)) {
      varying.insert(loop);
      if (isa<BreakStmt>(statement) || !isa<SwitchStmt>(loop)) break;
    }
  } else if (Call call = callOf(statement)) {
    visitCall(statement, call, alone || calledApart.contains(walk.function), walk);
  }

  bool loops = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt>(statement);
  const Expr *condition = conditionOf(statement);
  bool splits = (condition && varies(condition)) || varying.contains(statement);
  if (loops) walk.loops.push_back(statement);
  for (const Stmt *part : partsOf(statement))
    visit(part, apart || (splits && (loops || part != condition)), walk);
  if (loops) walk.loops.pop_back();

  if (!isa<ReturnStmt, GotoStmt>(statement)) return;
  if (apart || varies(statement)) varying.insert(walk.function);
  if (apart) varying.insert(walk.loops.begin(), walk.loops.end());
  if (apart && isa<GotoStmt>(statement)) varying.insert(walk.function->getBody());
  walk.someHaveLeft |= apart;
}

void Divergence::solve(ArrayRef<const FunctionDecl *> kernels) {
  functions.insert(kernels.begin(), kernels.end());
  auto known = [&] {
    return functions.size() + varying.size() + calledApart.size() + calledAfterReturn.size();
  };
  for (size_t before = 0; std::exchange(before, known()) != known();)
    for (size_t i = 0; i < functions.size(); i++) { // the list grows during the loop
      Walk walk{functions[i], false, {}};
      for (const Stmt *part : partsOf(*functions[i])) visit(part, false, walk);
    }
}

} // namespace cj
