// Translates expressions. Most stay as they are written, with only their changed parts replaced.
#include "bridge/targets/opencl/translate/translator.h"

#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {
namespace {

// OpenCL's function for one of CUDA's built-in variables, or "".
StringRef functionFor(const VarDecl *variable) {
  if (!variable || !variable->getIdentifier() || storageOf(*variable) != 'p' ||
      variable->hasLocalStorage())
    return "";
  StringRef name = variable->getName();
  return name == "threadIdx"  ? "get_local_id"
         : name == "blockIdx" ? "get_group_id"
         : name == "blockDim" ? "get_local_size"
         : name == "gridDim"  ? "get_num_groups"
                              : "";
}

// Returns the OpenCL call for a thread's position: "get_local_id(0)" for threadIdx.x, and similarly
// for the sum and the product that OpenCL has functions for. Returns "?(0)" for blockIdx.x *
// blockDim.x, and "" for anything else. The expression may have operators up to `depth` deep.
std::string placeCall(const Expr *expression, int depth = 2) {
  expression = expression->IgnoreParens();
  if (const auto *load = dyn_cast<ImplicitCastExpr>(expression);
      load && load->getCastKind() == CK_LValueToRValue)
    expression = load->getSubExpr()->IgnoreParens();
  if (const auto *member = dyn_cast<MemberExpr>(expression)) {
    StringRef function = functionFor(variableOf(unwrap(member->getBase())));
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    return function.empty() || !field
               ? ""
               : (function + "(" + Twine(field->getFieldIndex()) + ")").str();
  }
  const auto *binary = dyn_cast<BinaryOperator>(expression);
  if (!binary || !depth || !llvm::is_contained({BO_Add, BO_Mul}, binary->getOpcode())) return "";
  std::string a = placeCall(binary->getLHS(), depth - 1);
  std::string b = placeCall(binary->getRHS(), depth - 1);
  if (a > b) std::swap(a, b);
  std::string axis = StringRef(a).take_back(3).str();
  if (binary->getOpcode() == BO_Add)
    return a == "?" + axis && b == "get_local_id" + axis ? "get_global_id" + axis : "";
  if (a == "get_local_size" + axis && b == "get_num_groups" + axis) return "get_global_size" + axis;
  return a == "get_group_id" + axis && b == "get_local_size" + axis ? "?" + axis : "";
}

// C has no digit separators and no binary literals, and OpenCL's long has 64 bits.
std::optional<std::string> number(std::string spelling, const Expr &literal) {
  std::string before = spelling;
  llvm::erase(spelling, '\'');
  if (const auto *integer = dyn_cast<IntegerLiteral>(&literal)) {
    size_t suffix = StringRef(spelling).rtrim("uUlL").size();
    if (size_t twice = StringRef(spelling).find_insensitive("ll", suffix); twice != StringRef::npos)
      spelling.erase(twice, 1);
    if (StringRef(spelling).starts_with_insensitive("0b"))
      spelling.replace(0, suffix, "0x" + llvm::toString(integer->getValue(), 16, false));
  }
  return spelling == before ? std::nullopt : std::optional(spelling);
}

QualType wholeOf(const MemberExpr &access) {
  QualType type = access.getBase()->getType();
  return access.isArrow() ? type->getPointeeType() : type;
}

bool isNarrow(QualType type, const ASTContext &context) {
  return type->isIntegerType() && !type->isBooleanType() && context.getTypeSize(type) <= 32;
}

} // namespace

bool Writer::ownsSelf() const {
  return isa<CXXConstructorDecl>(instance.function) || all.spaces.takesCopies(*instance.function);
}

std::string Writer::text(const Stmt *statement, Use use) {
  if (Rewritten changed = rewrite(statement, use)) return *changed;
  Span span = spanOf(statement);
  return span || !isa<Expr>(statement) ? source.render(span) : folded(*cast<Expr>(statement));
}

Writer::Rewritten Writer::rewrite(const Stmt *part, Use use) {
  if (stackIsLow() || cancelled(all.job))
    return all.fail(part->getBeginLoc(), "code that nests so deeply");
  if (auto known = hoisted.find(part); known != hoisted.end()) return known->second;
  const auto *value = dyn_cast<Expr>(part);
  if (value && value->getExprLoc().isMacroID() && source.isCommonMacro(spanOf(part))) {
    all.usesDouble |= value->getType()->isDoubleType();
    return std::nullopt;
  }
  Rewritten result = value ? expression(value, use) : statement(part);
  return result && source.spells(spanOf(part), *result) ? std::nullopt : result;
}

void Writer::edit(std::vector<Edit> &edits, const Stmt *part, const Rewritten &text) {
  Span span = text ? spanOf(part) : Span();
  auto finer = text ? spliced.find({span.first, *text}) : spliced.end();
  if (finer != spliced.end()) llvm::append_range(edits, finer->second);
  else if (text && span) edits.push_back({span, *text});
  else if (text) all.fail(part->getBeginLoc(), "code that the compiler adds here");
}

Writer::Rewritten Writer::splice(const Stmt *whole,
                                 llvm::function_ref<Rewritten(const Stmt *)> rewritePart) {
  std::vector<Edit> edits;
  for (const Stmt *part : partsOf(whole)) edit(edits, part, rewritePart(part));
  if (edits.empty()) return std::nullopt;
  std::string result = source.render(spanOf(whole), edits);
  if (whole->getBeginLoc().isMacroID()) spliced[{spanOf(whole).first, result}] = std::move(edits);
  return result;
}

std::string Writer::folded(const Expr &expression) {
  Expr::EvalResult result;
  if (!expression.EvaluateAsRValue(result, all.context) || result.HasSideEffects)
    return all.fail(expression.getExprLoc(), "an expression that is not a constant here");
  return all.value(result.Val, expression.getType(), expression.getExprLoc());
}

std::string Writer::constant(const Expr *expression, Use use) {
  bool beyondC = anyWithin(expression, [&](const Stmt *part) {
    const VarDecl *variable = variableOf(part);
    const auto *conversion = dyn_cast<ExplicitCastExpr>(part);
    return variable ? !isEnumerator(*variable)
                    : callOf(part) || (conversion && !conversion->getType()->isArithmeticType());
  });
  return beyondC ? folded(*expression) : text(expression, use);
}

std::string Writer::castTo(QualType type, const Chain &chain, SourceLocation at, int specifier) {
  return "(" + all.declare(type, "", chain, at, {specifier, {}, true}).whole() + ")";
}

// Casts the value to exactly that type, because OpenCL picks an overload, and builds a vector, from
// the types as they are written.
std::string Writer::exactly(const Expr *value, QualType type) {
  std::string plain = text(value);
  QualType given = unwrap(value)->IgnoreImplicit()->getType().getCanonicalType();
  type = type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
  SourceLocation at = value->getExprLoc();
  if (!type->isArithmeticType() || all.typeName(given, at) == all.typeName(type, at)) return plain;
  bool small =
      llvm::all_of(plain, llvm::isDigit) && plain.size() < 8 && (plain[0] != '0' || plain == "0");
  if (small && type->isRealFloatingType()) return plain + (type->isDoubleType() ? ".0" : ".0f");
  if (small && type->isSpecificBuiltinType(BuiltinType::UInt)) return plain + "u";
  return castTo(type, "", at) + afterPrefix(plain);
}

Writer::Rewritten Writer::pointerTo(const Expr *lvalue) {
  lvalue = unwrap(lvalue);
  if (const FieldDecl *field = captureOf(instance.function, variableOf(lvalue)))
    return field->getType()->isReferenceType() ? variable(*variableOf(lvalue), *lvalue)
                                               : Rewritten();
  if (const auto *access = dyn_cast<MemberExpr>(lvalue);
      access && isReferenceField(access->getMemberDecl()))
    return member(*access, load);
  if (changesClass(lvalue) && lvalue->isGLValue()) return toBase(*cast<CastExpr>(lvalue));
  if (const VarDecl *named = variableOf(lvalue)) {
    if (named->hasLocalStorage())
      return all.spaces.isCopied(*named) ? Rewritten() : all.localName(*named);
    bool direct = storageOf(*named) == 'p' || isFixed(*named) || named->getType()->isArrayType() ||
                  (isKernel() && storageOf(*named) == 'l');
    return direct ? Rewritten() : extra(named);
  }
  const auto *unary = dyn_cast<UnaryOperator>(lvalue);
  const auto *conversion = dyn_cast<ExplicitCastExpr>(lvalue);
  if (unary && unary->getOpcode() == UO_Deref && isa<CXXThisExpr>(unwrap(unary->getSubExpr())))
    return ownsSelf() ? Rewritten() : "self";
  if (conversion && conversion->isGLValue())
    return castTo(all.context.getPointerType(lvalue->getType()), all.spaces.chain(instance, lvalue),
                  lvalue->getExprLoc()) +
           afterPrefix(address(conversion->getSubExpr()));
  Call made = callOf(lvalue);
  return all.spaces.isUsers(made) && lvalue->isGLValue() ? usersCall(*lvalue, made) : Rewritten();
}

std::string Writer::address(const Expr *lvalue) {
  lvalue = unwrap(lvalue);
  if (Rewritten pointer = pointerTo(lvalue)) return *pointer;
  SourceLocation at = lvalue->getExprLoc();
  QualType type = lvalue->getType();
  const VarDecl *named = variableOf(lvalue);
  const auto *unary = dyn_cast<UnaryOperator>(lvalue);
  const auto *part = dyn_cast<MemberExpr>(lvalue);
  Chain chain = all.spaces.chain(instance, lvalue);
  if (const auto *choice = dyn_cast<ConditionalOperator>(lvalue); choice && choice->isGLValue())
    return "(" + text(choice->getCond()) + " ? " + address(choice->getTrueExpr()) + " : " +
           address(choice->getFalseExpr()) + ")";
  if (unary && unary->getOpcode() == UO_Deref) return text(unary->getSubExpr());
  if (part && all.isVector(wholeOf(*part)))
    return "(" + castTo(all.context.getPointerType(type), chain, at) +
           afterPrefix(part->isArrow() ? text(part->getBase()) : address(part->getBase())) + " + " +
           std::to_string(cast<FieldDecl>(part->getMemberDecl())->getFieldIndex()) + ")";
  bool isStatic = named && named->hasGlobalStorage();
  if (lvalue->isPRValue() || isa<MaterializeTemporaryExpr>(lvalue) ||
      (isStatic && storageOf(*named) == 'p') || (callOf(lvalue) && !callOf(lvalue).object)) {
    std::string name = all.fresh("temporary");
    temporaries.push_back(
        all.declare(type.getUnqualifiedType(), name,
                    lvalue->isPRValue() || chain.empty() ? chain : chain.substr(1), at)
            .whole() +
        ";");
    return "(" + name + " = " + text(lvalue) + ", &" + name + ")";
  }
  const auto *binary = dyn_cast<BinaryOperator>(lvalue);
  if (binary && binary->isCommaOp())
    return "(" + text(binary->getLHS(), discard) + ", " + address(binary->getRHS()) + ")";
  const Expr *changed = binary ? binary->getLHS() : unary ? unary->getSubExpr() : nullptr;
  if (changed && !changed->HasSideEffects(all.context))
    return "(" + text(lvalue) + ", " + address(changed) + ")";
  // As a parameter, an array is a pointer to its first element.
  if (isStatic && type->isArrayType())
    return castTo(all.context.getPointerType(type), chain, at) + text(lvalue);
  return "&" + afterPrefix(text(lvalue));
}

Writer::Rewritten Writer::variable(const VarDecl &named, const Expr &reference) {
  SourceLocation at = reference.getExprLoc();
  if (StringRef function = functionFor(&named); !function.empty())
    return aggregate(named.getType(),
                     (function + "(0), " + function + "(1), " + function + "(2)").str(), any, at);
  if (const FieldDecl *field = captureOf(instance.function, &named))
    return (ownsSelf() ? "self." : "self->") + all.localName(*field);
  if (named.hasLocalStorage())
    return named.getDeclContext() == instance.function || !instance.function ? all.localName(named)
                                                                             : folded(reference);
  if (!all.includes.isUsers(named.getLocation())) return folded(reference);
  if (isFixed(named)) return all.fixed(named).name;
  return isInPlace(named) ? all.localName(named) : extra(&named);
}

// OpenCL's functions return 64 bits, but arithmetic on CUDA's variables wraps around at 32.
Writer::Rewritten Writer::threadIndex(const Expr &expression, Use use) {
  std::string call = placeCall(&expression);
  if (call.empty() || call[0] == '?') return std::nullopt;
  return use == low32 ? call : "(uint)" + call;
}

std::string Writer::member(const MemberExpr &access, Use use) {
  const Expr *base = access.getBase();
  QualType whole = wholeOf(access);
  if (!isa<FieldDecl>(access.getMemberDecl())) return folded(access);
  all.typeName(whole, access.getExprLoc());
  // OpenCL may write a whole vector to change one element, but other threads may own the other
  // elements. So we go through a pointer to the element.
  if (all.isVector(whole) && use != load && use != low32 && access.isLValue() &&
      all.spaces.chain(instance, &access)[0] != 'p')
    return "*" + address(&access);
  std::string name = all.localName(*access.getMemberDecl());
  if (access.isArrow() && isa<CXXThisExpr>(unwrap(base)))
    return (ownsSelf() ? "self." : "self->") + name;
  if (Rewritten pointer = access.isArrow() ? text(base) : pointerTo(base))
    return beforePostfix(*pointer) + "->" + name;
  return beforePostfix(text(base)) + "." + name;
}

std::string Writer::explicitCast(const ExplicitCastExpr &cast, Use use) {
  QualType type = cast.getType();
  if (type->isRecordType()) return text(cast.getSubExpr(), use);
  bool likeC = isa<CStyleCastExpr>(cast);
  std::string operand = text(cast.getSubExpr(), isNarrow(type, all.context) ? low32 : any);
  return castTo(type, all.spaces.chain(instance, &cast), cast.getBeginLoc(),
                spanOf(&cast).first + (likeC                         ? 1
                                       : isa<CXXNamedCastExpr>(cast) ? 2
                                                                     : 0)) +
         (likeC ? operand : afterPrefix(operand));
}

std::string Writer::aggregate(QualType type, const std::string &members, Use use,
                              SourceLocation at) {
  std::string listed = members.empty() ? "0" : members;
  if (!type->isRecordType() && !type->isArrayType()) return castTo(type, "", at) + "0";
  if (use == initialize && !all.isVector(type)) return "{" + listed + "}";
  return castTo(type.getUnqualifiedType(), "", at) +
         (all.isVector(type) ? "(" + listed + ")" : "{" + listed + "}");
}

Writer::Rewritten Writer::list(const InitListExpr &list, Use use) {
  QualType type = list.getType();
  bool scalar = !type->isRecordType() && !type->isArrayType();
  if (list.getNumInits() && (scalar || list.isTransparent() || list.isStringLiteralInit()))
    return scalar ? afterPrefix(text(list.getInit(0))) : text(list.getInit(0), use);
  const Expr *filler = list.getArrayFiller();
  if (filler && anyWithin(filler, [](const Stmt *part) {
        const auto *made = dyn_cast<CXXConstructExpr>(part);
        return isa<CXXDefaultInitExpr>(part) || (made && !made->getConstructor()->isTrivial());
      }))
    return all.fail(list.getBeginLoc(),
                    "an array whose last elements are left to their constructor");
  ArrayRef<Expr *> members = list.inits();
  bool vector = all.isVector(type);
  while (!vector && !members.empty() && isa<ImplicitValueInitExpr>(members.back()))
    members = members.drop_back();
  std::vector<std::pair<int, std::string>> parts;
  const CXXRecordDecl *derived = type->getAsCXXRecordDecl();
  for (auto [index, each] : llvm::enumerate(members))
    if (each->isGLValue() && !each->getType()->isArrayType())
      parts.emplace_back(spanOf(each).first, address(each)); // for a reference
    else if (!derived || index >= derived->getNumBases() ||
             !each->getType()->getAsCXXRecordDecl()->isEmpty() || each->HasSideEffects(all.context))
      parts.emplace_back(spanOf(each).first, vector && !isa<ImplicitValueInitExpr>(each)
                                                 ? exactly(each, each->getType())
                                                 : text(each, initialize));
  if (const FieldDecl *field = list.getInitializedFieldInUnion(); field && !parts.empty())
    parts[0].second.insert(0, "." + all.localName(*field) + " = ");
  std::string inside = separated(parts);
  int close = source.index(list.getRBraceLoc());
  if (!parts.empty() && source.is(close, tok::r_brace) &&
      StringRef(source.gapBefore(close)).contains('\n'))
    inside += (source.is(close - 1, tok::comma) && !vector ? "," : "") + source.gapBefore(close);
  return aggregate(type, inside, use, list.getBeginLoc());
}

Writer::Rewritten Writer::operation(const Expr &operation, Use use) {
  const auto *unary = dyn_cast<UnaryOperator>(&operation);
  const auto *binary = dyn_cast<BinaryOperator>(&operation);
  const auto *element = dyn_cast<ArraySubscriptExpr>(&operation);
  if (unary && unary->getOpcode() == UO_AddrOf) return address(unary->getSubExpr());
  if (unary && unary->getOpcode() == UO_Deref && isa<CXXThisExpr>(unwrap(unary->getSubExpr())))
    return "self";
  const Expr *postfixed = element                       ? element->getLHS()
                          : unary && unary->isPostfix() ? unary->getSubExpr()
                                                        : nullptr;
  bool wraps = binary && use == low32 && operation.getType()->isIntegerType() &&
               (binary->isAdditiveOp() || binary->getOpcode() == BO_Mul);
  bool narrows =
      binary && binary->getOpcode() == BO_Assign && isNarrow(binary->getType(), all.context);
  return splice(&operation, [&](const Stmt *part) {
    Use its = wraps || (narrows && part == binary->getRHS())   ? low32
              : isa<ParenExpr>(operation) && use != initialize ? use
                                                               : any;
    Rewritten changed = rewrite(part, its);
    return changed && part == postfixed ? beforePostfix(*changed) : changed;
  });
}

Writer::Rewritten Writer::expression(const Expr *value, Use use) {
  SourceLocation at = value->getExprLoc();
  if (Rewritten index =
          isa<MemberExpr, BinaryOperator>(value) ? threadIndex(*value, use) : Rewritten())
    return index;
  if (isa<FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(value))
    return rewrite(partsOf(value)[0], use);
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(value))
    return spanOf(partsOf(value)[0]) || !value->getType()->isArithmeticType()
               ? text(partsOf(value)[0], use)
               : folded(*value);
  if (Rewritten defined = guaranteed(*value)) return defined;
  if (changesClass(value)) return (value->isGLValue() ? "*" : "") + toBase(*cast<CastExpr>(value));
  if (const auto *conversion = dyn_cast<ImplicitCastExpr>(value)) {
    const Expr *given = conversion->getSubExpr();
    CastKind kind = conversion->getCastKind();
    if (kind == CK_FloatingToBoolean) return "(" + afterPrefix(text(given)) + " != 0)";
    if (kind == CK_NullToPointer) return "0";
    if (kind == CK_IntegralCast)
      return rewrite(given, isNarrow(value->getType(), all.context) ? low32 : any);
    if (kind == CK_LValueToRValue && given->getType().isVolatileQualified() &&
        all.spaces.chain(instance, given)[0] == 'l')
      all.warn(at, "if this counts on a warp's threads running in step, it needs __syncwarp, "
                   "because OpenCL's work-items do not");
    if (kind == CK_LValueToRValue) return rewrite(given, use == low32 ? low32 : load);
    return rewrite(given,
                   llvm::is_contained({CK_NoOp, CK_ConstructorConversion}, kind) ? use : any);
  }
  if (Rewritten pointer =
          value->isGLValue() && !isa<ParenExpr>(value) ? pointerTo(value) : Rewritten())
    return use == discard && isa<CallExpr>(value) ? *pointer : "*" + afterPrefix(*pointer);
  if (const VarDecl *named = variableOf(value)) return variable(*named, *value);
  if (Call made = callOf(value)) return call(*value, made, use);

  switch (value->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
  case Stmt::FloatingLiteralClass:
    all.typeName(value->getType(), at);
    return spanOf(value) ? number(source.spelling(spanOf(value).first), *value) : folded(*value);
  case Stmt::CharacterLiteralClass:
    // OpenCL's char is always signed.
    if (!value->getType()->isSignedIntegerType() && cast<CharacterLiteral>(value)->getValue() > 127)
      return folded(*value);
    return std::nullopt;
  case Stmt::StringLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
    return std::nullopt;
  case Stmt::DeclRefExprClass:
    if (const auto *named = dyn_cast<EnumConstantDecl>(cast<DeclRefExpr>(value)->getDecl()))
      return all.enumerator(*named);
    return all.fail(at, value->getType()->isFunctionType() ? "a pointer to a function"
                                                           : "a structured binding");
  case Stmt::UnaryExprOrTypeTraitExprClass:
    if (const auto &size = *cast<UnaryExprOrTypeTraitExpr>(value);
        size.getKind() == UETT_SizeOf && size.isArgumentType() &&
        !size.getArgumentType()->isReferenceType())
      return "sizeof" + castTo(size.getArgumentType(), "", at, spanOf(value).first + 2);
    [[fallthrough]];
  case Stmt::SubstNonTypeTemplateParmExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::BuiltinBitCastExprClass:
    return folded(*value);
  case Stmt::SourceLocExprClass: { // newer C libraries use these in assert
    APValue known = cast<SourceLocExpr>(value)->EvaluateInContext(all.context, nullptr);
    if (known.isInt()) return all.value(known, value->getType(), at);
    const auto *name =
        dyn_cast_or_null<StringLiteral>(known.getLValueBase().dyn_cast<const Expr *>());
    return name ? quoted(name->getString()) : all.fail(at, "a source location");
  }
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return use == initialize && value->getType()->isScalarType()
               ? "0"
               : aggregate(value->getType(), "", use, at);
  case Stmt::CXXThisExprClass:
    if (isa<CXXConstructorDecl>(instance.function))
      all.fail(at, "a constructor that uses the value of 'this'");
    return ownsSelf() ? "&self" : "self";
  case Stmt::MemberExprClass:
    return member(*cast<MemberExpr>(value), use);
  case Stmt::InitListExprClass:
    return list(*cast<InitListExpr>(value), use);
  case Stmt::CompoundLiteralExprClass:
    return text(cast<CompoundLiteralExpr>(value)->getInitializer());
  case Stmt::LambdaExprClass:
    return closure(*cast<LambdaExpr>(value), use);
  case Stmt::CXXNewExprClass:
  case Stmt::CXXDeleteExprClass:
    return all.fail(at, "new and delete");
  default:
    if (const auto *conversion = dyn_cast<ExplicitCastExpr>(value))
      return explicitCast(*conversion, use);
    if (isa<ParenExpr, UnaryOperator, BinaryOperator, ConditionalOperator, ArraySubscriptExpr,
            StmtExpr>(value))
      return operation(*value, use);
    return all.fail(at, isa<CallExpr>(value)
                            ? "a call through a pointer"
                            : std::string("this expression (") + value->getStmtClassName() + ")");
  }
}

} // namespace cj
