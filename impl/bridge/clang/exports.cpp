// Decides which functions and variables the host can look up, and keeps them visible.
#include "bridge/clang/declarations.h"
#include "bridge/clang/internal.h"
#include "bridge/support/rewriting.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace clang;

namespace cj {
namespace {

bool isAmong(const Decl *declaration, ArrayRef<const ValueDecl *> others) {
  return llvm::any_of(others,
                      [&](const Decl *other) { return declaresSameEntity(other, declaration); });
}

bool isUsersGlobal(const VarDecl &variable) {
  return variable.isFileVarDecl() && !variable.hasAttr<CUDASharedAttr>() &&
         (isWritten<CUDADeviceAttr>(variable) || isWritten<CUDAConstantAttr>(variable) ||
          variable.getType().getAddressSpace() == LangAS::opencl_global) &&
         !variable.getASTContext().getSourceManager().isInSystemHeader(variable.getLocation());
}

// Two relocatable objects may each have a static variable with the same name. This suffix tells
// them apart, because no two objects in a link define the same set of symbols.
std::string suffixForStatics(const llvm::Module &module) {
  std::string symbols;
  for (const llvm::GlobalObject &object : module.global_objects())
    if (!object.isDeclaration() && !object.hasLocalLinkage())
      symbols += object.getName().str() + ' ';
  return "$" + llvm::utohexstr(llvm::xxh3_64bits(symbols), true);
}

// Clang keeps alive the functions that host code may use, and mistakes ours for such functions.
void dropListForHostCode(llvm::Module &module) {
  llvm::GlobalVariable *list = module.getNamedGlobal("__clang_gpu_used_external");
  if (!list) return;
  llvm::removeFromUsedLists(module, [&](llvm::Constant *each) { return each == list; });
  list->removeDeadConstantUsers();
  list->eraseFromParent();
}

} // namespace

std::vector<Export> exportKernelsAndGlobals(llvm::Module &module, CodeGenerator &generator,
                                            ArrayRef<const ValueDecl *> named, bool relocatable) {
  dropListForHostCode(module);
  std::vector<Export> exports;
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || !isKernel(function)) continue;
    if (const auto *kernel =
            dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName())))
      exports.push_back({kernel, &function});
  }
  std::string suffix = relocatable ? suffixForStatics(module) : "";
  SmallVector<llvm::GlobalValue *> kept;
  for (llvm::GlobalVariable &global : module.globals()) {
    const auto *variable =
        dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(global.getName()));
    if (global.isDeclaration() || !variable) continue;
    if (const VarDecl *definition = variable->getDefinition()) variable = definition;
    bool isNamed = isAmong(variable, named);
    bool isPrivate = relocatable && !variable->isExternallyVisible() && !isNamed;
    bool isWritable = !variable->getType().isConstant(variable->getASTContext());
    if (isPrivate) global.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (!isNamed && (!isUsersGlobal(*variable) || (isPrivate && !isWritable))) continue;
    // The host may write to the variable, whatever its linkage in the source.
    if (isWritable) global.setExternallyInitialized(true);
    if (isPrivate) {
      global.setName(global.getName() + suffix);
      kept.push_back(&global);
    } else if (global.hasLocalLinkage()) {
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    exports.push_back({variable, &global});
  }
  if (!kept.empty()) llvm::appendToCompilerUsed(module, kept);
  return exports;
}

std::vector<Export> exportPlainCode(llvm::Module &module, CodeGenerator &generator,
                                    ArrayRef<const ValueDecl *> named) {
  std::vector<Export> exports;
  for (llvm::GlobalObject &object : module.global_objects()) {
    const Decl *declaration = generator.GetDeclForMangledName(object.getName());
    if (object.isDeclaration() || !declaration) continue;
    if (isAmong(declaration, named)) {
      object.setComdat(nullptr);
      object.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    if (object.isDiscardableIfUnused()) continue;
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    if (function && !isNameFunction(*function)) exports.push_back({function, &object});
    const auto *variable = dyn_cast<VarDecl>(declaration->getMostRecentDecl());
    if (variable && variable->getType()->isObjectType() && !variable->getType()->isIncompleteType())
      exports.push_back({variable, &object});
  }
  return exports;
}

} // namespace cj
