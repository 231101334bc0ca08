// Without F16C, x86-64 rounds a float to a half by a call to libgcc. That function raises the
// floating-point exceptions one by one, and takes twenty times as long as the arithmetic below.
#include "bridge/targets/host/host.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

// Rounds to nearest, with ties to even. A NaN keeps the top of its payload, and becomes quiet.
Value *roundToHalf(IRBuilder<> &builder, Value *x) {
  constexpr uint32_t leastNormal = 0x38800000, infinity = 0x7f800000, oneHalf = 0x3f000000;
  constexpr uint32_t biasAndRounding = 0xfff - 0x38000000U;
  auto number = [&](uint32_t value) { return builder.getInt32(value); };
  Value *bits = builder.CreateBitCast(x, builder.getInt32Ty());
  Value *size = builder.CreateAnd(bits, 0x7fffffff);
  Value *top = builder.CreateLShr(size, 13);
  Value *normal = builder.CreateAdd(builder.CreateAdd(size, number(biasAndRounding)),
                                    builder.CreateAnd(top, 1));
  normal = builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateLShr(normal, 13),
                                         number(0x7c00));
  // The last bit of a float near 0.5 is worth as much as that of a denormal half.
  Value *sum = builder.CreateFAdd(builder.CreateBitCast(size, x->getType()),
                                  ConstantFP::get(x->getType(), 0.5));
  Value *denormal = builder.CreateSub(builder.CreateBitCast(sum, bits->getType()), number(oneHalf));
  Value *half =
      builder.CreateSelect(builder.CreateICmpULT(size, number(leastNormal)), denormal, normal);
  half = builder.CreateSelect(builder.CreateICmpUGT(size, number(infinity)),
                              builder.CreateOr(builder.CreateAnd(top, 0x3ff), 0x7e00), half);
  half = builder.CreateOr(half, builder.CreateAnd(builder.CreateLShr(bits, 16), 0x8000));
  return builder.CreateBitCast(builder.CreateTrunc(half, builder.getInt16Ty()),
                               builder.getHalfTy());
}

} // namespace

void expandHalfConversions(Function &function) {
  if (!function.getParent()->getTargetTriple().isX86() ||
      function.getFnAttribute("target-features").getValueAsString().contains("+f16c"))
    return;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!isa<FPTruncInst>(instruction) || !instruction.getType()->isHalfTy() ||
        !instruction.getOperand(0)->getType()->isFloatTy())
      continue;
    IRBuilder<> builder(&instruction);
    instruction.replaceAllUsesWith(roundToHalf(builder, instruction.getOperand(0)));
    instruction.eraseFromParent();
  }
}

} // namespace cj
