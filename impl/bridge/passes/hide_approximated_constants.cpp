// NVIDIA's assembler folds an approximate instruction on a constant more exactly than the GPU
// computes it. A specialised kernel would then give other results than the general one. This pass
// hides such constants from the assembler, and changes no value.
#include "bridge/passes/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

bool isApproximation(const CallInst &call) {
  if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
    return assembly->getAsmString().contains(".approx");
  StringRef name = call.getCalledOperand()->getName();
  return name.starts_with("llvm.nvvm.") && (name.contains(".approx") || name.contains(".div.full"));
}

// Whether the assembler could compute the value at compile time, perhaps by unrolling a loop.
bool comesFromConstants(Value *value) {
  SmallSetVector<Value *, 16> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); next++) {
    if (isa<Constant>(sources[next])) continue;
    auto *step = dyn_cast<Instruction>(sources[next]);
    auto *call = dyn_cast_or_null<CallInst>(step);
    if (!step || step->mayReadFromMemory() || (call && call->arg_empty())) return false;
    sources.insert_range(call ? call->args() : step->operands());
  }
  return true;
}

// Returns the same bits, combined with a zero that is known only at run time.
Value *disguise(IRBuilder<> &builder, Value *value) {
  Type *word = builder.getInt32Ty();
  Value *zero = builder.CreateCall(
      InlineAsm::get(FunctionType::get(word, false),
                     "mov.u32 $0, %dynamic_smem_size; shr.u32 $0, $0, 31;", "=r", false));
  Type *bits = builder.getIntNTy(static_cast<unsigned>(value->getType()->getPrimitiveSizeInBits()));
  return builder.CreateBitCast(
      builder.CreateXor(builder.CreateBitCast(value, bits), builder.CreateZExtOrTrunc(zero, bits)),
      value->getType());
}

} // namespace

void hideApproximatedConstants(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || !isApproximation(*call)) continue;
      IRBuilder<> builder(call);
      for (Use &operand : call->args())
        if (operand->getType()->isFloatingPointTy() && comesFromConstants(operand))
          operand = disguise(builder, operand);
    }
}

} // namespace cj
