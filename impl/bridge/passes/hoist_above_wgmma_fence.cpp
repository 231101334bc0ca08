// A register that wgmma reads must be written before the wgmma.fence, or NVIDIA's assembler makes
// the products wait for each other. The source writes it there, but LLVM may join its parts only
// where it is used. This pass moves such arithmetic back above the fence. That is sound because it
// moves only instructions that have no effect and cannot trap, and whose operands exist there.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

constexpr unsigned deepest = 6;

// Returns whether the value is now there before the fence.
bool hoist(Value *value, Instruction &fence, const DominatorTree &tree, unsigned depth) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || tree.dominates(instruction, &fence)) return true;
  if (depth == deepest || isa<PHINode, CallInst>(instruction) || instruction->mayReadFromMemory() ||
      !isSafeToSpeculativelyExecute(instruction) || !tree.dominates(&fence, instruction) ||
      !all_of(instruction->operand_values(),
              [&](Value *part) { return hoist(part, fence, tree, depth + 1); }))
    return false;
  instruction->moveBefore(fence.getIterator());
  return true;
}

} // namespace

void hoistAboveWgmmaFence(Function &function) {
  SmallVector<Instruction *> fences;
  SmallVector<CallInst *> products;
  for (Instruction &instruction : instructions(function)) {
    if (isAssemblyWith(instruction, "wgmma.fence")) fences.push_back(&instruction);
    else if (isAssemblyWith(instruction, "wgmma.mma_async"))
      products.push_back(cast<CallInst>(&instruction));
  }
  if (products.empty()) return;
  DominatorTree tree(function);
  for (CallInst *product : products) {
    Instruction *nearest = nullptr;
    for (Instruction *fence : fences)
      if (tree.dominates(fence, product) && (!nearest || tree.dominates(nearest, fence)))
        nearest = fence;
    // The descriptors have 64 bits. They are cheap to compute late, and need not wait.
    for (Value *operand : product->args())
      if (nearest && !operand->getType()->isIntegerTy(64)) hoist(operand, *nearest, tree, 0);
  }
}

} // namespace cj
