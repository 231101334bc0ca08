// Gives a shift by the operand's width or more the result of PTX's shl and shr: all the bits are
// shifted out. Only the low 32 bits of the amount count, as an unsigned number. Kernels rely on
// this in masks such as (1u << n) - 1. As under NVRTC, x << n | x >> (32 - n) is a rotation for
// every n.
//
// LLVM's shifts give poison for such amounts. Smaller amounts keep their result, so valid C++ keeps
// its meaning. use_clamping_shifts.cpp later removes the tests that this pass adds.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cj {
namespace {

bool nothingIsWrittenBetween(const Instruction *first, const Instruction *last) {
  if (first->getParent() != last->getParent()) return false;
  if (last->comesBefore(first)) std::swap(first, last);
  return none_of(make_range(first->getIterator(), last->getIterator()),
                 [](const Instruction &each) { return each.mayWriteToMemory(); });
}

// Clang reloads a variable each time that it is mentioned, so this compares whole expressions.
bool areEqual(const Value *a, const Value *b) {
  if (a == b) return true;
  const auto *first = dyn_cast<Instruction>(a);
  const auto *second = dyn_cast<Instruction>(b);
  if (!first || !second || !first->isSameOperationAs(second) ||
      !isa<LoadInst, CastInst, BinaryOperator, GetElementPtrInst>(first))
    return false;
  if (isa<LoadInst>(first) && !nothingIsWrittenBetween(first, second)) return false;
  return std::equal(first->value_op_begin(), first->value_op_end(), second->value_op_begin(),
                    areEqual);
}

// A cast keeps the low bits, which are all that a rotation looks at.
Value *withoutCasts(Value *amount) {
  while (isa<ZExtInst, SExtInst, TruncInst>(amount)) amount = cast<CastInst>(amount)->getOperand(0);
  return amount;
}

// Returns the rotation that this instruction completes, or null.
Value *asRotation(Instruction &instruction) {
  Value *values[2] = {};
  Value *left = nullptr;
  Value *right = nullptr;
  if (!match(&instruction, m_c_Or(m_Shl(m_Value(values[0]), m_Value(left)),
                                  m_LShr(m_Value(values[1]), m_Value(right)))))
    return nullptr;
  auto isWidthLess = [&](Value *difference, Value *amount) {
    Value *subtracted = nullptr;
    return match(withoutCasts(difference),
                 m_Sub(m_SpecificInt(instruction.getType()->getScalarSizeInBits()),
                       m_Value(subtracted))) &&
           areEqual(withoutCasts(subtracted), withoutCasts(amount));
  };
  bool toLeft = isWidthLess(right, left);
  if ((!toLeft && !isWidthLess(left, right)) || !areEqual(values[0], values[1])) return nullptr;
  return IRBuilder<>(&instruction)
      .CreateIntrinsic(toLeft ? Intrinsic::fshl : Intrinsic::fshr, instruction.getType(),
                       {values[0], values[0], toLeft ? left : right});
}

void clamp(Instruction &shift) {
  Type *type = shift.getType();
  unsigned width = type->getScalarSizeInBits();
  if (computeKnownBits(shift.getOperand(1), shift.getDataLayout()).getMaxValue().ult(width)) return;
  IRBuilder<> builder(&shift);
  Type *word = type->getWithNewBitWidth(32);
  Value *amount = builder.CreateZExtOrTrunc(shift.getOperand(1), word);
  Value *value = shift.getOperand(0);
  if (shift.getOpcode() == Instruction::AShr) {
    amount =
        builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, ConstantInt::get(word, width - 1));
    replace(shift, builder.CreateAShr(value, builder.CreateZExtOrTrunc(amount, type)));
    return;
  }
  Value *shifted =
      builder.CreateNAryOp(shift.getOpcode(), {value, builder.CreateZExtOrTrunc(amount, type)});
  replace(shift, builder.CreateSelect(builder.CreateICmpULT(amount, ConstantInt::get(word, width)),
                                      shifted, Constant::getNullValue(type)));
}

} // namespace

void defineShifts(Module &module) {
  for (Function &function : module) {
    SmallVector<Instruction *> shifts;
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (instruction.isShift()) shifts.push_back(&instruction);
      else if (Value *rotation = asRotation(instruction)) replace(instruction, rotation);
    for (Instruction *shift : shifts)
      if (shift->use_empty()) shift->eraseFromParent();
      else clamp(*shift);
  }
}

} // namespace cj
