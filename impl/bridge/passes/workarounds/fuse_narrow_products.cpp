// Where a GPU has no fused multiply-add for half or bfloat16, LLVM computes one in float and rounds
// the result again. That is wrong when the first rounding lands halfway between two narrow values.
//
// This pass rounds the float result to odd instead: of the two floats around the exact value, it
// takes the one whose last bit is set. Such a float is halfway only if the exact value is, so the
// second rounding gives what a single one would.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

constexpr unsigned firstWithHalf = 53;
constexpr unsigned firstWithBfloat16 = 80;

// Inline PTX keeps --ftz from flushing a bfloat16, which is denormal exactly when its float is.
Value *fuse(IRBuilder<> &builder, ArrayRef<Value *> narrow) {
  Type *type = narrow[0]->getType(), *wide = builder.getFloatTy();
  SmallVector<Value *, 3> operands;
  for (Value *value : narrow)
    operands.push_back(type->isBFloatTy() ? widenBfloat16(builder, value)
                                          : builder.CreateFPExt(value, wide));
  Value *below = emitPtx(builder, "fma.rm.f32 $0, $1, $2, $3;", wide, operands);
  Value *above = emitPtx(builder, "fma.rp.f32 $0, $1, $2, $3;", wide, operands);
  Value *belowIsOdd =
      builder.CreateTrunc(builder.CreateBitCast(below, builder.getInt32Ty()), builder.getInt1Ty());
  return builder.CreateFPTrunc(builder.CreateSelect(belowIsOdd, below, above), type);
}

} // namespace

void fuseNarrowProducts(Function &function, unsigned sm) {
  if (sm >= firstWithBfloat16) return;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || call->getIntrinsicID() != Intrinsic::fma) continue;
    Type *element = call->getType()->getScalarType();
    if (!element->isBFloatTy() && !(element->isHalfTy() && sm < firstWithHalf)) continue;
    IRBuilder<> builder(call);
    SmallVector<Value *, 3> operands(call->args());
    replace(*call, byElements(builder, call->getType(), operands,
                              [&](ArrayRef<Value *> narrow) { return fuse(builder, narrow); }));
  }
}

} // namespace cj
