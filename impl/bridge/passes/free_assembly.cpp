// Clang assumes that all inline assembly may communicate with other threads and may never return,
// which pins it in place. To NVRTC, assembly that is not volatile and clobbers no memory is a plain
// computation, and CUDA's guide says so too. This pass lets LLVM move and merge it.
//
// Two kinds depend on more than their operands, and stay in place: instructions that involve other
// threads, and those that pass a carry from one statement to the next.
#include "bridge/passes/passes.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cj {
namespace {

bool involvesOtherThreads(StringRef text) {
  return any_of(ArrayRef<StringRef>{"sync", "shfl", "vote", "activemask", "bar", "mma"},
                [&](StringRef word) { return text.contains(word); });
}

// Whether the statement reads the carry flag before it sets it, or sets it after its last read.
bool sharesCarry(StringRef text) {
  size_t firstRead = StringRef::npos;
  size_t lastRead = 0;
  for (StringRef reader : {"addc.", "subc.", "madc."})
    if (text.contains(reader)) {
      firstRead = std::min(firstRead, text.find(reader));
      lastRead = std::max(lastRead, text.rfind(reader));
    }
  return firstRead < text.find(".cc") || text.substr(lastRead).contains(".cc");
}

} // namespace

void freeAssembly(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (!assembly || assembly->hasSideEffects() || !call->doesNotAccessMemory()) continue;
    StringRef text = assembly->getAsmString();
    call->addFnAttr(Attribute::WillReturn);
    if (!involvesOtherThreads(text)) call->setNotConvergent();
    if (!sharesCarry(text)) continue;
    call->setCalledOperand(
        InlineAsm::get(call->getFunctionType(), text, assembly->getConstraintString(), true));
    call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  }
}

} // namespace cj
