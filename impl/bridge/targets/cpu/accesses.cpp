// Widens loads and stores. Where the lanes' addresses are consecutive, one vector access serves
// them all. If that cannot be proved at compile time, the kernel tests it at run time.
#include "bridge/targets/cpu/lanes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace cj {
namespace {

constexpr unsigned deepest = 8;
constexpr int64_t longestStride = 1 << 20;
constexpr uint64_t lookAhead = 2048;

} // namespace

std::optional<Lanes::Progression> Lanes::derive(Instruction &original, Value *&guard, int64_t hoped,
                                                unsigned depth) {
  Primitive kind = primitiveOf(&original);
  if (kind == Primitive::thread) return {{group.getArg(firstAt), 1}};
  if (kind == Primitive::index && plan.byRows) return {{group.getArg(indexAt), 1}};
  if (auto *local = dyn_cast<AllocaInst>(&original))
    return {{inFrame(locals[local].first), static_cast<int64_t>(locals[local].second)}};
  // In a kernel that waits, the operands of other instructions may not have been saved across a
  // barrier.
  if (waits && !plan.cheap.contains(&original) && original.getParent() != current) return {};

  SmallVector<int64_t> factors(original.getNumOperands(), 0);
  const auto *constant = dyn_cast<ConstantInt>(original.getOperand(original.getNumOperands() - 1));
  int64_t number = constant && constant->getValue().isIntN(20) ? constant->getSExtValue() : -1;
  const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&original);
  if (const auto *address = dyn_cast<GEPOperator>(&original)) {
    factors[0] = 1;
    unsigned i = 1;
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step, i++) {
      if (step.isStruct()) continue;
      if (!step.getOperand()->getType()->isIntegerTy(64) &&
          plan.varying.contains(step.getOperand()))
        return {};
      factors[i] = static_cast<int64_t>(
          step.getSequentialElementStride(group.getDataLayout()).getFixedValue());
    }
  } else if (isa<AddrSpaceCastInst, SExtInst, ZExtInst, TruncInst, IntToPtrInst, PtrToIntInst,
                 FreezeInst>(original)) {
    if (original.getOperand(0)->getType()->getScalarSizeInBits() < 32 &&
        original.getOperand(0)->getType()->isIntegerTy())
      return {};
    factors[0] = 1;
  } else if (original.getOpcode() == Instruction::Add || (disjoint && disjoint->isDisjoint())) {
    factors = {1, 1};
  } else if (original.getOpcode() == Instruction::Sub) {
    factors = {1, -1};
  } else if (original.getOpcode() == Instruction::Mul && number >= 0) {
    factors[0] = number;
  } else if (original.getOpcode() == Instruction::Shl && number >= 0 && number < 20) {
    factors[0] = int64_t{1} << number;
  } else if (original.getOpcode() != Instruction::Mul) {
    return {};
  }

  SmallVector<Value *> firsts;
  int64_t stride = 0;
  for (auto [operand, factor] : zip(original.operands(), factors)) {
    // We guess that one operand supplies the hoped-for stride, and that the others are the same in
    // all lanes.
    int64_t wanted = hoped - stride;
    bool lastVarying = none_of(drop_begin(original.operands(), operand.getOperandNo() + 1),
                               [&](Value *later) { return plan.varying.contains(later); });
    bool brings = factor && wanted == factor && (lastVarying || !operand->getType()->isPointerTy());
    int64_t own = operand->getType()->isPointerTy()      ? (lastVarying ? wanted : 0)
                  : brings && !isa<MulOperator>(operand) ? 1
                  : factor == 1 && lastVarying           ? wanted
                                                         : 0;
    std::optional<Progression> part = progression(operand, guard, own, depth + 1);
    if (!part || (!factor && part->stride) || std::abs(factor) > longestStride) return {};
    firsts.push_back(part->first);
    stride += factor * part->stride;
    if (std::abs(stride) > longestStride) return {};
  }
  if (isa<SExtInst, ZExtInst>(original) && stride) {
    if (stride < 0) return {};
    unsigned bits = firsts[0]->getType()->getScalarSizeInBits();
    bool isSigned = isa<SExtInst>(original);
    APInt limit = (isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)) -
                  static_cast<uint64_t>(stride * (plan.width - 1));
    guard = builder.CreateAnd(guard,
                              builder.CreateICmp(isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE,
                                                 firsts[0], builder.getInt(limit)));
  }
  if (disjoint) return {{builder.CreateAdd(firsts[0], firsts[1]), stride}};
  return {{copy(original, firsts), stride}};
}

std::optional<Lanes::Progression> Lanes::progression(Value *original, Value *&guard, int64_t hoped,
                                                     unsigned depth) {
  if (!plan.varying.contains(original)) return {{get(original), 0}};
  if (!original->getType()->isIntOrPtrTy()) return {};
  auto &instruction = *cast<Instruction>(original);
  Value *narrower = guard;
  if (depth < deepest && instruction.getNumOperands())
    if (std::optional<Progression> derived = derive(instruction, narrower, hoped, depth)) {
      guard = narrower;
      return derived;
    }
  // A quotient tends to be the same in neighbouring lanes.
  if (is_contained({Instruction::LShr, Instruction::AShr, Instruction::UDiv, Instruction::SDiv},
                   instruction.getOpcode()))
    hoped = 0;
  Value *all = builder.CreateFreeze(get(original));
  Value *first = builder.CreateExtractElement(all, uint64_t{0});
  guard = builder.CreateAnd(guard,
                            builder.CreateIsNull(builder.CreateAnd(
                                mask, toMask(builder.CreateICmpNE(all, counting(first, hoped))))));
  return {{first, hoped}};
}

// Branches to `usual` or `rare` and merges their results. Both must return a value, or both null.
Value *Lanes::either(Value *condition, function_ref<Value *()> usual,
                     function_ref<Value *()> rare) {
  LLVMContext &context = builder.getContext();
  BasicBlock *ways[] = {BasicBlock::Create(context, "", &group),
                        BasicBlock::Create(context, "", &group)};
  BasicBlock *after = BasicBlock::Create(context, "", &group);
  builder.CreateCondBr(condition, ways[0], ways[1], MDBuilder(context).createLikelyBranchWeights());
  PHINode *result = nullptr;
  for (BasicBlock *way : ways) {
    builder.SetInsertPoint(way);
    Value *value = way == ways[0] ? usual() : rare();
    if (value && !result) result = PHINode::Create(value->getType(), 2, "", after);
    if (value) result->addIncoming(value, builder.GetInsertBlock());
    builder.CreateBr(after);
  }
  builder.SetInsertPoint(after);
  return result;
}

Value *Lanes::access(Instruction &original) {
  Type *type = getLoadStoreType(&original);
  uint64_t bits =
      type->isAggregateType() ? 0 : group.getDataLayout().getTypeSizeInBits(type).getFixedValue();
  if (original.isVolatile() || original.isAtomic() || bits < 8 || !isPowerOf2_64(bits))
    return laneByLane(original);
  auto *store = dyn_cast<StoreInst>(&original);
  Value *address = getLoadStorePointerOperand(&original);
  Align alignment = std::min(getLoadStoreAlignment(&original), Align(bits / 8));
  auto scattered = [&]() -> Value * {
    if (store || (bits != 32 && bits != 64)) return laneByLane(original);
    return builder.CreateMaskedGather(wideType(type), wide(address), alignment, toCondition(mask));
  };

  Value *guard = builder.getTrue();
  auto size = static_cast<int64_t>(bits / 8);
  std::optional<Progression> lanes = progression(address, guard, size, 0);
  if (mustBeCompact(original, accessCount))
    return lanes && lanes->stride == size
               ? accessByCall(original, guard, lanes->first, alignment)
               : accessByCall(original, builder.getFalse(),
                              Constant::getNullValue(builder.getPtrTy()), alignment);
  if (!lanes || (lanes->stride != size && (lanes->stride || store))) return scattered();
  Value *first = lanes->first;
  if (!lanes->stride)
    return either(
        guard, [&] { return splat(builder.CreateAlignedLoad(type, first, alignment)); }, scattered);

  // Later groups continue where this one ends. We prefetch for them, because the processor does not
  // prefetch across pages by itself.
  int64_t offset = 0;
  if (isa<Argument>(getUnderlyingObject(address)) &&
      !plan.repeated.contains(original.getParent()) &&
      fetched.insert(GetPointerBaseWithConstantOffset(address, offset, group.getDataLayout()))
          .second)
    for (uint64_t line = 0; line < bits / 8 * plan.width; line += 64)
      builder.CreateIntrinsic(Intrinsic::prefetch, first->getType(),
                              {builder.CreatePtrAdd(first, builder.getInt64(lookAhead + line)),
                               builder.getInt32(0), builder.getInt32(3), builder.getInt32(1)});

  auto all = [&]() -> Value * {
    if (!store) return builder.CreateAlignedLoad(wideType(type), first, alignment);
    builder.CreateAlignedStore(wide(store->getValueOperand()), first, alignment);
    return nullptr;
  };
  auto some = [&]() -> Value * {
    if (!store)
      return builder.CreateMaskedLoad(wideType(type), first, alignment, toCondition(mask));
    builder.CreateMaskedStore(wide(store->getValueOperand()), first, alignment, toCondition(mask));
    return nullptr;
  };
  Value *full = builder.CreateICmpEQ(mask, builder.getInt32(~0U >> (32 - plan.width)));
  // AVX2 has masked loads and stores only for 32-bit and 64-bit elements.
  if (bits != 32 && bits != 64) return either(builder.CreateAnd(guard, full), all, scattered);
  return either(guard, [&] { return either(full, all, some); }, scattered);
}

} // namespace cj
