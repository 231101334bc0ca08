// Writes the constants that Clang has evaluated, as text and as bytes.
#include "bridge/targets/opencl/translate/translator.h"

#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {
namespace {

// Returns the shortest text that reads back as the same number.
std::string realText(const llvm::APFloat &number, bool isFloat) {
  if (number.isNaN()) return "NAN";
  if (number.isInfinity()) return number.isNegative() ? "-INFINITY" : "INFINITY";
  llvm::SmallString<32> text;
  for (unsigned digits = 1;
       text.empty() || !llvm::APFloat(number.getSemantics(), text).bitwiseIsEqual(number);
       digits++) {
    text.clear();
    number.toString(text, digits, 6);
  }
  if (text.find_first_of(".E") == StringRef::npos) text += ".0";
  return text.str().lower() + (isFloat ? "f" : "");
}

// Calls `take` with each member or element, its type and its offset. Returns false if the value is
// not an aggregate that we can list.
bool forEachPart(const ASTContext &context, const APValue &whole, QualType type,
                 llvm::function_ref<void(const APValue &, QualType, size_t)> take) {
  if (whole.isArray()) {
    QualType element = context.getAsArrayType(type)->getElementType();
    auto size = static_cast<size_t>(context.getTypeSizeInChars(element).getQuantity());
    for (unsigned i = 0; i < whole.getArraySize(); i++)
      take(i < whole.getArrayInitializedElts() ? whole.getArrayInitializedElt(i)
                                               : whole.getArrayFiller(),
           element, i * size);
  } else if (whole.isStruct()) {
    const CXXRecordDecl *derived = type->getAsCXXRecordDecl();
    for (auto [index, base] : llvm::enumerate(derived->bases()))
      if (const CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl(); !part->isEmpty())
        take(whole.getStructBase(static_cast<unsigned>(index)), base.getType(),
             static_cast<size_t>(
                 context.getASTRecordLayout(derived).getBaseClassOffset(part).getQuantity()));
    for (const FieldDecl *field : type->getAsRecordDecl()->fields())
      take(whole.getStructField(field->getFieldIndex()), field->getType(),
           context.getFieldOffset(field) / 8);
  } else if (whole.isUnion() && whole.getUnionField() && !whole.getUnionField()->getFieldIndex()) {
    take(whole.getUnionValue(), whole.getUnionField()->getType(), 0);
  } else {
    return false;
  }
  return true;
}

bool isNothing(const APValue &known) {
  return known.isAbsent() || known.isIndeterminate() || (known.isLValue() && known.isNullPointer());
}

bool store(const ASTContext &context, const APValue &known, QualType type, char *to) {
  if (known.isInt() || known.isFloat()) {
    llvm::APInt bits =
        known.isInt() ? llvm::APInt(known.getInt()) : known.getFloat().bitcastToAPInt();
    std::memcpy(to, bits.getRawData(), (bits.getBitWidth() + 7) / 8);
    return true;
  }
  bool stored = true;
  return isNothing(known) || (forEachPart(context, known, type,
                                          [&](const APValue &part, QualType its, size_t offset) {
                                            stored &= store(context, part, its, to + offset);
                                          }) &&
                              stored);
}

} // namespace

std::string Translator::value(const APValue &known, QualType type, SourceLocation at) {
  std::string text;
  if (known.isInt() && type->isBooleanType()) return known.getInt().isZero() ? "false" : "true";
  if (known.isInt()) {
    const llvm::APSInt &number = known.getInt();
    uint64_t bits = context.getTypeSize(type);
    std::string suffix =
        std::string(bits >= 32 && type->isUnsignedIntegerOrEnumerationType() ? "u" : "") +
        (bits > 32 ? "l" : "");
    bool least = number.isSigned() && number.isMinSignedValue();
    text = least ? llvm::toString(
                       number + llvm::APSInt(llvm::APInt(number.getBitWidth(), 1), false), 10) +
                       suffix + " - 1"
                 : llvm::toString(number, 10) + suffix;
  } else if (known.isFloat()) {
    text = realText(known.getFloat(), typeName(type.getCanonicalType(), at) == "float");
  } else if (isNothing(known)) {
    return "0";
  } else {
    if (!forEachPart(context, known, type, [&](const APValue &part, QualType its, size_t) {
          text += (text.empty() ? "" : ", ") + value(part, its, at);
        }))
      return fail(at, "this constant");
    return isVector(type) ? "(" + typeName(type, at) + ")(" + text + ")"
                          : "{" + (text.empty() ? "0" : text) + "}";
  }
  return text[0] == '-' ? "(" + text + ")" : text;
}

// Returns the variable's initial value, or an empty string if it is all zeros.
std::string Translator::bytesOf(const VarDecl &variable) {
  const VarDecl *definition = nullptr;
  const Expr *initializer = variable.getAnyInitializer(definition);
  const auto *made = dyn_cast_or_null<CXXConstructExpr>(initializer);
  if (!initializer ||
      (made && made->getConstructor()->isDefaultConstructor() &&
       made->getConstructor()->hasTrivialBody()) ||
      (made && made->getConstructor()->isTrivial() && !made->getNumArgs()))
    return "";
  std::string bytes(
      static_cast<size_t>(context.getTypeSizeInChars(definition->getType()).getQuantity()), '\0');
  const APValue *known = definition->evaluateValue();
  if (!known || !store(context, *known, definition->getType(), bytes.data()))
    fail(variable.getLocation(), "an initial value that holds an address or is not a constant");
  return bytes.find_first_not_of('\0') == std::string::npos ? "" : bytes;
}

} // namespace cj
