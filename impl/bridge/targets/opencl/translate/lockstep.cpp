// Old CUDA code passes values between a warp's threads through shared memory, with no
// barrier. That works only where the threads run in step, so other devices must refuse it.
#include "bridge/targets/opencl/translate/analysis.h"

#include <clang/AST/ASTContext.h>

#include <set>

using namespace clang;

namespace cj {
namespace {

class Search {
public:
  Search(Spaces &spaces, const Divergence &divergence) : spaces(spaces), divergence(divergence) {}

  // The stores to shared memory since the last barrier.
  using Stores = llvm::SmallSetVector<const Expr *, 8>;

  void visit(Instance &instance, const Stmt *statement, Stores &stores, bool conditional) {
    if (stackIsLow()) return;
    if (isa<IfStmt, ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt>(statement))
      return visitBranches(instance, statement, stores);
    const auto *assignment = dyn_cast<BinaryOperator>(statement);
    const auto *step = dyn_cast<UnaryOperator>(statement);
    const Expr *target = assignment && assignment->isAssignmentOp() ? assignment->getLHS()
                         : step && step->isIncrementDecrementOp()   ? step->getSubExpr()
                                                                    : nullptr;
    if (target && spaces.chain(instance, target)[0] != 'l') target = nullptr;
    // In s[t] += s[t - 1], each thread must read before its neighbour writes. A tree that adds
    // s[t + half] in only the first half of the threads reads nothing that is being written.
    if (target && assignment && (!conditional || anyWithin(assignment->getRHS(), looksBack)))
      stores.insert(target);
    for (const Stmt *part : partsOf(statement)) visit(instance, part, stores, conditional);
    if (target) stores.insert(target);

    const auto *load = dyn_cast<ImplicitCastExpr>(statement);
    const Expr *read =
        load && load->getCastKind() == CK_LValueToRValue ? load->getSubExpr() : nullptr;
    if (read && spaces.chain(instance, read)[0] == 'l' &&
        llvm::any_of(stores, [&](const Expr *stored) { return mayCross(stored, read); }) &&
        llvm::none_of(stores, [&](const Expr *stored) { return isOwn(instance, stored, read); }))
      found.insert(read);
    if (calledName(statement).starts_with("__sync")) stores.clear();
    if (Call call = callOf(statement); spaces.isUsers(call))
      visitCallee(spaces.called(instance, call, true), stores);
  }

  llvm::SetVector<const Expr *> found;
  bool hasNoBarrier = false;

private:
  static bool looksBack(const Stmt *part) {
    const auto *element = dyn_cast<ArraySubscriptExpr>(part);
    const auto *index =
        element ? dyn_cast<BinaryOperator>(element->getIdx()->IgnoreParenImpCasts()) : nullptr;
    return index && (index->getOpcode() == BO_Sub || index->getOpcode() == BO_Xor);
  }

  // The end of a loop's body leads to its start, so we visit a loop until it adds no store.
  void visitBranches(Instance &instance, const Stmt *statement, Stores &stores) {
    if (isa<IfStmt>(statement)) {
      const Stores before = stores;
      for (const Stmt *part : partsOf(statement)) {
        Stores inside = before;
        visit(instance, part, inside, true);
        stores.insert_range(inside);
      }
      return;
    }
    for (size_t before = SIZE_MAX; std::exchange(before, stores.size()) != stores.size();) {
      Stores inside = stores;
      for (const Stmt *part : partsOf(statement)) visit(instance, part, inside, true);
      stores.insert_range(inside);
    }
  }

  void visitCallee(Instance &callee, Stores &stores) {
    auto [entry, isNew] = results.try_emplace({&callee, {stores.begin(), stores.end()}}, stores);
    if (isNew)
      for (const Stmt *part : partsOf(*callee.function)) visit(callee, part, entry->second, false);
    stores = entry->second;
  }

  static const VarDecl *firstArray(const Expr *start) {
    const VarDecl *array = nullptr;
    anyWithin(start, [&](const Stmt *part) {
      return variableOf(part) && storageOf(*variableOf(part)) == 'l' && (array = variableOf(part));
    });
    return array;
  }

  // With `followed`, a pointer counts as the array in which it starts.
  static const VarDecl *arrayOf(const Expr *place, bool followed = false) {
    while (const auto *element = dyn_cast<ArraySubscriptExpr>(place->IgnoreParenImpCasts()))
      place = element->getBase();
    const VarDecl *variable = variableOf(place->IgnoreParenImpCasts());
    if (variable && variable->getType()->isPointerType() && variable->hasLocalStorage() &&
        !isa<ParmVarDecl>(variable) && variable->hasInit())
      return followed ? firstArray(variable->getInit()) : nullptr;
    return variable && storageOf(*variable) == 'l' && !isDynamic(*variable) ? variable : nullptr;
  }

  // Whether a place depends on a pointer that differs between threads, and the other place does
  // not.
  bool hasOwnVariable(const Expr *place, const Expr *other) const {
    return anyWithin(place, [&](const Stmt *part) {
      const VarDecl *variable = variableOf(part);
      return variable && variable->getType()->isPointerType() && !isa<ParmVarDecl>(variable) &&
             divergence.isVarying(*variable) &&
             !anyWithin(other, [&](const Stmt *each) { return variableOf(each) == variable; });
    });
  }

  // Whether each thread stores to an element of its own, and the load then picks one of them by a
  // variable that starts the same in all threads, such as a loop's counter.
  bool readsAnyElement(const Expr *stored, const Expr *read) const {
    const auto *own = dyn_cast<ArraySubscriptExpr>(stored->IgnoreParenImpCasts());
    const auto *any = dyn_cast<ArraySubscriptExpr>(read->IgnoreParenImpCasts());
    const VarDecl *array = own ? variableOf(own->getBase()->IgnoreParenImpCasts()) : nullptr;
    if (!array || !any || array != variableOf(any->getBase()->IgnoreParenImpCasts()) ||
        divergence.isVarying(*array))
      return false;
    const Expr *index = own->getIdx()->IgnoreParenImpCasts();
    if (const VarDecl *variable = variableOf(index)) index = variable->getInit();
    else if (isa<BinaryOperator>(index)) return false;
    const VarDecl *counter = variableOf(any->getIdx()->IgnoreParenImpCasts());
    return index && divergence.varies(index) && counter && !counter->getType().isConstQualified() &&
           counter->hasInit() && isa<IntegerLiteral>(counter->getInit()->IgnoreParenImpCasts());
  }

  // Whether one thread may read the place that another has written.
  bool mayCross(const Expr *stored, const Expr *read) const {
    if (arrayOf(stored) && arrayOf(read) && arrayOf(stored) != arrayOf(read)) return false;
    if (readsAnyElement(stored, read)) return true;
    // A kernel with no barrier may keep each thread's own data in shared memory. We suspect it only
    // if it reaches one array through two pointers that both depend on the thread.
    if (!read->getType().isVolatileQualified())
      return hasNoBarrier && arrayOf(stored, true) &&
             arrayOf(stored, true) == arrayOf(read, true) && hasOwnVariable(stored, read) &&
             hasOwnVariable(read, stored);
    return true;
  }

  // Whether the thread reads back what it has stored in a place of its own.
  bool isOwn(const Instance &instance, const Expr *stored, const Expr *read) const {
    llvm::FoldingSetNodeID first;
    llvm::FoldingSetNodeID second;
    stored->IgnoreParenImpCasts()->Profile(first, instance.function->getASTContext(), true);
    read->IgnoreParenImpCasts()->Profile(second, instance.function->getASTContext(), true);
    return first == second && divergence.varies(read);
  }

  Spaces &spaces;
  const Divergence &divergence;
  std::map<std::pair<const Instance *, std::set<const Expr *>>, Stores> results;
};

} // namespace

llvm::SetVector<const Expr *> findLockstep(Spaces &spaces, const Divergence &divergence,
                                           ArrayRef<const FunctionDecl *> kernels) {
  Search search(spaces, divergence);
  for (const FunctionDecl *kernel : kernels) {
    search.hasNoBarrier = !meets(spaces, kernel->getBody());
    Search::Stores stores;
    search.visit(spaces.ofKernel(*kernel), kernel->getBody(), stores, false);
  }
  return search.found;
}

} // namespace cj
