// Passes that keep faults of LLVM 22 and of NVIDIA's assembler from reaching our users. Each file
// names its report in LLVM's tracker where there is one, and has a test that fails without it,
// usually a kernel in tests/cases/same-results/.
// When LLVM is upgraded, try to delete those that are for its faults.
#ifndef CJ_WORKAROUNDS_H
#define CJ_WORKAROUNDS_H

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

namespace cj {

// These run before any optimisation.
void fenceOrderedAtomics(llvm::Function &function);
void separateFusedProducts(llvm::Function &function);

// These act from when they are called with true until they are called with false.
void fenceExactProducts(llvm::Function &function, bool fence);
void keepSignBitMasks(llvm::Function &function, bool keep);

// This one runs before each inference of address spaces.
void hideNullPointers(llvm::Function &function);

// These run last, since the optimiser would undo them.
void flattenInitializers(llvm::Module &module);
void flipCopiedSigns(llvm::Function &function);
void fuseNarrowProducts(llvm::Function &function, unsigned sm);
void hideDynamicAllocas(llvm::Function &function);
void hideParameterAddresses(llvm::Function &function);
void hideWrappingIndices(llvm::Function &function);
void keepLargeCopies(llvm::Function &function);
void lowerLocalAtomics(llvm::Function &function);
void markRecursionDivergent(llvm::Function &function, unsigned sm);
void orderVariables(llvm::Module &module);
void roundPunnedProducts(llvm::Function &function);
void selectConvertedBooleans(llvm::Function &function);
void unmarkAtomicLoads(llvm::Function &function);
void weakenShifts(llvm::Function &function);

// This one runs last in the optimiser.
struct GiveLoopsOneEntry : llvm::PassInfoMixin<GiveLoopsOneEntry> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

// This one runs just before the code generator merges loads and stores into vectors.
void separateViews(llvm::Function &function);

} // namespace cj

#endif
