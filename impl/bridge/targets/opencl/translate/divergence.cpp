// Finds the values that differ between a block's threads, and the calls that depend on them.
#include "bridge/targets/opencl/translate/analysis.h"

using namespace clang;

namespace cj {
namespace {

// CUDA requires all of a block's threads to reach this call together.
bool isBarrier(const Stmt *statement) {
  if (const auto *value = dyn_cast<Expr>(statement)) statement = unwrap(value);
  if (calledName(statement) == "__syncthreads") return true;
  Call call = callOf(statement);
  const auto *body = call ? dyn_cast_or_null<CompoundStmt>(call.function->getBody()) : nullptr;
  return body && body->size() == 1 && !stackIsLow() && isBarrier(body->body_front());
}

// A lambda may be called by only some threads, and each instance of a generic one has its own body.
bool changesCapture(const LambdaExpr &lambda, const VarDecl *variable) {
  return !variable || lambda.isGenericLambda() || !onlyReads(*lambda.getCallOperator(), *variable);
}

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
    StringRef name = calledName(part);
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
  bool alone = apart || walk.someHaveLeft ||
               (!walk.loops.empty() && varying.contains(walk.loops.back()) &&
                !shared.contains(walk.loops.back()));
  if (const auto *group = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : group->decls()) {
      const auto *variable = dyn_cast<VarDecl>(declaration);
      if (!variable || !variable->hasInit()) continue;
      if (variable->getType()->isReferenceType()) taint(variable->getInit());
      if (varies(variable->getInit())) varying.insert(variable);
    }
  } else if (isa<InitListExpr, LambdaExpr>(statement)) {
    // A reference member can change what it refers to.
    for (const Stmt *part : partsOf(statement))
      if (cast<Expr>(part)->isGLValue() && !cast<Expr>(part)->getType().isConstQualified() &&
          (isa<InitListExpr>(statement) ||
           changesCapture(*cast<LambdaExpr>(statement), variableOf(part))))
        taint(cast<Expr>(part));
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
  bool splits = !shared.contains(statement) &&
                ((condition && varies(condition)) || varying.contains(statement));
  if (loops) walk.loops.push_back(statement);
  for (const Stmt *part : partsOf(statement))
    visit(part, apart || (splits && (loops || part != condition)), walk);
  if (loops) walk.loops.pop_back();

  if (!isa<ReturnStmt, GotoStmt>(statement) || shared.contains(statement)) return;
  if (apart || varies(statement)) varying.insert(walk.function);
  if (apart) varying.insert(walk.loops.begin(), walk.loops.end());
  if (apart && isa<GotoStmt>(statement)) varying.insert(walk.function->getBody());
  walk.someHaveLeft |= apart;
}

void Divergence::solve(ArrayRef<const FunctionDecl *> kernels) {
  functions.insert(kernels.begin(), kernels.end());
  settle();
  chooseRegions();
  // A region is of no use, and may be unsafe, if only some threads reach its start.
  for (size_t before = 0; std::exchange(before, regions.size()) != regions.size();) {
    divergent.clear(), afterReturn.clear(), calledApart.clear(), calledAfterReturn.clear();
    shared.clear(), agreed.clear();
    for (const Region &region : llvm::make_second_range(regions)) {
      shared.insert_range(region.shared);
      agreed.insert_range(region.agreed);
    }
    settle();
    for (auto &[start, region] : llvm::make_early_inc_range(regions))
      if (llvm::any_of(region.shared, [&](const Stmt *part) { return divergent.contains(part); }))
        regions.erase(start);
  }
}

void Divergence::chooseRegions() {
  auto isStranded = [&](const Stmt *part) {
    return (afterReturn.contains(part) || divergent.contains(part)) && meets(spaces, part);
  };
  auto isReturn = [](const Stmt *part) { return isa<ReturnStmt>(part); };
  auto take = [&](const Stmt *start, ArrayRef<const Stmt *> statements, bool withReturns) {
    std::optional<Region> region = makeRegion(spaces, *this, statements, withReturns);
    return region && regions.try_emplace(start, std::move(*region)).second;
  };
  for (const FunctionDecl *function : functions) {
    const auto *body = dyn_cast_or_null<CompoundStmt>(function->getBody());
    if (!body || !anyWithin(body, isStranded)) continue;
    SmallVector<const Stmt *> left(body->body());
    if (function->hasAttr<CUDAGlobalAttr>()) {
      // The region runs from the first return to the last meeting.
      auto *first =
          llvm::find_if(left, [&](const Stmt *part) { return anyWithin(part, isReturn); });
      auto *end = llvm::find_if(llvm::reverse(left), [&](const Stmt *part) {
                    return meets(spaces, part);
                  }).base();
      if (first < end &&
          anyWithin(
              body,
              [&](const Stmt *part) {
                return afterReturn.contains(part) && meets(spaces, part);
              }) &&
          take(body, {first, end}, true))
        left.erase(first, end);
    }
    while (!left.empty()) {
      const Stmt *part = left.pop_back_val();
      const auto *choice = dyn_cast<IfStmt>(part);
      // A barrier in an `if` statement shows that all threads take the same branch.
      if (!choice || !varies(choice->getCond()) || anyWithin(choice, isBarrier) ||
          !anyWithin(choice, isStranded) || !take(choice, {choice}, false))
        llvm::append_range(left, partsOf(part));
    }
  }
}

void Divergence::settle() {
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
