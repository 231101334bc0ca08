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
          variable.hasAttr<UsedAttr>() ||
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

// Unused tables of constants stay for the host's sake, unless constant memory has no room for them.
void dropUnusedConstantsIfFull(llvm::Module &module, CodeGenerator &generator,
                               ArrayRef<const ValueDecl *> named) {
  enum { CONSTANT_MEMORY = 64 << 10 };
  uint64_t size = 0;
  llvm::SetVector<llvm::Constant *> unused;
  for (llvm::GlobalVariable &global : module.globals()) {
    if (global.getAddressSpace() != llvm::NVPTXAS::ADDRESS_SPACE_CONST) continue;
    size = llvm::alignTo(size, global.getAlign().valueOrOne()) +
           module.getDataLayout().getTypeAllocSize(global.getValueType());
    const auto *variable =
        dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(global.getName()));
    if (variable && !variable->isExternallyVisible() && !variable->isUsed(false) &&
        variable->getType().isConstant(variable->getASTContext()) && !isAmong(variable, named))
      unused.insert(&global);
  }
  if (size <= CONSTANT_MEMORY) return;
  llvm::removeFromUsedLists(module, [&](llvm::Constant *each) { return unused.contains(each); });
  for (llvm::Constant *global : unused) {
    global->removeDeadConstantUsers();
    if (global->use_empty()) cast<llvm::GlobalVariable>(global)->eraseFromParent();
  }
}

} // namespace

std::vector<Export> exportKernelsAndGlobals(llvm::Module &module, CodeGenerator &generator,
                                            ArrayRef<const ValueDecl *> named,
                                            const cj_bridge_lowering &lowering) {
  dropUnusedConstantsIfFull(module, generator, named);
  // NVRTC leaves a static symbol local to its object. For our own links we keep it apart by a
  // suffix instead, since LLVM's linker would rename it behind the host's back.
  bool staysLocal = lowering.relocatable && lowering.as_nvrtc;
  bool needsSuffix = lowering.relocatable && !lowering.as_nvrtc;
  std::vector<Export> exports;
  SmallVector<llvm::GlobalValue *> kept;
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || !isKernel(function)) continue;
    const auto *kernel =
        dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
    if (!kernel) continue;
    exports.push_back({kernel, &function});
    if (staysLocal && !kernel->isExternallyVisible()) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      kept.push_back(&function);
    }
  }
  std::string suffix = needsSuffix ? suffixForStatics(module) : "";
  for (llvm::GlobalVariable &global : module.globals()) {
    const auto *variable =
        dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(global.getName()));
    if (global.isDeclaration() || !variable) continue;
    const VarDecl *definition = variable->getDefinition();
    variable = definition ? definition : variable->getMostRecentDecl();
    bool isNamed = isAmong(variable, named);
    bool isPrivate = !variable->isExternallyVisible() && (staysLocal || (needsSuffix && !isNamed));
    bool isWritable = !variable->getType().isConstant(variable->getASTContext());
    if (isPrivate) global.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (!isNamed && !isUndefinedExtern(*variable) && !isUsersGlobal(*variable)) continue;
    if (needsSuffix && isPrivate && !isWritable) continue;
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
