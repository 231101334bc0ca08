// NVIDIA's assembler (seen in 13.0) mishandles ld.local and st.local on memory from alloca(). It
// assumes an alignment of 16 bytes. It can also take the address for one in the function's other
// local arrays, and then moves both into the same registers. nvcc's code has that second fault too.
//
// This pass asks for 16 bytes, and passes the address through inline PTX, so that the accesses stay
// generic. Both are always sound.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {

void hideDynamicAllocas(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *local = dyn_cast<AllocaInst>(&instruction);
    if (!local || local->isStaticAlloca()) continue;
    local->setAlignment(std::max(local->getAlign(), Align(16)));
    IRBuilder<> builder(local->getNextNode());
    Value *hidden = emitPtx(builder, "mov.b64 $0, $1;", local->getType(), local);
    local->replaceUsesWithIf(hidden, [&](Use &use) {
      return use.getUser() != hidden && !isa<LifetimeIntrinsic>(use.getUser());
    });
  }
}

} // namespace cj
