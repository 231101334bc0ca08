// Translates statements, and the declarations among them.
#include "bridge/targets/opencl/translate/translator.h"

using namespace clang;

namespace cj {

Span Writer::spanOf(const Stmt *statement) {
  if (const auto *hinted = dyn_cast<AttributedStmt>(statement)) return spanOf(hinted->getSubStmt());
  Span span = source.span(statement->getSourceRange());
  // These statements get braces, so their span takes in the final semicolon, which would otherwise
  // become an extra statement.
  if ((isa<CXXForRangeStmt>(statement) ||
       (isa<IfStmt>(statement) && all.divergence.regions.contains(statement))) &&
      !source.is(span.last, tok::r_brace))
    span.last += source.is(span.last + 1, tok::semi) && !source.is(span.last, tok::semi);
  if (const auto *group = dyn_cast<DeclStmt>(statement);
      group && source.span(**group->decl_begin()))
    span.first = std::min(span.first, source.span(**group->decl_begin()).first);
  return span;
}

Written Writer::written(const DeclaratorDecl &declaration) {
  Written found;
  found.specifier = source.span(declaration).first;
  for (int before = -1;
       found.specifier >= 0 && std::exchange(before, found.specifier) != found.specifier;) {
    found.specifier = source.pastAttribute(found.specifier);
    found.specifier += llvm::is_contained(
        {"static", "inline", "__inline__", "extern", "\"C\"", "register", "constexpr"},
        source.spelling(found.specifier));
  }
  TypeLoc type = declaration.getTypeSourceInfo() && !isa<FunctionDecl, ParmVarDecl>(declaration)
                     ? declaration.getTypeSourceInfo()->getTypeLoc()
                     : TypeLoc();
  for (; type; type = type.getNextTypeLoc())
    if (auto array = type.getAs<ArrayTypeLoc>()) {
      const Expr *size = array.getSizeExpr();
      if (!size || !size->isEvaluatable(all.context)) break;
      found.bounds.push_back(constant(size));
    }
  return found;
}

std::string Writer::initializer(const VarDecl &variable) {
  const Expr *value = variable.getInit();
  const auto *made = dyn_cast_or_null<CXXConstructExpr>(value);
  if (!value || storageOf(variable) == 'l' ||
      (made && !made->getNumArgs() && made->getConstructor()->isTrivial() &&
       !made->requiresZeroInitialization()))
    return "";
  QualType type = variable.getType();
  bool narrow =
      type->isIntegerType() && !type->isBooleanType() && all.context.getTypeSize(type) <= 32;
  std::string right = type->isReferenceType() ? address(value)
                      : isFixed(variable)     ? constant(value, initialize)
                                              : text(value, narrow ? low32 : initialize);
  if (auto guard = guardOf.find(&variable); guard != guardOf.end())
    right = orZero(guard->second, type->isRecordType() ? text(value) : right, type,
                   variable.getLocation());
  int first = spanOf(value).first;
  return source.is(first - 1, tok::equal)
             ? source.gapBefore(first - 1) + "=" + source.gapBefore(first) + right
             : " = " + right;
}

std::string Writer::declarations(const DeclStmt &group) {
  std::string result;
  std::string specifier;
  for (const Decl *declaration : group.decls()) {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    // Types and static variables are not written here. Each is defined where C allows it, when it
    // is first used.
    if (!variable || (variable->hasGlobalStorage() && !isInPlace(*variable))) continue;
    if (isa<DecompositionDecl>(variable))
      return all.fail(variable->getLocation(), "a structured binding");
    Declared made = all.declare(variable->getType(), all.localName(*variable),
                                all.spaces.held(instance, *variable), variable->getLocation(),
                                written(*variable), storageOf(*variable));
    int name = source.index(variable->getLocation());
    while (source.is(name - 1, tok::star) || source.is(name - 1, tok::amp)) name--;
    std::string gap = source.is(name - 1, tok::comma) ? source.gapBefore(name) : " ";
    result += result.empty()                ? made.specifier + " "
              : specifier == made.specifier ? "," + gap
                                            : ";" + gap + made.specifier + " ";
    result += made.declarator + all.alignmentOf(*variable) + initializer(*variable);
    specifier = made.specifier;
  }
  return result.empty() ? std::string{removed} : result + ";";
}

std::string Writer::rangeLoop(const CXXForRangeStmt &loop) {
  const Expr *range = loop.getRangeInit();
  const VarDecl &variable = *loop.getLoopVariable();
  const ConstantArrayType *array = all.context.getAsConstantArrayType(range->getType());
  if (!array || loop.getInit() || range->HasSideEffects(all.context) ||
      isa<DecompositionDecl>(variable))
    return all.fail(loop.getBeginLoc(), "a range-based loop over anything but an array");
  std::string index = all.fresh(variable.getNameAsString() + "_index");
  std::string element = beforePostfix(text(range)) + "[" + index + "]";
  QualType type = variable.getType();
  if (type->isReferenceType()) {
    if (!all.context.hasSameUnqualifiedType(type->getPointeeType(), array->getElementType()))
      all.fail(variable.getLocation(), "a reference to a converted element");
    element.insert(0, "&");
  }
  std::string head = "for (int " + index + " = 0; " + index + " < " +
                     std::to_string(array->getZExtSize()) + "; " + index + "++) {";
  std::string first =
      all.declare(type, all.localName(variable), all.spaces.held(instance, variable),
                  variable.getLocation(), written(variable))
          .whole() +
      " = " + element + ";";
  std::string inside = text(loop.getBody(), discard);
  int start = spanOf(loop.getBody()).first;
  if (isa<CompoundStmt>(loop.getBody()))
    return head + source.gapBefore(start + 1) + first + inside.substr(1);
  return head + " " + first + " " + inside +
         (StringRef(inside).ends_with("}") && !isa<Expr>(loop.getBody()) ? " }" : "; }");
}

Writer::Rewritten Writer::statement(const Stmt *whole) {
  if (const auto *group = dyn_cast<DeclStmt>(whole)) return declarations(*group);
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(whole)) return rangeLoop(*loop);
  if (const auto *hinted = dyn_cast<AttributedStmt>(whole)) return rewrite(hinted->getSubStmt());
  if (const auto *choice = dyn_cast<IfStmt>(whole)) {
    if (all.divergence.regions.contains(choice)) return guardedChoice(*choice, "");
    if (choice->getInit() || choice->getConditionVariable())
      return all.fail(whole->getBeginLoc(), "a declaration in a condition");
    if (auto taken = choice->getNondiscardedCase(all.context))
      return *taken                                        ? text(*taken, discard)
             : source.is(spanOf(whole).last, tok::r_brace) ? "{}"
                                                           : "";
  }
  if (const auto *leaving = dyn_cast<ReturnStmt>(whole)) {
    const Expr *value = leaving->getRetValue();
    if (!afterReturn.empty())
      return "do { " + running + " = false; goto " + afterReturn + "; } while (0)";
    if (isa<CXXConstructorDecl>(instance.function)) return "return self";
    if (value && instance.function->getReturnType()->isReferenceType())
      return "return " + address(value);
  }
  if (isa<AsmStmt>(whole)) return all.fail(whole->getBeginLoc(), "inline PTX");
  if (!isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt, SwitchCase, BreakStmt,
           ContinueStmt, ReturnStmt, NullStmt, LabelStmt, GotoStmt>(whole))
    return all.fail(whole->getBeginLoc(),
                    Twine("this statement (") + whole->getStmtClassName() + ")");
  const auto *label = dyn_cast<CaseStmt>(whole);
  return splice(whole, [&](const Stmt *part) -> Rewritten {
    if (label && part != label->getSubStmt()) {
      std::string number = constant(cast<Expr>(part));
      return source.spells(spanOf(part), number) ? Rewritten() : number;
    }
    Rewritten changed = rewrite(part, isa<ReturnStmt>(whole) ? any : discard);
    return changed && !isa<CompoundStmt>(whole) && *changed == std::string{removed} ? ";" : changed;
  });
}

} // namespace cj
