// Clang passes a struct among variadic arguments as its fields, one by one, which loses the
// struct's alignment and padding. Clang's own va_arg then reads the wrong bytes. We make it pass
// one value that has the size and the alignment of the struct.
#include "bridge/clang/hooks/wrap.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/ABI.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <llvm/IR/DerivedTypes.h>

using namespace clang;
using namespace clang::CodeGen;

namespace cj {
namespace {

CGFunctionInfo &keepStructsWhole(const CGFunctionInfo &shared) {
  // Clang shares one CGFunctionInfo among all calls with these types. The change is right for all
  // of them.
  auto &call = const_cast<CGFunctionInfo &>(shared);
  if (!call.isVariadic()) return call;
  for (auto &[type, how] : call.arguments().drop_front(call.getNumRequiredArgs())) {
    const RecordDecl *record = QualType(type)->getAsRecordDecl();
    if (!record || !how.isDirect() || !record->getLangOpts().CUDAIsDevice) continue;
    TypeInfoChars layout = record->getASTContext().getTypeInfoInChars(type);
    auto *unit = llvm::IntegerType::get(how.getCoerceToType()->getContext(), 8);
    auto alignment = static_cast<unsigned>(layout.Align.getQuantity());
    how.setCoerceToType(llvm::ArrayType::get(llvm::FixedVectorType::get(unit, alignment),
                                             static_cast<uint64_t>(layout.Width / layout.Align)));
  }
  return call;
}

} // namespace

WRAP(const CGFunctionInfo &, functionCall,
     "_ZN5clang7CodeGen12CodeGenTypes23arrangeFreeFunctionCallERKNS0_11CallArgListEPKNS_"
     "12FunctionTypeEb",
     void *types, const void *arguments, const FunctionType *type, bool chained) {
  return keepStructsWhole(real_functionCall(types, arguments, type, chained));
}

WRAP(const CGFunctionInfo &, methodCall,
     "_ZN5clang7CodeGen12CodeGenTypes20arrangeCXXMethodCallERKNS0_11CallArgListEPKNS_"
     "17FunctionProtoTypeENS0_12RequiredArgsEj",
     void *types, const void *arguments, const FunctionProtoType *type, RequiredArgs required,
     unsigned prefix) {
  return keepStructsWhole(real_methodCall(types, arguments, type, required, prefix));
}

WRAP(const CGFunctionInfo &, constructorCall,
     "_ZN5clang7CodeGen12CodeGenTypes25arrangeCXXConstructorCallERKNS0_11CallArgListEPKNS_"
     "18CXXConstructorDeclENS_11CXXCtorTypeEjjb",
     void *types, const void *arguments, const CXXConstructorDecl *constructor, CXXCtorType kind,
     unsigned prefix, unsigned suffix, bool passesAll) {
  return keepStructsWhole(
      real_constructorCall(types, arguments, constructor, kind, prefix, suffix, passesAll));
}

} // namespace cj
