#include "bridge/targets/cpu/lanes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

bool isScalar(Type *type) { return type->isIntOrPtrTy() || type->isFloatingPointTy(); }

// Marks a load as invariant. The value must not change while a row of blocks runs.
Value *fixed(LoadInst *load) {
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
  return load;
}

unsigned memberCount(Type *type) {
  return static_cast<unsigned>(type->isArrayTy() ? type->getArrayNumElements()
                                                 : type->getStructNumElements());
}

} // namespace

Lanes::Lanes(const Plan &plan, Function &kernel, Function &group)
    : builder(BasicBlock::Create(group.getContext(), "", &group)), plan(plan), group(group),
      waits(plan.waits()) {
  // This terminator is a placeholder. The variables and the loads of the block's fields go before
  // it.
  builder.SetInsertPoint(builder.CreateUnreachable());
  if (plan.width == 1) setThread(builder.getInt32(0));
  Value *all = field(offsetof(cj_cpu_block, arguments), builder.getPtrTy());
  for (Argument &argument : kernel.args()) {
    Value *at = fixed(
        builder.CreateLoad(builder.getPtrTy(), builder.CreateConstGEP1_32(builder.getPtrTy(), all,
                                                                          argument.getArgNo())));
    arguments[&argument] =
        argument.hasByValAttr() ? at : fixed(builder.CreateLoad(argument.getType(), at));
  }
  for (Instruction &instruction : instructions(kernel))
    if (auto *local = dyn_cast<AllocaInst>(&instruction)) {
      uint64_t stride = alignTo(local->getAllocationSize(kernel.getDataLayout())
                                    .value_or(TypeSize::getZero())
                                    .getFixedValue(),
                                local->getAlign());
      locals[local] = {reserveInFrame(stride * plan.width, local->getAlign()), stride};
    }
  // A thread may resume anywhere, so its variables are shown from the function's start.
  for (Instruction &kept : instructions(kernel)) {
    if (plan.width > 1 || !isCallOf(kept, keepVariableName)) continue;
    Value *address = kept.getOperand(0);
    if (!isa<Instruction>(address) || plan.cheap.lookup(address))
      showVariable(builder, cast<CallInst>(kept), get(address));
  }
}

Type *Lanes::wideType(Type *type) const {
  if (type->isArrayTy())
    return ArrayType::get(wideType(type->getArrayElementType()), memberCount(type));
  if (type->isStructTy())
    return StructType::get(type->getContext(), map_to_vector(type->subtypes(), [&](Type *member) {
                             return wideType(member);
                           }));
  // A value that is already a vector in one thread is held as one integer in each lane.
  if (type->isVectorTy())
    type =
        IntegerType::get(type->getContext(), static_cast<unsigned>(type->getPrimitiveSizeInBits()));
  return FixedVectorType::get(type, plan.width);
}

Type *Lanes::typeFor(const Value *original) const {
  return plan.varying.contains(original) ? wideType(original->getType()) : original->getType();
}

AllocaInst *Lanes::variable(Type *type) {
  return IRBuilder<>(&group.getEntryBlock(), group.getEntryBlock().begin()).CreateAlloca(type);
}

AllocaInst *Lanes::slot(Value *original) {
  AllocaInst *&found = slots[original];
  return found ? found : found = variable(typeFor(original));
}

uint64_t Lanes::reserveInFrame(uint64_t bytes, Align alignment) {
  uint64_t offset = alignTo(frameBytes, alignment);
  frameBytes = offset + bytes;
  return offset;
}

void Lanes::setThread(Value *lane) {
  builder.CreateStore(builder.CreateAdd(group.getArg(firstAt), lane),
                      builder.CreatePtrAdd(group.getArg(blockAt),
                                           builder.getInt64(offsetof(cj_cpu_block, thread))));
}

Value *Lanes::inFrame(uint64_t offset) {
  return builder.CreateInBoundsPtrAdd(group.getArg(frameAt), builder.getInt64(offset));
}

Value *Lanes::field(size_t offset, Type *type) {
  IRBuilder<> entry(group.getEntryBlock().getTerminator());
  Value *&found = fields[offset];
  if (found) return found;
  LoadInst *load =
      entry.CreateLoad(type, entry.CreatePtrAdd(group.getArg(blockAt), entry.getInt64(offset)));
  return found = offset == offsetof(cj_cpu_block, sizes[CJ_CPU_BLOCK_INDEX]) ? load : fixed(load);
}

Value *Lanes::get(Value *original) {
  if (isa<Argument>(original)) return arguments[original];
  auto *instruction = dyn_cast<Instruction>(original);
  if (!instruction) return original;
  if (plan.cheap.contains(original)) return compute(*instruction);
  return builder.CreateLoad(typeFor(original), slot(original));
}

Value *Lanes::splat(Value *value) {
  Type *type = wideType(value->getType());
  if (!type->isAggregateType())
    return builder.CreateVectorSplat(plan.width,
                                     builder.CreateBitCast(value, type->getScalarType()));
  Value *all = PoisonValue::get(type);
  for (unsigned i = 0; i < memberCount(type); i++)
    all = builder.CreateInsertValue(all, splat(builder.CreateExtractValue(value, i)), i);
  return all;
}

Value *Lanes::wide(Value *original) {
  return plan.varying.contains(original) ? get(original) : splat(get(original));
}

Value *Lanes::counting(Value *first, int64_t stride) {
  if (plan.width == 1) return first;
  bool pointer = first->getType()->isPointerTy();
  SmallVector<Constant *> steps;
  for (int64_t lane = 0; lane < plan.width; lane++)
    steps.push_back(ConstantInt::getSigned(pointer ? builder.getInt64Ty() : first->getType(),
                                           lane * stride, true));
  Value *offsets = ConstantVector::get(steps);
  return pointer ? builder.CreatePtrAdd(first, offsets) : builder.CreateAdd(splat(first), offsets);
}

// A lane that is not running may hold poison, which must not spread to the others.
Value *Lanes::toMask(Value *condition) {
  return builder.CreateZExt(
      builder.CreateBitCast(builder.CreateFreeze(condition), builder.getIntNTy(plan.width)),
      builder.getInt32Ty());
}

Value *Lanes::toCondition(Value *mask) {
  return builder.CreateBitCast(builder.CreateTrunc(mask, builder.getIntNTy(plan.width)),
                               wideType(builder.getInt1Ty()));
}

Value *Lanes::blend(Value *condition, Value *yes, Value *no) {
  if (!yes->getType()->isAggregateType()) return builder.CreateSelect(condition, yes, no);
  for (unsigned i = 0; i < memberCount(yes->getType()); i++)
    no = builder.CreateInsertValue(
        no, blend(condition, builder.CreateExtractValue(yes, i), builder.CreateExtractValue(no, i)),
        i);
  return no;
}

// The copy loses its flags and metadata, because they need not hold for a lane that is not running.
Instruction *Lanes::copy(Instruction &original, ArrayRef<Value *> operands) {
  Instruction *made = original.clone();
  for (auto [i, operand] : enumerate(operands)) made->setOperand(static_cast<unsigned>(i), operand);
  made->dropUnknownNonDebugMetadata();
  made->setDebugLoc({});
  made->dropPoisonGeneratingAnnotations();
  if (auto *call = dyn_cast<CallInst>(made)) call->setTailCall(false);
  if (auto *load = dyn_cast<LoadInst>(made)) load->setSyncScopeID(SyncScope::System);
  return builder.Insert(made);
}

Value *Lanes::primitive(CallInst &call) {
  Type *number = builder.getInt32Ty();
  auto which = [&] {
    return static_cast<unsigned>(cast<ConstantInt>(call.getOperand(0))->getZExtValue());
  };
  switch (primitiveOf(&call)) {
  case Primitive::block:
    return group.getArg(blockAt);
  case Primitive::shared:
    return field(offsetof(cj_cpu_block, shared), builder.getPtrTy());
  case Primitive::size:
    return field(offsetof(cj_cpu_block, sizes) + which() * sizeof(unsigned), number);
  case Primitive::thread:
    return counting(group.getArg(firstAt), 1);
  case Primitive::index: {
    if (plan.byRows)
      return which() ? group.getArg(indexAt + which()) : counting(group.getArg(indexAt), 1);
    Value *table =
        field(offsetof(cj_cpu_block, indices) + which() * sizeof(void *), builder.getPtrTy());
    return builder.CreateAlignedLoad(
        wideType(number), builder.CreateGEP(number, table, group.getArg(firstAt)), Align(4));
  }
  case Primitive::active:
    return mask;
  case Primitive::ballot: {
    Value *votes = builder.CreateAnd(toMask(wide(call.getOperand(1))), mask);
    return builder.CreateAnd(plan.varying.contains(&call) ? splat(votes) : votes,
                             get(call.getOperand(0)));
  }
  case Primitive::permute: {
    AllocaInst *values = variable(wideType(number));
    builder.CreateStore(builder.CreateFreeze(wide(call.getOperand(1))), values);
    Value *sources =
        builder.CreateAnd(builder.CreateFreeze(wide(call.getOperand(2))), plan.width - 1);
    return builder.CreateMaskedGather(wideType(number), builder.CreateGEP(number, values, sources),
                                      Align(4));
  }
  default:
    return nullptr;
  }
}

// Returns null if the instruction has no vector form.
Value *Lanes::onVectors(Instruction &original) {
  Type *type = typeFor(&original);
  auto operand = [&](unsigned i) { return wide(original.getOperand(i)); };
  if (auto *part = dyn_cast<ExtractValueInst>(&original))
    return builder.CreateExtractValue(operand(0), part->getIndices());
  if (auto *part = dyn_cast<InsertValueInst>(&original))
    return builder.CreateInsertValue(operand(0), operand(1), part->getIndices());
  if (isa<BitCastInst>(original)) return builder.CreateBitCast(operand(0), type);
  if (isa<FreezeInst>(original)) return builder.CreateFreeze(operand(0));
  if (isa<SelectInst>(original) && isScalar(original.getOperand(0)->getType()))
    return blend(get(original.getOperand(0)), operand(1), operand(2));
  if (!isScalar(original.getType()) ||
      !all_of(original.operands(), [](Value *each) { return isScalar(each->getType()); }))
    return nullptr;

  if (auto *address = dyn_cast<GetElementPtrInst>(&original)) {
    auto indices = map_to_vector(address->indices(), [&](Value *index) { return get(index); });
    return builder.CreateGEP(address->getSourceElementType(), get(address->getPointerOperand()),
                             indices);
  }
  if (auto *call = dyn_cast<IntrinsicInst>(&original)) {
    Intrinsic::ID id = call->getIntrinsicID();
    if (!isTriviallyVectorizable(id)) return nullptr;
    SmallVector<Value *> operands;
    for (unsigned i = 0; i < call->arg_size(); i++) {
      bool staysScalar = isVectorIntrinsicWithScalarOpAtArg(id, i, nullptr);
      if (staysScalar && plan.varying.contains(call->getOperand(i))) return nullptr;
      operands.push_back(staysScalar ? get(call->getOperand(i)) : operand(i));
    }
    return builder.CreateIntrinsic(type, id, operands);
  }
  // No CPU has vector integer division, so we vectorise a division only if its divisor is constant.
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst>(original) ||
      (original.isIntDivRem() && !isa<ConstantInt>(original.getOperand(1))))
    return nullptr;
  Instruction *made =
      copy(original, map_to_vector(original.operands(), [&](Value *each) { return wide(each); }));
  made->mutateType(type);
  return made;
}

Value *Lanes::compute(Instruction &original) {
  if (primitiveOf(&original) != Primitive::none) return primitive(cast<CallInst>(original));
  if (auto *local = dyn_cast<AllocaInst>(&original))
    return counting(inFrame(locals[local].first), static_cast<int64_t>(locals[local].second));
  if (isCallOf(original, accessName)) return checkAccess(cast<CallInst>(original));
  if (!plan.varying.contains(&original))
    return copy(original,
                map_to_vector(original.operands(), [&](Value *each) { return get(each); }));
  if (isa<LoadInst, StoreInst>(original)) return access(original);
  Value *made = onVectors(original);
  return made ? made : laneByLane(original);
}

void Lanes::emit(Instruction &original) {
  const auto *call = dyn_cast<IntrinsicInst>(&original);
  bool hint = call && call->isAssumeLikeIntrinsic() && call->use_empty();
  if (hint || plan.cheap.contains(&original) || isCallOf(original, keepVariableName)) return;
  // An instruction may be emitted in several versions, of which only one runs. So we give line
  // numbers only to a nop before each source line, which is sure to be executed.
  if (const DILocation *line = original.getDebugLoc()) {
    builder.SetCurrentDebugLocation(line);
    auto before = std::exchange(marked, {current, line->getLine()});
    if (before != marked) markLine(builder);
    builder.SetCurrentDebugLocation(
        DILocation::get(line->getContext(), 0, 0, line->getScope(), line->getInlinedAt()));
  }
  if (isCallOf(original, keepLineName)) return;
  Value *made = compute(original);
  if (!original.getType()->isVoidTy()) builder.CreateStore(made, slot(&original));
}

} // namespace cj
