// Stands for this folder in a build without CUDAJIT_CPU, which refuses the target before this.
#include "bridge/stages.h"

namespace cj {

void translateForCpu(const cj_bridge_job &, llvm::Module &, const Reporter &) {}
void emitCpuKernels(const cj_bridge_job &, llvm::Module &, const Reporter &) {}
void emitPlainCode(const cj_bridge_job &, llvm::Module &, const Reporter &) {}

} // namespace cj
