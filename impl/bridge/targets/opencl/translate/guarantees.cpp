// Translates the operations whose result OpenCL leaves undefined and docs/guarantees.md defines.
// The passes named define_*.cpp do the same for the other targets.
#include "bridge/targets/opencl/translate/translator.h"

#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace cj {
namespace {

// Whether the amount is plainly less than the width: a constant, or n & 31, or an unsigned n % 32.
bool isSmallAmount(const Expr *amount, uint64_t width, const ASTContext &context) {
  amount = amount->IgnoreParenImpCasts();
  Expr::EvalResult known;
  if (amount->EvaluateAsInt(known, context))
    return known.Val.getInt().isNonNegative() && known.Val.getInt().ult(width);
  const auto *operation = dyn_cast<BinaryOperator>(amount);
  if (!operation) return false;
  if (operation->getOpcode() == BO_And)
    return isSmallAmount(operation->getLHS(), width, context) ||
           isSmallAmount(operation->getRHS(), width, context);
  return operation->getOpcode() == BO_Rem && operation->getType()->isUnsignedIntegerType() &&
         isSmallAmount(operation->getRHS(), width + 1, context);
}

bool areSame(const Expr *a, const Expr *b, const ASTContext &context) {
  llvm::FoldingSetNodeID first;
  llvm::FoldingSetNodeID second;
  a->IgnoreParenImpCasts()->Profile(first, context, true);
  b->IgnoreParenImpCasts()->Profile(second, context, true);
  return first == second && !a->HasSideEffects(context);
}

std::string replaceAll(std::string text, StringRef from, StringRef to) {
  for (size_t at; (at = text.find(from)) != std::string::npos;) text.replace(at, from.size(), to);
  return text;
}

const BinaryOperator *asOperation(const Expr *expression, BinaryOperatorKind kind) {
  const auto *operation = dyn_cast<BinaryOperator>(expression->IgnoreParenImpCasts());
  return operation && operation->getOpcode() == kind ? operation : nullptr;
}

} // namespace

// An OpenCL compiler may assume that a float and an int never share memory, but CUDA kernels read
// one as the other. So pointers to the types that meet in a cast, or in the dynamic shared memory,
// get the attribute may_alias. Characters and OpenCL's vectors may alias anything already.
void Translator::findOverlappingTypes() {
  auto elementOf = [&](QualType type) {
    return context.getBaseElementType(type).getCanonicalType().getTypePtr();
  };
  auto add = [&](const Type *type) {
    QualType plain(type, 0);
    if ((type->isArithmeticType() && context.getTypeSize(type) > 8) ||
        (type->isRecordType() && !isVector(plain)))
      overlapping.insert(type);
  };
  auto visit = [&](const Stmt *part) {
    if (const VarDecl *variable = variableOf(part); variable && isDynamic(*variable))
      add(elementOf(variable->getType()));
    const auto *conversion = dyn_cast<CastExpr>(part);
    if (!conversion || !llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_IntegralToPointer,
                                            CK_PointerToIntegral},
                                           conversion->getCastKind()))
      return false;
    for (QualType type : {conversion->getType(), conversion->getSubExpr()->getType()})
      if (conversion->isGLValue() || type->isPointerType())
        add(elementOf(conversion->isGLValue() ? type : type->getPointeeType()));
    return false;
  };
  for (const FunctionDecl *function : spaces.reached())
    for (const Stmt *part : partsOf(*function)) anyWithin(part, visit);
  if (overlapping.size() < 2) overlapping.clear();
}

bool castsToWiderPointer(const FunctionDecl &function) {
  const ASTContext &context = function.getASTContext();
  auto widens = [&](const Stmt *part) {
    const auto *conversion = dyn_cast<ExplicitCastExpr>(part);
    if (!conversion) return false;
    QualType to = conversion->getTypeAsWritten()->getPointeeType();
    if (to.isNull() || to->isFunctionType()) return false;
    if (conversion->isInstantiationDependent()) return true;
    QualType from = conversion->getSubExpr()->getType();
    if (conversion->isPRValue()) from = from->getPointeeType();
    return !to->isIncompleteType() && (from.isNull() || from->isIncompleteType() ||
                                       context.getTypeAlign(to) > context.getTypeAlign(from));
  };
  bool onDevice = context.getLangOpts().CUDAIsDevice || function.hasAttr<CUDADeviceAttr>() ||
                  function.hasAttr<CUDAGlobalAttr>();
  return onDevice &&
         llvm::any_of(partsOf(function), [&](const Stmt *part) { return anyWithin(part, widens); });
}

// A bool may hold any byte, unless it is a constant or one of the function's own variables.
Writer::Rewritten Writer::readBoolean(const Expr &lvalue) {
  const Expr *place = unwrap(&lvalue);
  const VarDecl *named = variableOf(place);
  if ((named && (named->hasLocalStorage() ? all.spaces.isCopied(*named) : isFixed(*named))) ||
      (!named &&
       !isa<MemberExpr, ArraySubscriptExpr, CallExpr, ExplicitCastExpr, UnaryOperator>(place)) ||
      !place->isLValue())
    return std::nullopt;
  QualType byte =
      all.context.getQualifiedType(all.context.CharTy, lvalue.getType().getQualifiers());
  return "*" +
         castTo(all.context.getPointerType(byte), all.spaces.chain(instance, place),
                place->getExprLoc()) +
         afterPrefix(address(place));
}

Writer::Rewritten Writer::rotation(const BinaryOperator &both) {
  const BinaryOperator *left = asOperation(both.getLHS(), BO_Shl);
  const BinaryOperator *right = asOperation(left ? both.getRHS() : both.getLHS(), BO_Shr);
  if (!left) left = asOperation(both.getRHS(), BO_Shl);
  QualType type = both.getType();
  if (!left || !right || !type->isUnsignedIntegerType() ||
      !all.context.hasSameType(left->getType(), type) ||
      !areSame(left->getLHS(), right->getLHS(), all.context))
    return std::nullopt;
  uint64_t width = all.context.getTypeSize(type);
  auto isWidthLess = [&](const Expr *difference, const Expr *amount) {
    const BinaryOperator *subtraction = asOperation(difference, BO_Sub);
    Expr::EvalResult whole;
    return subtraction && subtraction->getLHS()->EvaluateAsInt(whole, all.context) &&
           whole.Val.getInt() == static_cast<int64_t>(width) &&
           areSame(subtraction->getRHS(), amount, all.context);
  };
  if (left->getRHS()->isEvaluatable(all.context) &&
      isSmallAmount(left->getRHS(), width, all.context) &&
      isSmallAmount(right->getRHS(), width, all.context))
    return std::nullopt;
  if (!isWidthLess(left->getRHS(), right->getRHS()) &&
      !isWidthLess(right->getRHS(), left->getRHS()))
    return std::nullopt;
  std::string conversion = castTo(type.getCanonicalType(), "", both.getExprLoc());
  return "rotate(" + conversion + afterPrefix(text(left->getLHS())) + ", " + conversion +
         afterPrefix(text(left->getRHS())) + ")";
}

// OpenCL takes a shift's amount modulo the width, so we call a helper that behaves as CUDA does.
std::string Writer::shift(bool toLeft, QualType type, const std::string &value,
                          const Expr *amount) {
  std::string number = all.typeName(type.getCanonicalType(), amount->getExprLoc());
  std::string name = (toLeft ? "cuda_shift_left_" : "cuda_shift_right_") + number;
  uint64_t width = all.context.getTypeSize(type);
  all.needOurs(name, [&] {
    std::string body =
        !toLeft && type->isSignedIntegerType()
            ? llvm::formatv("x >> min(n, {0}u)", width - 1).str()
            : llvm::formatv("n < {0} ? x {1} n : 0", width, toLeft ? "<<" : ">>").str();
    return llvm::formatv("{0} {1}({0} x, uint n) {{ return {2}; }", number, name, body).str();
  });
  return name + "(" + value + ", " + text(amount, low32) + ")";
}

std::string Writer::toInteger(const std::string &real, QualType from, QualType to,
                              SourceLocation at) {
  bool wide = all.context.getTypeSize(to) > 32;
  std::string source = all.typeName(from.getCanonicalType(), at);
  std::string result =
      std::string(to->isSignedIntegerOrEnumerationType() ? "" : "u") + (wide ? "long" : "int");
  std::string name = "cuda_" + source + "_to_" + result;
  // OpenCL's conversion gives 0 for a NaN, which CUDA does only from a float to 32 bits.
  if (source == "float" && !wide) name = "convert_" + result + "_sat";
  else
    all.needOurs(name, [&] {
      StringRef helper = llvm::find_if(all.table.helpers, [](auto each) {
                           return each.first == "cuda_$A_to_$R";
                         })->second;
      return replaceAll(replaceAll(helper.str(), "$A", source), "$R", result);
    });
  std::string call = name + "(" + real + ")";
  return all.context.getTypeSize(to) < 32 ? castTo(to.getUnqualifiedType(), "", at) + call : call;
}

// Writes `lvalue = newValue(lvalue)`, with the lvalue's side effects only once.
std::string Writer::update(const Expr *lvalue,
                           llvm::function_ref<std::string(const std::string &)> newValue) {
  if (!lvalue->HasSideEffects(all.context)) {
    std::string place = text(lvalue);
    return place + " = " + newValue(place);
  }
  std::string name = all.fresh("place");
  temporaries.push_back(all.declare(all.context.getPointerType(lvalue->getType()), name,
                                    all.spaces.chain(instance, lvalue), lvalue->getExprLoc())
                            .whole() +
                        ";");
  return "(" + name + " = " + address(lvalue) + ", *" + name + " = " + newValue("*" + name) + ")";
}

Writer::Rewritten Writer::guaranteed(const Expr &expression) {
  SourceLocation at = expression.getExprLoc();
  QualType type = expression.getType();
  if (const auto *conversion = dyn_cast<ImplicitCastExpr>(&expression)) {
    const Expr *given = conversion->getSubExpr();
    if (conversion->getCastKind() == CK_LValueToRValue && type->isBooleanType())
      return readBoolean(*given);
    if (conversion->getCastKind() != CK_FloatingToIntegral) return std::nullopt;
    if (expression.isEvaluatable(all.context, Expr::SE_AllowUndefinedBehavior))
      return folded(expression);
    return toInteger(text(given), given->getType(), type, at);
  }
  const auto *operation = dyn_cast<BinaryOperator>(&expression);
  if (!operation || !type->isIntegerType()) return std::nullopt;
  if (operation->getOpcode() == BO_Or) return rotation(*operation);
  const Expr *right = operation->getRHS();
  const auto *compound = dyn_cast<CompoundAssignOperator>(operation);
  QualType computed = compound ? compound->getComputationResultType() : type;
  BinaryOperatorKind kind = compound
                                ? BinaryOperator::getOpForCompoundAssignment(compound->getOpcode())
                                : operation->getOpcode();
  if (compound && computed->isRealFloatingType() && !type->isBooleanType())
    return update(operation->getLHS(), [&](const std::string &old) {
      return toInteger(old + " " + BinaryOperator::getOpcodeStr(kind).str() + " " +
                           afterPrefix(text(right)),
                       computed, type, at);
    });
  if (!BinaryOperator::isShiftOp(kind) ||
      isSmallAmount(right, all.context.getTypeSize(computed), all.context))
    return std::nullopt;
  auto shifted = [&](const std::string &value) {
    return shift(kind == BO_Shl, computed, value, right);
  };
  return compound ? update(operation->getLHS(), shifted) : shifted(text(operation->getLHS()));
}

} // namespace cj
