// GPUs before sm_90 lack most instructions on bfloat16, so the code generator computes in floats
// there. Under --ftz it would flush them, and a bfloat16 is denormal exactly when its float is.
// This pass does the same widening with inline PTX, which no mode affects.
//
// The results are those of a compile without --ftz, since the same float instructions compute them.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

constexpr unsigned firstWithMinMax = 80;
constexpr unsigned firstWithAll = 90;

// The index is the number of LLVM's predicate minus 1.
constexpr StringLiteral comparisons[] = {"eq",  "gt",  "ge",  "lt",  "le",  "ne",  "num",
                                         "nan", "equ", "gtu", "geu", "ltu", "leu", "neu"};

// Returns the PTX instruction that does the same on floats, or "" if the code generator already
// gets it right.
std::string opcodeFor(const Instruction &instruction, unsigned sm) {
  if (const auto *compare = dyn_cast<FCmpInst>(&instruction)) {
    size_t index = compare->getPredicate() - size_t{1};
    return index < std::size(comparisons) ? "setp." + comparisons[index].str() : "";
  }
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::ceil:
    return "cvt.rpi.f32";
  case Intrinsic::floor:
    return "cvt.rmi.f32";
  case Intrinsic::minimum:
  case Intrinsic::minimumnum:
    return sm < firstWithMinMax ? "min" : "";
  case Intrinsic::maximum:
  case Intrinsic::maximumnum:
    return sm < firstWithMinMax ? "max" : "";
  default:
    return instruction.getOpcode() == Instruction::FAdd   ? "add.rn"
           : instruction.getOpcode() == Instruction::FSub ? "sub.rn"
           : instruction.getOpcode() == Instruction::FMul ? "mul.rn"
                                                          : "";
  }
}

// Rounds towards zero and sets the last bit if that was inexact, so that rounding the float to a
// bfloat16 gives what rounding the double would.
Value *roundToOdd(IRBuilder<> &builder, Value *wide) {
  Value *cut = emitPtx(builder, "cvt.rz.f32.f64 $0, $1;", builder.getFloatTy(), wide);
  Value *inexact =
      builder.CreateFCmpONE(emitPtx(builder, "cvt.f64.f32 $0, $1;", wide->getType(), cut), wide);
  Type *bits = builder.getInt32Ty();
  return builder.CreateBitCast(
      builder.CreateOr(builder.CreateBitCast(cut, bits), builder.CreateZExt(inexact, bits)),
      cut->getType());
}

// Computes one element of the instruction's result.
Value *compute(IRBuilder<> &builder, const Instruction &instruction, StringRef opcode,
               SmallVector<Value *, 3> operands) {
  if (isa<FPTruncInst>(instruction))
    return builder.CreateFPTrunc(roundToOdd(builder, operands[0]), builder.getBFloatTy());
  for (Value *&operand : operands) operand = widenBfloat16(builder, operand);
  StringRef list = StringRef(" $0, $1, $2").take_front(3 + 4 * operands.size());
  Type *type = isa<FCmpInst>(instruction) ? builder.getInt1Ty() : builder.getFloatTy();
  Value *result = emitPtx(builder, opcode + ".f32" + list + ";", type, operands);
  if (isa<FCmpInst>(instruction)) return result;
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (call && is_contained({Intrinsic::minimum, Intrinsic::maximum}, call->getIntrinsicID()))
    result = builder.CreateSelect(builder.CreateFCmpUNO(operands[0], operands[1]),
                                  ConstantFP::getNaN(type), result);
  return builder.CreateFPTrunc(result, builder.getBFloatTy());
}

void rewrite(Instruction &instruction, StringRef opcode) {
  IRBuilder<> builder(&instruction);
  SmallVector<Value *, 3> operands(drop_end(instruction.operands(), isa<CallInst>(instruction)));
  replace(instruction,
          byElements(builder, instruction.getType(), operands, [&](ArrayRef<Value *> elements) {
            return compute(builder, instruction, opcode, SmallVector<Value *, 3>(elements));
          }));
}

} // namespace

void keepBfloat16Denormals(Function &function, unsigned sm) {
  if (sm >= firstWithAll || !function.getDenormalMode(APFloat::IEEEsingle()).inputsAreZero())
    return;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!instruction.getNumOperands()) continue;
    Type *from = instruction.getOperand(0)->getType()->getScalarType();
    if (isa<FPTruncInst>(instruction)) {
      if (from->isDoubleTy() && instruction.getType()->getScalarType()->isBFloatTy())
        rewrite(instruction, "");
    } else if (from->isBFloatTy()) {
      auto *test = dyn_cast<IntrinsicInst>(&instruction);
      IRBuilder<> builder(&instruction);
      // The code generator tests a float's class by its bits when the mode flushes.
      if (test && test->getIntrinsicID() == Intrinsic::is_fpclass) {
        Value *wide = widenBfloat16(builder, test->getOperand(0));
        replace(instruction, builder.CreateIntrinsic(Intrinsic::is_fpclass, wide->getType(),
                                                     {wide, test->getOperand(1)}));
      } else if (std::string opcode = opcodeFor(instruction, sm); !opcode.empty()) {
        rewrite(instruction, opcode);
      }
    }
  }
}

} // namespace cj
