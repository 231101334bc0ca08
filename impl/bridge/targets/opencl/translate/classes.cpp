// Translates inheritance and lambdas. A base becomes a member, and a lambda becomes a struct that
// holds what it captures.
#include "bridge/targets/opencl/translate/translator.h"

#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace cj {

bool changesClass(const Expr *expression) {
  const auto *conversion = dyn_cast<CastExpr>(expression);
  return conversion &&
         llvm::is_contained({CK_DerivedToBase, CK_UncheckedDerivedToBase, CK_BaseToDerived},
                            conversion->getCastKind());
}

std::string Translator::bases(const CXXRecordDecl &type) {
  if (!type.getNumBases() || type.isDynamicClass()) return "";
  const ASTRecordLayout &layout = context.getASTRecordLayout(&type);
  CharUnits end;
  CharUnits widest = context.toCharUnitsFromBits(std::max(8U, type.getMaxAlignment()));
  bool agrees = true;
  auto place = [&](QualType member, CharUnits alignment, CharUnits offset) {
    agrees &= end.alignTo(alignment) == offset;
    end = offset + context.getTypeSizeInChars(member);
    widest = std::max(widest, alignment);
  };
  std::string text;
  for (auto [index, base] : llvm::enumerate(storedBases(type))) {
    QualType member = context.getCanonicalTagType(base);
    place(member, context.getTypeAlignInChars(member), layout.getBaseClassOffset(base));
    text +=
        "  " + typeName(member, type.getLocation()) + " cuda_base" + std::to_string(index) + ";\n";
  }
  for (const FieldDecl *field : type.fields())
    place(field->getType(), context.getDeclAlign(field),
          context.toCharUnitsFromBits(static_cast<int64_t>(context.getFieldOffset(field))));
  if (!agrees || widest != layout.getAlignment() ||
      std::max(end, CharUnits::One()).alignTo(widest) != layout.getSize())
    fail(type.getLocation(), "a class that C++ lays out more tightly than its bases and members");
  return text;
}

std::string Writer::toBase(const CastExpr &conversion) {
  const Expr *operand = conversion.getSubExpr();
  SourceLocation at = conversion.getExprLoc();
  bool isPointer = conversion.getType()->isPointerType();
  bool downwards = conversion.getCastKind() == CK_BaseToDerived;
  QualType derived = (downwards ? &conversion : operand)->getType();
  const CXXRecordDecl *type =
      isPointer ? derived->getPointeeCXXRecordDecl() : derived->getAsCXXRecordDecl();
  all.typeName(all.context.getCanonicalTagType(type), at);
  int64_t offset = 0;
  for (const CXXBaseSpecifier *step : conversion.path()) {
    const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
    if (step->isVirtual()) return all.fail(at, "a virtual base");
    offset += all.context.getASTRecordLayout(type).getBaseClassOffset(base).getQuantity();
    type = base;
  }
  bool isThis = isa<CXXThisExpr>(unwrap(operand));
  std::string pointer = isThis ? (ownsSelf() ? "&self" : "self")
                               : afterPrefix(isPointer ? text(operand) : address(operand));
  Chain chain = all.spaces.chain(instance, &conversion);
  if (offset && isPointer && !isThis && conversion.getCastKind() != CK_UncheckedDerivedToBase)
    return all.fail(at, "a pointer that may be null, converted to or from a second base");
  if (offset)
    pointer = "(" + castTo(all.context.getPointerType(all.context.CharTy), chain, at) + pointer +
              (downwards ? " - " : " + ") + std::to_string(offset) + ")";
  return "(" +
         castTo(isPointer ? conversion.getType() : all.context.getPointerType(conversion.getType()),
                chain, at) +
         pointer + ")";
}

std::string Writer::closure(const LambdaExpr &lambda, Use use) {
  SmallVector<std::string> values;
  for (auto [field, value] : llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    values.push_back(field->getType()->isReferenceType() ? address(value) : text(value));
  return aggregate(lambda.getType(), llvm::join(values, ", "), use, lambda.getBeginLoc());
}

} // namespace cj
