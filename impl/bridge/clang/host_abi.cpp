// Makes kernels follow their host's ABI, and finds the types that another ABI lays out otherwise.
#include "bridge/clang/declarations.h"
#include "bridge/clang/internal.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>

using namespace clang;

namespace cj {
namespace {

// Clang can copy these from a host's target, but it then defines that host's macros and built-in
// functions too, which NVRTC does not. Its target for GPUs starts out as linux-x86_64.
struct Rules : TargetInfo {
  static void layOutRecords(TargetInfo &target, cj_abi abi) {
    auto &rules = static_cast<Rules &>(target);
    rules.UseZeroLengthBitfieldAlignment = abi == CJ_ABI_LINUX_AARCH64;
    rules.LargestOverSizedBitfieldContainer = abi == CJ_ABI_LINUX_AARCH64 ? 128 : 64;
    rules.HasMicrosoftRecordLayout = abi == CJ_ABI_WINDOWS_X64;
  }

  static void sizeIntegers(TargetInfo &target, cj_abi abi) {
    auto &rules = static_cast<Rules &>(target);
    if (abi == CJ_ABI_LINUX_AARCH64) rules.WCharType = rules.WIntType = UnsignedInt;
    if (abi != CJ_ABI_WINDOWS_X64) return;
    rules.LongWidth = rules.LongAlign = 32;
    rules.SizeType = UnsignedLongLong;
    rules.PtrDiffType = rules.IntPtrType = rules.IntMaxType = rules.Int64Type = SignedLongLong;
    rules.WCharType = rules.WIntType = UnsignedShort;
  }
};

// Whether one of the C library's names for an integer of 64 bits leads to this type.
bool hasFixedWidth(QualType type) {
  for (; const auto *alias = type->getAs<TypedefType>(); type = alias->desugar()) {
    StringRef name = alias->getDecl()->getName().ltrim('_');
    name.consume_front("cu");
    name.consume_front("u");
    if (llvm::is_contained({"size_t", "ssize_t", "ptrdiff_t", "intptr_t", "intmax_t", "int64_t",
                            "int_least64_t", "int_fast64_t"},
                           name))
      return true;
  }
  return type->getAs<PredefinedSugarType>();
}

class Comparison {
public:
  Comparison(ASTContext &own, cj_abi ownAbi, cj_abi otherAbi)
      : own(own), ownAbi(ownAbi), otherAbi(otherAbi) {}

  bool differs(QualType type) {
    if (const ArrayType *array = own.getAsArrayType(type)) return differs(array->getElementType());
    if (type->isPointerType() || type->isReferenceType()) return differs(type->getPointeeType());
    if (const EnumDecl *list = type->getAsEnumDecl())
      return list->isFixed() && differs(list->getIntegerType());
    if (const RecordDecl *record = type->getAsRecordDecl())
      return record->isCompleteDefinition() && seen.insert(record).second && differs(*record);
    bool isLong = type->isSpecificBuiltinType(BuiltinType::Long) ||
                  type->isSpecificBuiltinType(BuiltinType::ULong);
    return (ownAbi == CJ_ABI_WINDOWS_X64) != (otherAbi == CJ_ABI_WINDOWS_X64) &&
           (type->isWideCharType() ||
            (isLong && (own.getTypeSize(type) != 64 || !hasFixedWidth(type))));
  }

private:
  bool differs(const RecordDecl &record) {
    const auto *derived = dyn_cast<CXXRecordDecl>(&record);
    bool hasBases = derived && derived->getNumBases();
    if (hasBases && llvm::any_of(derived->bases(), [&](const CXXBaseSpecifier &base) {
          return differs(base.getType());
        }))
      return true;
    bool isPlain = !hasBases && !record.hasAttr<MaxFieldAlignmentAttr>() &&
                   !record.hasAttr<PackedAttr>() && !(derived && derived->isDynamicClass());
    for (const FieldDecl *field : record.fields()) {
      if (differs(field->getType()) || overlapsOnLinuxOnly(*field)) return true;
      isPlain &= !field->isBitField() && !field->hasAttr<PackedAttr>() && !field->isZeroSize(own) &&
                 !own.getTypeSizeInChars(field->getType()).isZero();
    }
    return !isPlain && isPlacedOtherwise(record);
  }

  // MSVC ignores [[no_unique_address]], so for Windows we have turned it into [[maybe_unused]].
  [[nodiscard]] bool overlapsOnLinuxOnly(const FieldDecl &field) const {
    return field.getType()->isRecordType() &&
           (ownAbi == CJ_ABI_WINDOWS_X64
                ? field.hasAttr<UnusedAttr>()
                : otherAbi == CJ_ABI_WINDOWS_X64 && field.hasAttr<NoUniqueAddressAttr>());
  }

  bool isPlacedOtherwise(const RecordDecl &record) {
    const ASTRecordLayout &ours = own.getASTRecordLayout(&record);
    const ASTRecordLayout &theirs = otherContext().getASTRecordLayout(&record);
    if (ours.getSize() != theirs.getSize() || ours.getAlignment() != theirs.getAlignment())
      return true;
    for (const FieldDecl *field : record.fields())
      if (unsigned i = field->getFieldIndex();
          !field->isUnnamedBitField() && ours.getFieldOffset(i) != theirs.getFieldOffset(i))
        return true;
    const auto *derived = dyn_cast<CXXRecordDecl>(&record);
    return derived && llvm::any_of(derived->bases(), [&](const CXXBaseSpecifier &specifier) {
             const CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
             if (specifier.isVirtual()) return otherAbi == CJ_ABI_WINDOWS_X64;
             return !base->isEmpty() &&
                    ours.getBaseClassOffset(base) != theirs.getBaseClassOffset(base);
           });
  }

  // A context keeps the layouts that it has worked out, so the other rules need one of their own.
  // Its integers keep their sizes, since we tell those apart by their names.
  const ASTContext &otherContext() {
    if (other) return *other;
    options = own.getTargetInfo().getTargetOpts();
    options->HostTriple.clear();
    language = own.getLangOpts();
    target = TargetInfo::CreateTargetInfo(own.getDiagnostics(), *options);
    Rules::sizeIntegers(*target, ownAbi);
    Rules::layOutRecords(*target, otherAbi);
    other = new ASTContext(*language, own.getSourceManager(), own.Idents, own.Selectors,
                           own.BuiltinInfo, own.TUKind);
    other->InitBuiltinTypes(*target);
    return *other;
  }

  ASTContext &own;
  cj_abi ownAbi, otherAbi;
  llvm::SmallPtrSet<const RecordDecl *, 8> seen;
  std::optional<TargetOptions> options;
  std::optional<LangOptions> language;
  IntrusiveRefCntPtr<TargetInfo> target;
  IntrusiveRefCntPtr<ASTContext> other;
};

} // namespace

void followHostAbi(CompilerInstance &compiler, cj_abi abi) {
  compiler.getLangOpts().CharIsSigned = abi != CJ_ABI_LINUX_AARCH64;
  // With host code, Clang has the host's own target to go by.
  if (!compiler.getTarget().getTriple().isNVPTX() || compiler.getAuxTarget()) return;
  Rules::sizeIntegers(compiler.getTarget(), abi);
  Rules::layOutRecords(compiler.getTarget(), abi);
  if (abi != CJ_ABI_WINDOWS_X64) return;
  // MSVC ignores [[no_unique_address]].
  for (const char *macro :
       {"_WIN64=1", "no_unique_address=maybe_unused", "__no_unique_address__=maybe_unused"})
    compiler.getPreprocessorOpts().addMacroDef(macro);
}

bool hasOtherLayout(ASTContext &context, QualType type, cj_abi own, cj_abi other) {
  return Comparison(context, own, other).differs(type);
}

} // namespace cj
