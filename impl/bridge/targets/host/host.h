// The passes that only the host's side of a program needs. Each makes up for something that host
// code gets from GCC or from NVIDIA's headers.
#ifndef CJ_BRIDGE_HOST_H
#define CJ_BRIDGE_HOST_H

#include <llvm/IR/PassManager.h>

namespace cj {

void expandHalfConversions(llvm::Function &function);

struct FoldLongLogarithms : llvm::PassInfoMixin<FoldLongLogarithms> {
  static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &);
};

} // namespace cj

#endif
