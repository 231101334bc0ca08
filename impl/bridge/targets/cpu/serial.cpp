// Runs an instruction that has no vector form in a loop over the lanes.
#include "bridge/targets/cpu/lanes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace cj {
namespace {

// A varying value that is stored in memory, so that a lane can be chosen at run time.
class Spilled {
public:
  Spilled(Lanes &lanes, Type *type, Type *wideType)
      : builder(lanes.builder), type(type), wideType(wideType) {
    if (type->isAggregateType()) {
      auto count = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
      for (unsigned i = 0; i < count; i++)
        members.emplace_back(lanes, ExtractValueInst::getIndexedType(type, i),
                             ExtractValueInst::getIndexedType(wideType, i));
      return;
    }
    // The elements of a vector are packed, so each must fill whole bytes to have an address.
    auto bits = static_cast<unsigned>(PowerOf2Ceil(std::max(8U, wideType->getScalarSizeInBits())));
    stored = wideType->isIntOrIntVectorTy() ? wideType->getWithNewBitWidth(bits) : wideType;
    memory = lanes.variable(stored);
  }

  void setAll(Value *wide) {
    for (auto [i, member] : enumerate(members))
      member.setAll(builder.CreateExtractValue(wide, static_cast<unsigned>(i)));
    if (memory) builder.CreateStore(builder.CreateZExt(wide, stored), memory);
  }
  Value *all() {
    if (memory) return builder.CreateTrunc(builder.CreateLoad(stored, memory), wideType);
    return gather(wideType, [](Spilled &member) { return member.all(); });
  }
  void set(Value *lane, Value *value) {
    for (auto [i, member] : enumerate(members))
      member.set(lane, builder.CreateExtractValue(value, static_cast<unsigned>(i)));
    if (memory)
      builder.CreateStore(
          builder.CreateZExt(builder.CreateBitCast(value, wideType->getScalarType()),
                             stored->getScalarType()),
          at(lane));
  }
  Value *get(Value *lane) {
    if (!memory) return gather(type, [&](Spilled &member) { return member.get(lane); });
    return builder.CreateBitCast(
        builder.CreateTrunc(builder.CreateLoad(stored->getScalarType(), at(lane)),
                            wideType->getScalarType()),
        type);
  }

private:
  Value *at(Value *lane) {
    return builder.CreateInBoundsGEP(stored->getScalarType(), memory, lane);
  }

  Value *gather(Type *whole, function_ref<Value *(Spilled &)> part) {
    Value *value = PoisonValue::get(whole);
    for (auto [i, member] : enumerate(members))
      value = builder.CreateInsertValue(value, part(member), static_cast<unsigned>(i));
    return value;
  }

  IRBuilder<> &builder;
  Type *type, *wideType, *stored = nullptr;
  AllocaInst *memory = nullptr;
  std::vector<Spilled> members;
};

} // namespace

Value *Lanes::laneByLane(Instruction &original) {
  SmallVector<Value *> operands;
  SmallVector<std::pair<unsigned, Spilled>, 4> spilled;
  for (Use &operand : original.operands()) {
    operands.push_back(get(operand));
    if (!plan.varying.contains(operand)) continue;
    spilled.emplace_back(operand.getOperandNo(),
                         Spilled(*this, operand->getType(), typeFor(operand)));
    spilled.back().second.setAll(operands.back());
  }
  std::optional<Spilled> result;
  if (!original.getType()->isVoidTy())
    result.emplace(*this, original.getType(), typeFor(&original));

  BasicBlock *before = builder.GetInsertBlock();
  BasicBlock *loop = BasicBlock::Create(builder.getContext(), "", &group);
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode *left = builder.CreatePHI(builder.getInt32Ty(), 2);
  left->addIncoming(mask, before);
  Value *lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder.getTrue());
  for (auto &[index, values] : spilled) operands[index] = values.get(lane);
  if (isa<CallInst>(original) && !isa<IntrinsicInst>(original)) setThread(lane);
  Instruction *made = copy(original, operands);
  if (result) result->set(lane, made);
  Value *rest = builder.CreateAnd(left, builder.CreateSub(left, builder.getInt32(1)));
  left->addIncoming(rest, loop);
  BasicBlock *after = BasicBlock::Create(builder.getContext(), "", &group);
  builder.CreateCondBr(builder.CreateIsNull(rest), after, loop);
  builder.SetInsertPoint(after);

  // Only one CPU thread accesses a block's shared memory, so the update need not be atomic.
  if (auto *update = dyn_cast<AtomicRMWInst>(made))
    if (primitiveOf(getUnderlyingObject(original.getOperand(0))) == Primitive::shared)
      lowerAtomicRMWInst(update);
  return result ? result->all() : nullptr;
}

} // namespace cj
