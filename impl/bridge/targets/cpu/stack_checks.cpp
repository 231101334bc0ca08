// Turns an overflow of the stack into a fault. Each function that calls others first asks the
// device whether the largest of their frames still fits. The device keeps a reserve for spilled
// registers.
#include "bridge/targets/cpu/cpu.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

// A kernel starts on an empty stack, which is sure to have room for a few frames of this size.
constexpr uint64_t smallFrame = 64 << 10;

uint64_t frameBytes(const Function &function) {
  const DataLayout &layout = function.getDataLayout();
  uint64_t variables = 0;
  uint64_t arguments = 0;
  for (const Instruction &instruction : instructions(function)) {
    if (const auto *local = dyn_cast<AllocaInst>(&instruction))
      variables = SaturatingAdd(
          variables, local->getAlign().value(),
          local->getAllocationSize(layout).value_or(TypeSize::getZero()).getFixedValue());
    const auto *call = dyn_cast<CallInst>(&instruction);
    uint64_t copied = 0;
    for (unsigned i = 0; call && i < call->arg_size(); i++)
      if (Type *type = call->getParamByValType(i)) copied += layout.getTypeAllocSize(type);
    arguments = std::max(arguments, copied);
  }
  return SaturatingAdd(variables, arguments);
}

} // namespace

void insertStackChecks(Module &module) {
  DenseMap<const Function *, uint64_t> frames;
  uint64_t largestByPointer = 0;
  for (const Function &function : module) {
    if (function.isDeclaration()) continue;
    uint64_t bytes = frames[&function] = frameBytes(function);
    if (function.hasAddressTaken()) largestByPointer = std::max(largestByPointer, bytes);
  }
  for (Function &function : module) {
    std::optional<uint64_t> needed;
    for (const Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || call->isInlineAsm()) continue;
      const Function *callee = call->getCalledFunction();
      if (!callee || !callee->isDeclaration())
        needed = std::max(needed.value_or(0), callee ? frames.lookup(callee) : largestByPointer);
    }
    if (!needed || (function.hasFnAttribute(runsOnEmptyStack) && *needed <= smallFrame)) continue;
    IRBuilder<> builder(&function.getEntryBlock(),
                        function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetCurrentDebugLocation({});
    builder.CreateCall(
        module.getOrInsertFunction("cj_cpu_need_stack", builder.getVoidTy(), builder.getInt64Ty()),
        builder.getInt64(*needed));
  }
}

} // namespace cj
