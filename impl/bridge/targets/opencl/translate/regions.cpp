// Decides whether the threads that would skip some code can run through it instead, with guards.
// Such a thread must reach each barrier and shuffle as often as the others, and have no other
// effect. guarded.cpp writes the result.
#include "bridge/targets/opencl/translate/analysis.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace cj {
namespace {

bool isMeeting(const Spaces &spaces, const Stmt *part) {
  StringRef name = calledName(part);
  return name.starts_with("__") && (name.starts_with("__sync") || name.ends_with("_sync")) &&
         !spaces.isUsers(callOf(part));
}

const Expr *targetOf(const Stmt *part) {
  if (const auto *binary = dyn_cast<BinaryOperator>(part))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto *unary = dyn_cast<UnaryOperator>(part);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

bool hasReturn(const Stmt *statement) {
  return anyWithin(statement, [](const Stmt *part) { return isa<ReturnStmt>(part); });
}

// Whether the statement has a break or a continue that leads out of it.
bool jumpsOut(const Stmt *statement, bool inSwitch = false) {
  if (isa<ContinueStmt>(statement) || (isa<BreakStmt>(statement) && !inSwitch) || stackIsLow())
    return true;
  return !isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, Expr>(statement) &&
         llvm::any_of(partsOf(statement), [&](const Stmt *part) {
           return jumpsOut(part, inSwitch || isa<SwitchStmt>(statement));
         });
}

class Planner {
public:
  Planner(const Spaces &spaces, const Divergence &divergence, ArrayRef<const Stmt *> statements)
      : spaces(spaces), divergence(divergence) {
    region.statements.assign(statements);
  }

  bool plan(const Stmt *statement) {
    if (stackIsLow() || jumpsOut(statement)) return false;
    if (const auto *group = dyn_cast<DeclStmt>(statement)) return planDeclarations(*group);
    if (!meets(spaces, statement)) {
      anyWithin(statement, [&](const Stmt *part) {
        if (isa<ReturnStmt>(part)) region.shared.insert(part);
        return false;
      });
      return true;
    }
    if (const auto *value = dyn_cast<Expr>(statement)) return planCalls(value);
    region.shared.insert(statement);
    if (const auto *hinted = dyn_cast<AttributedStmt>(statement)) return plan(hinted->getSubStmt());
    if (const auto *block = dyn_cast<CompoundStmt>(statement))
      return llvm::all_of(block->body(), [&](const Stmt *part) { return plan(part); });
    if (const auto *choice = dyn_cast<IfStmt>(statement)) {
      if (choice->getInit() || choice->getConditionVariable() || meets(spaces, choice->getCond()))
        return false;
      if (choice->isConstexpr()) return false;
      agreeOn(choice->getCond());
      return plan(choice->getThen()) && (!choice->getElse() || plan(choice->getElse()));
    }
    const auto *loop = dyn_cast<ForStmt>(statement);
    return loop && planLoop(*loop);
  }

  Region region;

private:
  // Whether this one node could fault or change memory. `mayAssign` allows it to change local
  // variables.
  [[nodiscard]] bool isRisky(const Stmt *part, bool mayAssign) const {
    const auto *unary = dyn_cast<UnaryOperator>(part);
    const auto *binary = dyn_cast<BinaryOperator>(part);
    const auto *member = dyn_cast<MemberExpr>(part);
    if (isa<ArraySubscriptExpr, AsmStmt, GotoStmt, LambdaExpr>(part) ||
        (member && (member->isArrow() || isReferenceField(member->getMemberDecl()))) ||
        (unary && unary->getOpcode() == UO_Deref) || (targetOf(part) && !mayAssign))
      return true;
    if (binary && binary->getType()->isIntegerType() &&
        llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, binary->getOpcode()))
      return anyWithin(binary->getRHS(), [](const Stmt *inner) {
        const VarDecl *variable = variableOf(inner);
        return callOf(inner) || (variable && !variable->getType().isConstQualified()) ||
               (variable && variable->hasLocalStorage() &&
                !variable->isUsableInConstantExpressions(variable->getASTContext()));
      });
    if (const VarDecl *variable = variableOf(part))
      return (storageOf(*variable) != 'p' && !isFixed(*variable)) ||
             (variable->getType()->isReferenceType() &&
              !variable->getType()->getPointeeType().isConstQualified());
    Call call = callOf(part);
    if (!call || spaces.isUsers(call) || isMeeting(spaces, part)) return false;
    return (call.function->isOverloadedOperator() && !mayAssign) ||
           llvm::any_of(call.arguments,
                        [](const Expr *value) { return value->getType()->isPointerType(); });
  }

  // Whether a thread can make this call with any arguments. A vote would count the extra threads,
  // and a mask that names only some lanes might not name them.
  [[nodiscard]] bool isHarmless(const Stmt *start) const {
    auto isHarmful = [&](const Stmt *part) {
      if (const auto *loop = dyn_cast<ForStmt>(part))
        return !loop->getCond() || divergence.varies(loop->getCond());
      if (const auto *loop = dyn_cast<WhileStmt>(part)) return divergence.varies(loop->getCond());
      if (!isMeeting(spaces, part)) return isa<DoStmt>(part) || isRisky(part, true);
      StringRef name = calledName(part);
      if (name == "__syncthreads") return false;
      Call call = callOf(part);
      Expr::EvalResult mask;
      return (!name.starts_with("__shfl") && name != "__syncwarp") ||
             !call.arguments[0]->EvaluateAsInt(mask, call.function->getASTContext()) ||
             !mask.Val.getInt().isAllOnes();
    };
    Call call = callOf(start);
    if (!spaces.isUsers(call)) return !isHarmful(start);
    return call.function->hasBody() && !anyReached(spaces, call.function->getBody(), isHarmful);
  }

  // Whether the threads that do not belong here can evaluate this too.
  [[nodiscard]] bool isSafe(const Stmt *value, bool mayAssign = false) const {
    return !anyWithin(value, [&](const Stmt *part) {
      const VarDecl *variable = variableOf(part);
      return isRisky(part, mayAssign) || (variable && variable->getType()->isReferenceType()) ||
             (callOf(part) && (meets(spaces, part) || !isHarmless(part)));
    });
  }

  // Whether they also get the same value as the others.
  [[nodiscard]] bool isSame(const Stmt *value, bool mayAssign = false) const {
    return isSafe(value, mayAssign) && !anyWithin(value, [&](const Stmt *part) {
             const VarDecl *variable = variableOf(part);
             if (!variable || !variable->hasLocalStorage())
               return (variable || callOf(part) || isa<CXXThisExpr>(part)) &&
                      divergence.varies(part);
             return !counters.contains(variable) &&
                    (divergence.isVarying(*variable) || guarded.contains(variable) ||
                     llvm::any_of(region.statements,
                                  [&](const Stmt *each) { return changes(each, variable); }));
           });
  }

  // A variable whose address is taken already counts as varying.
  static bool changes(const Stmt *statement, const VarDecl *variable) {
    int uses = 0;
    anyWithin(statement, [&](const Stmt *part) {
      const auto *load = dyn_cast<ImplicitCastExpr>(part);
      const Expr *read =
          load && (load->getCastKind() == CK_LValueToRValue || load->getType().isConstQualified())
              ? load->getSubExpr()->IgnoreParens()
              : nullptr;
      while (read && isa<MemberExpr>(read) && !variableOf(read))
        read = cast<MemberExpr>(read)->getBase()->IgnoreParens();
      uses += (variableOf(part) == variable) - (read && variableOf(read) == variable);
      return false;
    });
    return uses > 0;
  }

  bool agreeOn(const Expr *value) { return isSame(value) && (region.agreed.insert(value), true); }

  bool planDeclarations(const DeclStmt &group) {
    return llvm::all_of(group.decls(), [&](const Decl *each) {
      const auto *variable = dyn_cast<VarDecl>(each);
      const Expr *value = variable && variable->hasLocalStorage() ? variable->getInit() : nullptr;
      if (!value || agreeOn(value)) return true;
      guarded.insert(variable);
      if (variable->getType()->isArrayType())
        return isSafe(value) && (region.agreed.insert(value), true);
      // The calls are made before the declaration, so they must not need one of its variables.
      return (group.isSingleDecl() || !meets(spaces, value)) && planCalls(value);
    });
  }

  // The one call that meets is made before the rest of its statement.
  bool planCalls(const Expr *value) {
    if (!meets(spaces, value)) return true;
    Call call = callOf(value);
    auto inParts = [&](const Stmt *part) { return meets(spaces, part); };
    SmallVector<const Stmt *> parts = partsOf(value);
    if (llvm::any_of(parts, inParts)) {
      const auto *binary = dyn_cast<BinaryOperator>(value);
      const auto *inner = dyn_cast<Expr>(*llvm::find_if(parts, inParts));
      bool callMeets =
          call && (isMeeting(spaces, value) || (spaces.isUsers(call) && call.function->hasBody() &&
                                                meets(spaces, call.function->getBody())));
      return inner && !callMeets && llvm::count_if(parts, inParts) == 1 &&
             !isa<AbstractConditionalOperator>(value) &&
             !(binary && (binary->isLogicalOp() || binary->isCommaOp())) && planCalls(inner);
    }
    if (!call || value->isGLValue() || !isHarmless(value) || (call.object && !isSafe(call.object)))
      return false;
    region.shared.insert(value);
    bool isUsers = spaces.isUsers(call);
    return llvm::all_of(llvm::zip(call.function->parameters(), call.arguments), [&](auto both) {
      auto [parameter, argument] = both;
      const CXXRecordDecl *type = parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
      if (type && type->isEmpty())
        return isSafe(argument) && (region.agreed.insert(argument), true);
      return !parameter->getType()->isReferenceType() &&
             (agreeOn(argument) || !isUsers || divergence.isVarying(*parameter));
    });
  }

  // All threads must count through the loop alike.
  bool planLoop(const ForStmt &loop) {
    const auto *start = dyn_cast_or_null<DeclStmt>(loop.getInit());
    if (!start || !loop.getCond() || !loop.getInc() || loop.getConditionVariable()) return false;
    for (const Decl *each : start->decls()) {
      const auto *counter = dyn_cast<VarDecl>(each);
      if (!counter || !counter->getInit() || !isSame(counter->getInit()) ||
          changes(loop.getBody(), counter))
        return false;
      counters.insert(counter);
    }
    auto changesAnother = [&](const Stmt *part) {
      return targetOf(part) && !llvm::is_contained(start->decls(), variableOf(targetOf(part)));
    };
    return isSame(loop.getCond()) && isSame(loop.getInc(), true) &&
           !anyWithin(loop.getInc(), changesAnother) && plan(loop.getBody());
  }

  const Spaces &spaces;
  const Divergence &divergence;
  llvm::DenseSet<const VarDecl *> counters, guarded;
};

} // namespace

bool anyReached(const Spaces &spaces, const Stmt *statement,
                llvm::function_ref<bool(const Stmt *)> test) {
  llvm::SetVector<const Stmt *> bodies;
  bodies.insert(statement);
  for (size_t i = 0; i < bodies.size(); i++) // the list grows during the loop
    if (anyWithin(bodies[i], [&](const Stmt *part) {
          if (Call call = callOf(part); spaces.isUsers(call))
            bodies.insert_range(partsOf(*call.function));
          return test(part);
        }))
      return true;
  return false;
}

bool meets(const Spaces &spaces, const Stmt *statement) {
  return anyReached(spaces, statement, [&](const Stmt *part) { return isMeeting(spaces, part); });
}

std::optional<Region> makeRegion(const Spaces &spaces, const Divergence &divergence,
                                 ArrayRef<const Stmt *> statements, bool withReturns) {
  Planner planner(spaces, divergence, statements);
  auto isObstacle = [](const Stmt *part) {
    return isa<GotoStmt, LabelStmt>(part) ||
           (isa<ReturnStmt>(part) && cast<ReturnStmt>(part)->getRetValue());
  };
  for (const Stmt *statement : statements)
    if (anyWithin(statement, isObstacle) || (!withReturns && hasReturn(statement)) ||
        !planner.plan(statement))
      return std::nullopt;
  return planner.region;
}

} // namespace cj
