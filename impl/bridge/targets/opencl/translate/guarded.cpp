// Writes the regions that regions.cpp has planned. All threads run a region's barriers and
// shuffles, and the loops around them. Everything else gets a guard.
#include "bridge/targets/opencl/translate/translator.h"

using namespace clang;

namespace cj {
namespace {

std::string both(const std::string &guard, const std::string &condition) {
  return guard.empty() ? condition : guard + " && " + afterPrefix(condition);
}

} // namespace

std::string Writer::orZero(const std::string &guard, const std::string &value, QualType type,
                           SourceLocation at) {
  return "(" + guard + " ? " + afterPrefix(value) + " : " +
         (type->isRecordType() ? aggregate(type, "", any, at) : "0") + ")";
}

// Returns the statement with its semicolon.
std::string Writer::wholeStatement(const Stmt *statement) {
  int last = spanOf(statement).last;
  bool isOpen = !source.is(last, tok::semi) && source.is(last + 1, tok::semi);
  return text(statement, discard) + (isOpen ? ";" : "");
}

// Makes the call that meets, so that the rest of the statement needs only its result.
std::string Writer::hoistCalls(const Stmt *statement, const std::string &guard) {
  const Expr *found = nullptr;
  anyWithin(statement, [&](const Stmt *part) {
    return all.divergence.shared.contains(part) && (found = dyn_cast<Expr>(part));
  });
  if (!found) return "";
  SourceLocation at = found->getExprLoc();
  for (const Expr *argument : callOf(found).arguments)
    if (!all.divergence.agreed.contains(argument)) {
      std::string value = orZero(guard, text(argument), argument->getType(), at);
      hoisted[argument] =
          argument->getType()->isArithmeticType()
              ? "(" + castTo(argument->getType().getUnqualifiedType(), "", at) + value + ")"
              : value;
    }
  std::string call = text(found);
  if (found->getType()->isVoidType()) return hoisted[found] = "(void)0", call + "; ";
  std::string name = hoisted[found] = all.fresh("exchanged");
  return all.declare(found->getType(), name, all.spaces.chain(instance, found), at).whole() +
         " = " + call + "; ";
}

std::string Writer::guarded(const Stmt *statement, const std::string &guard) {
  const Divergence &plan = all.divergence;
  if (const auto *group = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *each : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(each);
          variable && variable->hasInit() && !plan.agreed.contains(variable->getInit()))
        guardOf[variable] = guard;
    std::string calls = hoistCalls(statement, guard);
    return calls + text(statement);
  }
  if (const auto *value = dyn_cast<Expr>(statement)) {
    std::string calls = hoistCalls(statement, guard);
    if (hoisted.contains(unwrap(value)) && value->getType()->isVoidType())
      return StringRef(calls).rtrim().str();
    return calls + "if (" + guard + ") " + text(statement, discard) + ";";
  }
  if (const auto *hinted = dyn_cast<AttributedStmt>(statement))
    return guarded(hinted->getSubStmt(), guard);
  if (const auto *choice = dyn_cast<IfStmt>(statement)) return guardedChoice(*choice, guard);
  if (const auto *block = dyn_cast<CompoundStmt>(statement))
    return "{" + guardedList(SmallVector<const Stmt *>(block->body()), guard) +
           source.gapBefore(spanOf(block).last) + "}";
  const auto &loop = *cast<ForStmt>(statement);
  std::string head = "for (" + text(loop.getInit()) + " " + text(loop.getCond()) + "; " +
                     text(loop.getInc(), discard) + ") ";
  return head + (isa<CompoundStmt>(loop.getBody())
                     ? guarded(loop.getBody(), guard)
                     : "{" + guardedList({loop.getBody()}, guard) + " }");
}

std::string Writer::guardedList(ArrayRef<const Stmt *> statements, const std::string &guard) {
  std::string result;
  for (const Stmt *statement : statements) {
    if (isa<NullStmt>(statement)) continue;
    std::string gap = source.gapBefore(spanOf(statement).first);
    if (gap.empty()) gap = " ";
    if (isa<DeclStmt, Expr>(statement) || meets(all.spaces, statement)) {
      result += gap + guarded(statement, guard);
      continue;
    }
    bool returns = anyWithin(statement, [](const Stmt *part) { return isa<ReturnStmt>(part); });
    if (returns) afterReturn = all.fresh("returned");
    // The gap may have a #pragma, which must stay next to its loop.
    bool hasHint = StringRef(gap).contains('#');
    result += (hasHint ? " " : gap) + "if (" + guard + ") {" + (hasHint ? gap : " ") +
              wholeStatement(statement) + " }";
    if (returns) result += " " + std::exchange(afterReturn, "") + ":;";
  }
  return result;
}

std::string Writer::guardedChoice(const IfStmt &choice, const std::string &guard) {
  auto branch = [&](const Stmt *body, const std::string &its) {
    return isa<CompoundStmt>(body) ? guarded(body, its) : "{" + guardedList({body}, its) + " }";
  };
  std::string condition = text(choice.getCond());
  if (!guard.empty() && all.divergence.agreed.contains(choice.getCond())) {
    std::string first = "if (" + condition + ") " + branch(choice.getThen(), guard);
    return choice.getElse() ? first + " else " + branch(choice.getElse(), guard) : first;
  }
  std::string taken = all.fresh("taken");
  std::string result = "{ bool " + taken + " = " + both(guard, condition) + "; ";
  result += branch(choice.getThen(), both(guard, taken));
  if (choice.getElse()) result += " " + branch(choice.getElse(), both(guard, "!" + taken));
  return result + " }";
}

Edit Writer::guardAfterReturns(ArrayRef<const Stmt *> statements) {
  running = all.fresh("running");
  Span span{spanOf(statements.front()).first, spanOf(statements.back()).last};
  span.last += !source.is(span.last, tok::semi) && source.is(span.last + 1, tok::semi);
  std::string result = "bool " + running + " = true;" + guardedList(statements, running);
  return {span, result + " if (!" + running + ") return;"};
}

} // namespace cj
