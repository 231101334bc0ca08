// Infers which address space each pointer points to. A variable has one answer throughout a call,
// and a field has one for the whole program.
#include "bridge/targets/opencl/translate/analysis.h"

#include <clang/AST/ASTContext.h>

using namespace clang;

namespace cj {
namespace {

Chain join(Chain a, const Chain &b) {
  a.resize(std::max(a.size(), b.size()), '?');
  for (size_t i = 0; i < b.size(); i++)
    if (b[i] != '?') a[i] = a[i] == '?' || a[i] == b[i] ? b[i] : '!';
  return a;
}

Chain head(const Chain &chain) { return chain.empty() ? "?" : chain.substr(0, 1); }
Chain tail(const Chain &chain) { return chain.empty() ? "" : chain.substr(1); }

size_t levelsOf(QualType type) {
  QualType inner = type->getBaseElementTypeUnsafe()->getPointeeType();
  return inner.isNull() ? 0 : 1 + levelsOf(inner);
}

} // namespace

bool Spaces::isUsers(const Call &call) const {
  // Clang declares a builtin where it is first called.
  return call && !call.function->isTrivial() &&
         (call.function->hasBody() || !call.function->getBuiltinID()) &&
         includes.isUsers(call.function->getLocation());
}

bool Spaces::takesCopies(const FunctionDecl &function) {
  constexpr int64_t mostBytes = 64;
  auto [entry, isNew] = copying.try_emplace(&function, false);
  if (!isNew) return entry->second;
  auto isPlain = [&](QualType type, bool referred) {
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    return !type->isIncompleteType() && !holdsPointers(type) &&
           (!referred ||
            (type.isConstQualified() && !type.isVolatileQualified() && !type->isArrayType() &&
             !(record && record->hasMutableFields()) &&
             function.getASTContext().getTypeSizeInChars(type).getQuantity() <= mostBytes));
  };
  auto hasEffect = [&](const Stmt *statement) {
    const VarDecl *variable = variableOf(statement);
    Call call = callOf(statement);
    if (variable) return storageOf(*variable) == 'g' || storageOf(*variable) == 'l';
    if (isUsers(call)) return !takesCopies(*call.function);
    // A copy of a base is not part of the object that such a cast leads to.
    if (const auto *conversion = dyn_cast<ExplicitCastExpr>(statement);
        conversion && (conversion->getCastKind() == CK_BaseToDerived ||
                       isa<CXXThisExpr>(unwrap(conversion->getSubExpr()))))
      return true;
    // A barrier lets other threads write.
    const IdentifierInfo *name = call ? call.function->getIdentifier() : nullptr;
    return isa<CXXConstCastExpr>(statement) || (name && name->getName().starts_with("__sync"));
  };
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  bool copies =
      !holdsPointers(function.getReturnType()) &&
      (!method || method->isStatic() ||
       isPlain(method->getFunctionObjectParameterType(), !isa<CXXConstructorDecl>(method))) &&
      llvm::all_of(function.parameters(),
                   [&](const ParmVarDecl *parameter) {
                     return isPlain(parameter->getType().getNonReferenceType(),
                                    parameter->getType()->isReferenceType());
                   }) &&
      llvm::none_of(partsOf(function),
                    [&](const Stmt *part) { return anyWithin(part, hasEffect); });
  return copying[&function] = copies;
}

bool Spaces::isCopied(const ValueDecl &variable) {
  const auto *function = dyn_cast<FunctionDecl>(variable.getDeclContext());
  return !variable.getType()->isReferenceType() ||
         (isa<ParmVarDecl>(variable) && function && takesCopies(*function));
}

Chain &Spaces::held(Instance &instance, const Decl &holder) {
  const auto *variable = dyn_cast<VarDecl>(&holder);
  bool own = variable ? variable->hasLocalStorage() : !isa<FieldDecl>(holder);
  return own ? instance.chains[&holder] : shared[holder.getCanonicalDecl()];
}

void Spaces::store(Instance &instance, const Decl &holder, const Chain &value) {
  Chain &chain = held(instance, holder);
  Chain joined = join(chain, value);
  changes += std::exchange(chain, joined) != joined;
}

Chain Spaces::chainOfCast(Instance &instance, const CastExpr &cast) {
  if (cast.getCastKind() == CK_NullToPointer) return "?";
  if (cast.getCastKind() == CK_LValueToRValue) return tail(chain(instance, cast.getSubExpr()));
  if (cast.getCastKind() != CK_IntegralToPointer) return chain(instance, cast.getSubExpr());
  Chain found;
  anyWithin(cast.getSubExpr(), [&](const Stmt *part) {
    const auto *inner = dyn_cast<CastExpr>(part);
    if (inner && inner->getCastKind() == CK_PointerToIntegral)
      found = join(found, head(chain(instance, inner->getSubExpr())));
    return false;
  });
  return found.empty() ? "!" : found;
}

Chain Spaces::chain(Instance &instance, const Expr *expression) {
  expression = unwrap(expression);
  if (stackIsLow() || (expression->isPRValue() && !levelsOf(expression->getType()))) return "";
  auto of = [&](const Stmt *part) { return chain(instance, cast<Expr>(part)); };
  if (const FieldDecl *field = captureOf(instance.function, variableOf(expression)))
    return (field->getType()->isReferenceType() ? "" : head(held(instance, *instance.function))) +
           held(instance, *field);
  if (const VarDecl *variable = variableOf(expression))
    return (isCopied(*variable) ? Chain{storageOf(*variable)} : "") + held(instance, *variable);
  if (isa<CXXThisExpr>(expression)) return held(instance, *instance.function);
  if (isa<StringLiteral, PredefinedExpr, SourceLocExpr>(expression)) return "c";
  if (const auto *cast = dyn_cast<CastExpr>(expression)) return chainOfCast(instance, *cast);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression)) return of(element->getBase());
  if (const auto *member = dyn_cast<MemberExpr>(expression)) {
    Chain place = member->isPRValue() || isReferenceField(member->getMemberDecl())
                      ? ""
                      : head(of(member->getBase()));
    return place + held(instance, *member->getMemberDecl());
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(expression))
    return unary->isPostfix() ? tail(of(unary->getSubExpr())) : of(unary->getSubExpr());
  if (const auto *binary = dyn_cast<BinaryOperator>(expression))
    return of(binary->isCommaOp() ||
                      (binary->isAdditiveOp() && binary->getRHS()->getType()->isPointerType())
                  ? binary->getRHS()
                  : binary->getLHS());
  if (const auto *choice = dyn_cast<ConditionalOperator>(expression))
    return join(of(choice->getTrueExpr()), of(choice->getFalseExpr()));
  if (Call call = callOf(expression)) {
    if (isUsers(call)) return called(instance, call, false).result;
    if (call.object || (!call.arguments.empty() && expression->isPRValue()))
      return of(call.object ? call.object : call.arguments[0]);
    return "p";
  }
  Chain joined;
  for (const Stmt *part : partsOf(expression))
    if (isa<Expr>(part)) joined = join(joined, of(part));
  return isa<MaterializeTemporaryExpr, CompoundLiteralExpr>(expression) ? "p" + joined : joined;
}

void Spaces::visit(Instance &instance, const Stmt *statement) {
  const auto *assignment = dyn_cast<BinaryOperator>(statement);
  const auto *list = dyn_cast<InitListExpr>(statement);
  const auto *leaving = dyn_cast<ReturnStmt>(statement);
  if (const auto *group = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration); variable && variable->hasInit())
        store(instance, *variable, chain(instance, variable->getInit()));
  } else if (assignment && assignment->getOpcode() == BO_Assign &&
             assignment->getType()->isPointerType()) {
    const Expr *target = unwrap(assignment->getLHS());
    while (isa<ArraySubscriptExpr>(target) && cast<ArraySubscriptExpr>(target)
                                                  ->getBase()
                                                  ->IgnoreParenImpCasts()
                                                  ->getType()
                                                  ->isArrayType())
      target = cast<ArraySubscriptExpr>(target)->getBase()->IgnoreParenImpCasts();
    // We infer nothing from a store through a pointer. If the spaces disagree, the check of the
    // translation as OpenCL reports it.
    const ValueDecl *holder = variableOf(target);
    if (const auto *member = dyn_cast<MemberExpr>(target)) holder = member->getMemberDecl();
    if (holder && !holder->getType()->isReferenceType())
      store(instance, *holder, chain(instance, assignment->getRHS()));
  } else if (list && list->getType()->isStructureOrClassType() && !list->isTransparent()) {
    const CXXRecordDecl *type = list->getType()->getAsCXXRecordDecl();
    for (auto [field, value] :
         llvm::zip(type->fields(), list->inits().drop_front(type->getNumBases())))
      store(instance, *field, chain(instance, value));
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
    for (auto [field, value] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      store(instance, *field, chain(instance, value));
  } else if (leaving && leaving->getRetValue()) {
    instance.result = join(instance.result, chain(instance, leaving->getRetValue()));
  } else if (Call call = callOf(statement); isUsers(call)) {
    called(instance, call, false);
  }
}

Instance &Spaces::analyse(const FunctionDecl &function, const std::vector<Chain> &arguments) {
  auto [entry, isNew] = instances.try_emplace({&function, arguments}, &function);
  Instance &instance = entry->second;
  if (!isNew || stackIsLow()) return instance;
  instance.chains[&function] = arguments[0];
  for (auto [parameter, chain] : llvm::zip(function.parameters(), llvm::drop_begin(arguments)))
    instance.chains[parameter] = chain;
  for (size_t before = ~changes; std::exchange(before, changes) != changes;) {
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        if (const FieldDecl *field = initializer->getAnyMember())
          store(instance, *field, chain(instance, initializer->getInit()));
    for (const Stmt *part : partsOf(function))
      anyWithin(part, [&](const Stmt *statement) { return visit(instance, statement), false; });
  }
  return instance;
}

llvm::SetVector<const FunctionDecl *> Spaces::reached() const {
  llvm::SetVector<const FunctionDecl *> functions;
  for (const auto &[key, instance] : instances) functions.insert(instance.function);
  return functions;
}

Instance &Spaces::called(Instance &caller, const Call &call, bool settled) {
  auto fitted = [&](const Expr *value, size_t levels) {
    Chain found = levels ? chain(caller, value) : "";
    found.resize(levels, '?');
    if (settled) llvm::replace(found, '?', 'g');
    return found;
  };
  bool copies = takesCopies(*call.function);
  std::vector<Chain> arguments{call.object && !copies ? fitted(call.object, 1) : "p"};
  for (auto [parameter, value] : llvm::zip(call.function->parameters(), call.arguments))
    arguments.push_back(fitted(value, copies ? 0 : levelsOf(parameter->getType())));
  return analyse(*call.function, arguments);
}

Instance &Spaces::ofKernel(const FunctionDecl &kernel) {
  std::vector<Chain> arguments(1);
  for (const ParmVarDecl *parameter : kernel.parameters()) {
    arguments.emplace_back(levelsOf(parameter->getType()), 'g');
    markFromHost(parameter->getType());
  }
  return analyse(kernel, arguments);
}

void Spaces::markFromHost(QualType type) {
  const Type *element = type->getBaseElementTypeUnsafe();
  if (element->isPointerType()) return markFromHost(element->getPointeeType());
  if (const RecordDecl *record = element->getAsRecordDecl())
    for (const CXXRecordDecl *base : storedBases(*record))
      markFromHost(base->getASTContext().getCanonicalTagType(base));
  if (const RecordDecl *record = element->getAsRecordDecl())
    for (const FieldDecl *field : record->fields()) {
      Chain global(levelsOf(field->getType()), 'g');
      auto [entry, isNew] = shared.try_emplace(field, global);
      Chain joined = join(entry->second, global);
      if (std::exchange(entry->second, joined) != joined || isNew) markFromHost(field->getType());
    }
}

void Spaces::solve(ArrayRef<const FunctionDecl *> kernels) {
  for (auto before = shared;; before = shared) {
    instances.clear();
    for (const FunctionDecl *kernel : kernels) ofKernel(*kernel);
    if (before == shared) return;
  }
}

} // namespace cj
