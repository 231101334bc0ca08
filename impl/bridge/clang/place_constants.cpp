// Clang puts every const variable in constant memory, which holds only 64 KiB and is slow when the
// threads of a warp read different elements. This moves all but the __constant__ ones to global
// memory.
#include "bridge/clang/declarations.h"
#include "bridge/clang/internal.h"
#include "bridge/support/rewriting.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace clang;

namespace cj {

void placeConstants(llvm::Module &module, CodeGenerator &generator) {
  // Each move would otherwise copy the whole list of variables that must be kept.
  SmallVector<llvm::GlobalValue *> kept;
  if (llvm::GlobalVariable *list = llvm::collectUsedGlobalVariables(module, kept, true)) {
    llvm::Constant *contents = list->getInitializer();
    list->eraseFromParent();
    // LLVM keeps one copy of equal constants, so a table in the source may have these contents too.
    if (contents->use_empty()) contents->destroyConstant();
  }
  const SmallVector<llvm::WeakTrackingVH> followed(kept.begin(), kept.end());
  for (llvm::GlobalVariable &global : llvm::make_early_inc_range(module.globals())) {
    if (global.getAddressSpace() != llvm::NVPTXAS::ADDRESS_SPACE_CONST || global.isDeclaration())
      continue;
    const Decl *declaration = generator.GetDeclForMangledName(global.getName());
    if (declaration && isWritten<CUDAConstantAttr>(*declaration->getMostRecentDecl())) continue;
    moveVariable(global, llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL);
  }
  for (auto [now, handle] : llvm::zip(kept, followed))
    now = cast<llvm::GlobalValue>(handle->stripPointerCasts());
  if (!kept.empty()) llvm::appendToCompilerUsed(module, kept);
}

} // namespace cj
