// For an operator on a class with conversion functions, Clang weighs every built-in operator
// through every conversion. For a copy, it does so with every constructor. That takes milliseconds
// for a class like `half`.
//
// A candidate that needs a conversion function cannot beat one that takes its operands exactly as
// they are. So if there is such a candidate, we hide the conversion functions of the operands while
// Clang chooses. An ambiguity that this could hide is an error in any case.
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Initialization.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace cj {
namespace {

using Conversions = llvm::iterator_range<CXXRecordDecl::conversion_iterator>;

// With fewer conversion functions, choosing twice costs more than it saves.
constexpr ptrdiff_t manyConversions = 2;

// A template that is instantiated or deduced meanwhile must see all conversions, so they are hidden
// only at the depth of instantiation at which the choice is made.
class Hiding {
public:
  explicit Hiding(const Sema &sema)
      : sema(sema), depth(sema.CodeSynthesisContexts.size()), outer(std::exchange(current, this)) {}
  Hiding(const Hiding &) = delete;
  Hiding &operator=(const Hiding &) = delete;
  ~Hiding() { current = outer; }

  static bool isOn() {
    return current && current->sema.CodeSynthesisContexts.size() == current->depth;
  }

private:
  // Each compile has a thread of its own.
  static inline thread_local const Hiding *current;
  const Sema &sema;
  size_t depth;
  const Hiding *outer;
};

bool hasManyConversions(const Expr *operand) {
  const CXXRecordDecl *record = operand->getType()->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->isBeingDefined() &&
         std::distance(record->conversion_begin(), record->conversion_end()) >= manyConversions;
}

bool isPlain(const Expr *operand) {
  return !operand->isTypeDependent() && !operand->hasPlaceholderType() &&
         !isa<InitListExpr>(operand);
}

bool isExact(const ImplicitConversionSequence &conversion) {
  return conversion.isStandard() && conversion.Standard.getRank() == ICR_Exact_Match;
}

bool hasExactOperator(Sema &sema, SourceLocation at, OverloadedOperatorKind kind,
                      const UnresolvedSetImpl &functions, ArrayRef<Expr *> operands,
                      bool byArguments) {
  OverloadCandidateSet candidates(at, OverloadCandidateSet::CSK_Operator, {kind, at, false});
  sema.LookupOverloadedBinOp(candidates, kind, functions, operands, byArguments);
  OverloadCandidateSet::iterator best;
  return candidates.BestViableFunction(sema, at, best) == OR_Success && best->Function &&
         llvm::all_of(best->Conversions, isExact);
}

// The implicit copy constructor then takes the value exactly. It is a candidate even if it is
// deleted.
bool isPlainCopy(const InitializedEntity &entity, const Expr *value) {
  if (!value || !isPlain(value) || !hasManyConversions(value)) return false;
  const CXXRecordDecl *record = value->getType()->getAsCXXRecordDecl();
  return declaresSameEntity(record, entity.getType()->getAsCXXRecordDecl()) &&
         !value->getType().isVolatileQualified() && !value->getType().hasAddressSpace() &&
         !record->hasUserDeclaredCopyConstructor() &&
         record->implicitCopyConstructorHasConstParam();
}

} // namespace

WRAP(Conversions, visibleConversions, "_ZNK5clang13CXXRecordDecl29getVisibleConversionFunctionsEv",
     const CXXRecordDecl *record) {
  Conversions all = real_visibleConversions(record);
  return Hiding::isOn() ? Conversions(all.end(), all.end()) : all;
}

WRAP(ExprResult, overloadedOperator,
     "_ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_18BinaryOperatorKindERKNS_"
     "17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE",
     Sema *sema, SourceLocation at, BinaryOperatorKind kind, const UnresolvedSetImpl &functions,
     Expr *left, Expr *right, bool byArguments, bool mayRewrite, FunctionDecl *defaulted) {
  auto build = [&] {
    return real_overloadedOperator(sema, at, kind, functions, left, right, byArguments, mayRewrite,
                                   defaulted);
  };
  // In C++20 a comparison may be rewritten, which builds a second operator on the first one's
  // result.
  bool rewritten = sema->getLangOpts().CPlusPlus20 && BinaryOperator::isComparisonOp(kind);
  if (!defaulted && !rewritten && kind != BO_PtrMemD && !sema->isSFINAEContext() && isPlain(left) &&
      isPlain(right) && (hasManyConversions(left) || hasManyConversions(right))) {
    Hiding hiding(*sema);
    Expr *operands[] = {left, right};
    if (hasExactOperator(*sema, at, BinaryOperator::getOverloadedOperator(kind), functions,
                         operands, byArguments))
      return build();
  }
  return build();
}

WRAP(void, initialization,
     "_ZN5clang22InitializationSequenceC1ERNS_4SemaERKNS_17InitializedEntityERKNS_"
     "18InitializationKindEN4llvm15MutableArrayRefIPNS_4ExprEEEbb",
     InitializationSequence *sequence, Sema &sema, const InitializedEntity &entity,
     const InitializationKind &kind, MultiExprArg values, bool inList, bool needsAvailable) {
  std::optional<Hiding> hiding;
  if (values.size() == 1 && isPlainCopy(entity, values[0])) hiding.emplace(sema);
  real_initialization(sequence, sema, entity, kind, values, inList, needsAvailable);
}

WRAP(ExprResult, copyInitialization,
     "_ZN5clang4Sema25PerformCopyInitializationERKNS_17InitializedEntityENS_14SourceLocationENS_"
     "12ActionResultIPNS_4ExprELb1EEEbb",
     Sema *sema, const InitializedEntity &entity, SourceLocation at, ExprResult value, bool inList,
     bool mayBeExplicit) {
  std::optional<Hiding> hiding;
  if (value.isUsable() && isPlainCopy(entity, value.get())) hiding.emplace(*sema);
  return real_copyInitialization(sema, entity, at, value, inList, mayBeExplicit);
}

} // namespace cj
