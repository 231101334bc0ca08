// Writes an approximate division of one as a reciprocal, for which NVIDIA's assembler makes one
// instruction instead of two. It is sound because PTX defines that division as a product with the
// reciprocal. The two differ in how they treat denormals, so we change only the form that flushes.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cj {

void useReciprocals(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (Value *divisor = nullptr; match(&instruction, m_Intrinsic<Intrinsic::nvvm_div_approx_ftz_f>(
                                                          m_FPOne(), m_Value(divisor))))
      replace(instruction, IRBuilder<>(&instruction)
                               .CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, {}, {divisor}));
}

} // namespace cj
