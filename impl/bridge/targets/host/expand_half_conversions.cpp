// Without F16C, x86-64 converts between a float and a half by calls to libgcc. Those functions
// raise the floating-point exceptions one by one, and take many times as long as the arithmetic
// below.
#include "bridge/support/rewriting.h"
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

// This is exact. A NaN becomes quiet.
Value *widenHalf(IRBuilder<> &builder, Value *x) {
  constexpr uint32_t leastNormal = 0x400, infinity = 0x7c00, bias = 0x38000000, quiet = 0x400000;
  auto number = [&](uint32_t value) { return builder.getInt32(value); };
  Type *real = builder.getFloatTy();
  Value *bits =
      builder.CreateZExt(builder.CreateBitCast(x, builder.getInt16Ty()), builder.getInt32Ty());
  Value *size = builder.CreateAnd(bits, 0x7fff);
  Value *wide =
      builder.CreateAdd(builder.CreateShl(size, 13),
                        builder.CreateSelect(builder.CreateICmpULT(size, number(infinity)),
                                             number(bias), number(2 * bias)));
  wide = builder.CreateSelect(builder.CreateICmpUGT(size, number(infinity)),
                              builder.CreateOr(wide, quiet), wide);
  Value *denormal =
      builder.CreateFMul(builder.CreateSIToFP(size, real), ConstantFP::get(real, 0x1p-24));
  wide = builder.CreateSelect(builder.CreateICmpULT(size, number(leastNormal)),
                              builder.CreateBitCast(denormal, bits->getType()), wide);
  return builder.CreateBitCast(
      builder.CreateOr(wide, builder.CreateShl(builder.CreateAnd(bits, 0x8000), 16)), real);
}

// Returns null for any other instruction.
Value *expand(Instruction &instruction) {
  if (!isa<FPTruncInst, FPExtInst>(instruction)) return nullptr;
  IRBuilder<> builder(&instruction);
  Value *from = instruction.getOperand(0);
  Type *to = instruction.getType();
  if (from->getType()->isFloatTy() && to->isHalfTy()) return roundToHalf(builder, from);
  return from->getType()->isHalfTy() ? builder.CreateFPExt(widenHalf(builder, from), to) : nullptr;
}

} // namespace

void expandHalfConversions(Function &function) {
  if (!function.getParent()->getTargetTriple().isX86() ||
      function.getFnAttribute("target-features").getValueAsString().contains("+f16c"))
    return;
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (Value *result = expand(instruction)) replace(instruction, result);
}

} // namespace cj
