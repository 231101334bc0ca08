// Applies --ftz, which makes all arithmetic on floats flush denormals to zero. LLVM's switch for
// that is global to the process, so the mode is written into each function instead.
//
// half and bfloat16 must not flush, but the code generator applies the mode to them too.
// keep_bfloat16_denormals.cpp and targets/ptx/mend.cpp correct that.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

// The flushing variant of an NVVM intrinsic on floats is named "NAME.ftz" or "STEM.ftz.f".
void useFlushingTwin(Function &intrinsic) {
  StringRef stem = intrinsic.getName();
  if (!stem.starts_with("llvm.nvvm.")) return;
  std::string twin = stem.consume_back(".f") ? (stem + ".ftz.f").str() : (stem + ".ftz").str();
  if (intrinsic.getName() == "llvm.nvvm.ex2.approx.f32") twin = "llvm.nvvm.ex2.approx.ftz.f32";
  Intrinsic::ID id = Intrinsic::lookupIntrinsicID(twin);
  if (id == Intrinsic::not_intrinsic || id == intrinsic.getIntrinsicID()) return;
  intrinsic.replaceAllUsesWith(
      intrinsic.getParent()->getOrInsertFunction(twin, intrinsic.getFunctionType()).getCallee());
}

// A conversion from bfloat16 to float must not flush, so we do it with integer operations. That
// also keeps the optimiser from turning float arithmetic on the result, which does flush, into
// bfloat16 arithmetic, which does not.
void hideConversions(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!isa<FPExtInst>(instruction) ||
        !instruction.getOperand(0)->getType()->getScalarType()->isBFloatTy())
      continue;
    IRBuilder<> builder(&instruction);
    replace(instruction, builder.CreateFPExt(widenBfloat16(builder, instruction.getOperand(0)),
                                             instruction.getType()));
  }
}

} // namespace

void flushDenormals(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    if (function.isDeclaration()) {
      useFlushingTwin(function);
    } else {
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign");
      hideConversions(function);
    }
  }
}

} // namespace cj
