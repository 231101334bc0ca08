// PTX's shifts give 0, or the sign, for an amount past the width. This pass uses them to remove the
// tests that define_shifts.cpp added, or that the source had.
//
// It replaces one of LLVM's shifts with inline PTX, which is sound because the two differ only
// where LLVM's gives poison. It then drops a select whose arms are equal whenever the test fails.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cj {
namespace {

// How many instructions InstCombine may have moved between a shift and its select.
constexpr int mostSteps = 3;

bool hasPtxForm(const Instruction &shift) {
  return shift.getType()->isIntegerTy(32) || shift.getType()->isIntegerTy(64);
}

Value *emitShift(Instruction &shift, Value *amount) {
  IRBuilder<> builder(&shift);
  StringRef opcode = shift.getOpcode() == Instruction::Shl    ? "shl.b"
                     : shift.getOpcode() == Instruction::LShr ? "shr.u"
                                                              : "shr.s";
  return emitPtx(builder,
                 formatv("{0}{1} $0, $1, $2;", opcode, shift.getType()->getIntegerBitWidth()),
                 shift.getType(),
                 {shift.getOperand(0), builder.CreateZExtOrTrunc(amount, builder.getInt32Ty())});
}

// One arm of a select, and what is known in the cases where the other arm is chosen.
class Arm {
public:
  Arm(Value *tested, ConstantRange range) : tested(tested), range(std::move(range)) {
    const APInt *offset = nullptr;
    if (match(tested, m_Add(m_Value(this->tested), m_APInt(offset))))
      this->range = this->range.subtract(*offset);
    else this->tested = tested;
  }

  // Returns the value that results in those cases if the shifts behave as PTX's do, or null if it
  // does not simplify.
  Value *evaluate(Value *value, int steps = mostSteps) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || steps < 0 || !isa<BinaryOperator, CastInst, ICmpInst>(instruction))
      return value;
    if (instruction->isLogicalShift() && hasPtxForm(*instruction) && isPastWidth(*instruction)) {
      shifts.insert(instruction);
      return Constant::getNullValue(value->getType());
    }
    SmallVector<Value *, 2> operands;
    for (Value *operand : instruction->operand_values())
      operands.push_back(evaluate(operand, steps - 1));
    if (equal(operands, instruction->operand_values())) return value;
    if (is_contained(operands, nullptr) || instruction->isIntDivRem()) return nullptr;
    between.push_back(instruction);
    return simplifyInstructionWithOperands(instruction, operands, instruction->getDataLayout());
  }

  SmallSetVector<Instruction *, 2> shifts;
  SmallVector<Instruction *> between; // the instructions from those shifts to the select

private:
  bool isPastWidth(Instruction &shift) {
    Value *amount = shift.getOperand(1);
    return rangeOf(amount).getUnsignedMin().uge(shift.getType()->getIntegerBitWidth()) &&
           computeKnownBits(amount, shift.getDataLayout()).countMaxActiveBits() <= 32;
  }

  ConstantRange rangeOf(Value *value, int steps = mostSteps) {
    unsigned bits = value->getType()->getIntegerBitWidth();
    if (value == tested) return range;
    if (const auto *number = dyn_cast<ConstantInt>(value)) return number->getValue();
    if (auto *wider = dyn_cast<CastInst>(value); steps && isa<ZExtInst, SExtInst>(value))
      return rangeOf(wider->getOperand(0), steps - 1).castOp(wider->getOpcode(), bits);
    // InstCombine tests the low half of a 64-bit amount as `(amount & 0xffffffc0) == 0`.
    Value *whole = nullptr;
    const APInt *masks[2] = {};
    if (match(tested, m_And(m_Value(whole), m_APInt(masks[0]))) &&
        !range.getUnsignedMin().isZero() &&
        match(value, m_And(m_Specific(whole), m_APInt(masks[1]))) &&
        masks[0]->isSubsetOf(*masks[1]))
      return ConstantRange::getNonEmpty(*masks[0] & -*masks[0], APInt::getZero(bits));
    auto *operation = dyn_cast<BinaryOperator>(value);
    if (!operation || !steps) return ConstantRange::getFull(bits);
    return rangeOf(operation->getOperand(0), steps - 1)
        .binaryOp(operation->getOpcode(), rangeOf(operation->getOperand(1), steps - 1));
  }

  Value *tested;
  ConstantRange range;
};

bool dropTest(SelectInst &select, bool condition) {
  CmpPredicate predicate;
  Value *tested = nullptr;
  const APInt *limit = nullptr;
  if (!match(select.getCondition(), m_ICmp(predicate, m_Value(tested), m_APInt(limit))) ||
      tested->getType()->isVectorTy())
    return false;
  ConstantRange whenTrue = ConstantRange::makeExactICmpRegion(predicate, *limit);
  Arm arm(tested, condition ? whenTrue.inverse() : whenTrue);
  Use &kept = select.getOperandUse(condition ? 1 : 2);
  if (arm.evaluate(kept) != select.getOperand(condition ? 2 : 1) || arm.shifts.empty())
    return false;
  for (Instruction *step : arm.between) step->dropPoisonGeneratingFlags();
  for (Instruction *shift : arm.shifts) replace(*shift, emitShift(*shift, shift->getOperand(1)));
  select.replaceAllUsesWith(kept);
  return true;
}

bool dropLimit(Instruction &shift) {
  Value *amount = nullptr;
  if (!hasPtxForm(shift) ||
      !match(shift.getOperand(1),
             m_ZExtOrSelf(m_UMin(m_Value(amount),
                                 m_SpecificInt(shift.getType()->getIntegerBitWidth() - 1)))) ||
      amount->getType()->getIntegerBitWidth() > 32)
    return false;
  shift.replaceAllUsesWith(emitShift(shift, amount));
  return true;
}

} // namespace

void useClampingShifts(Function &function) {
  SmallVector<Instruction *> candidates;
  for (Instruction &instruction : instructions(function))
    if (isa<SelectInst>(instruction) || instruction.getOpcode() == Instruction::AShr)
      candidates.push_back(&instruction);
  SmallVector<WeakTrackingVH> dead;
  for (Instruction *candidate : candidates) {
    auto *select = dyn_cast<SelectInst>(candidate);
    if (select ? dropTest(*select, true) || dropTest(*select, false) : dropLimit(*candidate))
      dead.emplace_back(candidate);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(dead);
}

} // namespace cj
