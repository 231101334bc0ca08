// The optimiser's own parts, which optimize.cpp puts in order among LLVM's passes.
#ifndef CJ_PASSES_H
#define CJ_PASSES_H

#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace cj {

// inliner.cpp
// Inlines from the leaves of the call graph up. `simplify` is given each function once its calls
// are inlined, and is told if the function is about to be copied into several callers.
void inlineCalls(llvm::Module &module, bool onlyForced,
                 llvm::function_ref<void(llvm::Function &, bool shared)> simplify);

// unrolling.cpp
// Asks for a loop to be unrolled whole where that lets an array live in registers.
struct UnrollArrayLoops : llvm::PassInfoMixin<UnrollArrayLoops> {
  static llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &,
                                     llvm::LoopStandardAnalysisResults &analyses,
                                     llvm::LPMUpdater &);
};
// Unrolls by a factor the loops that ask for it, and those whose loads should be in flight at once.
struct UnrollInnerLoops : llvm::PassInfoMixin<UnrollInnerLoops> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

// copies.cpp
// Has copies and fills move as many bytes at a time as their alignment allows.
struct WidenCopies : llvm::PassInfoMixin<WidenCopies> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
};

// memory.cpp
// Tells the loads and stores of matrix fragments which memory they are in, where that is known.
struct PlaceMatrixAccesses : llvm::PassInfoMixin<PlaceMatrixAccesses> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
};
// Marks the loads of global memory that nothing in the kernel can write.
struct MarkReadOnlyLoads : llvm::PassInfoMixin<MarkReadOnlyLoads> {
  static llvm::PreservedAnalyses run(llvm::Function &kernel,
                                     llvm::FunctionAnalysisManager &analyses);
};
// Where no other kind of address is ever stored, a pointer read from memory is a global one.
void markLoadedPointersGlobal(llvm::Module &module);

} // namespace cj

#endif
