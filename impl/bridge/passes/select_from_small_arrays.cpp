// A local vector of a few elements that is indexed by a variable, as in `v[axis]`, would live in
// local memory. This pass makes each such access touch every element that the index can reach, and
// select the right one. SROA then moves the vector into registers. The same is done for a load
// whose address is one of a few variables, which LLVM makes of two branches that load different
// members.
//
// It is sound because no other thread can see a local variable whose address goes nowhere, and an
// index outside the variable is undefined.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cj {
namespace {

constexpr size_t mostElements = 4;

// An access at `offset + index * stride` bytes into the variable.
struct Access {
  Instruction *instruction;
  WeakTrackingVH index; // it may be a load that we replace
  int64_t offset, stride;
};

// Returns false if SROA could not take the variable apart even after our change.
bool collect(Value &address, Access reached, SmallVectorImpl<Access> &indexed) {
  return all_of(address.uses(), [&](Use &use) {
    Access next = reached;
    next.instruction = cast<Instruction>(use.getUser());
    if (auto *step = dyn_cast<GetElementPtrInst>(next.instruction)) {
      SmallMapVector<Value *, APInt, 4> variables;
      APInt offset(64, 0);
      if (!step->collectOffset(step->getDataLayout(), 64, variables, offset) ||
          variables.size() > (reached.index ? 0 : 1) || !offset.isSignedIntN(16))
        return false;
      next.offset += offset.getSExtValue();
      for (auto &[index, stride] : variables)
        next.index = index, next.stride = stride.getSExtValue();
      return collect(*step, next, indexed);
    }
    if (next.instruction->isLifetimeStartOrEnd()) return true;
    if (next.instruction->isVolatile() || next.instruction->isAtomic()) return false;
    if (const auto *copy = dyn_cast<MemIntrinsic>(next.instruction))
      return !next.index && isa<ConstantInt>(copy->getLength());
    bool isAddress = isa<LoadInst>(next.instruction) ||
                     (isa<StoreInst>(next.instruction) &&
                      use.getOperandNo() == StoreInst::getPointerOperandIndex());
    if (isAddress && next.index) indexed.push_back(next);
    return isAddress;
  });
}

// Returns the indices that keep the access inside the variable, or none if there are too many.
SmallVector<int64_t> indicesOf(const Access &access, int64_t size) {
  Type *type = getLoadStoreType(access.instruction);
  if (access.stride <= 0 || access.stride > size || access.offset < 0 ||
      !type->isSingleValueType() || !access.index->getType()->isIntegerTy())
    return {};
  auto width = static_cast<int64_t>(
      access.instruction->getDataLayout().getTypeStoreSize(type).getFixedValue());
  SmallVector<int64_t> indices;
  for (int64_t i = -(access.offset / access.stride);
       access.offset + i * access.stride + width <= size; i++) {
    if (indices.size() == mostElements) return {};
    indices.push_back(i);
  }
  return indices;
}

// Returns the address that the access had.
Value *rewrite(AllocaInst &variable, const Access &access, ArrayRef<int64_t> indices) {
  Value *address = getLoadStorePointerOperand(access.instruction);
  IRBuilder<> builder(access.instruction);
  auto *store = dyn_cast<StoreInst>(access.instruction);
  Value *result = nullptr;
  for (int64_t i : indices) {
    auto offset = static_cast<uint64_t>(access.offset + i * access.stride);
    Value *place = builder.CreateInBoundsPtrAdd(&variable, builder.getInt64(offset));
    Align alignment = commonAlignment(variable.getAlign(), offset);
    Value *old = builder.CreateAlignedLoad(getLoadStoreType(access.instruction), place, alignment);
    Value *chosen =
        builder.CreateICmpEQ(access.index, ConstantInt::getSigned(access.index->getType(), i));
    if (store)
      builder.CreateAlignedStore(builder.CreateSelect(chosen, store->getValueOperand(), old), place,
                                 alignment);
    else result = result ? builder.CreateSelect(chosen, old, result) : old;
  }
  if (store) store->eraseFromParent();
  else replace(*access.instruction, result);
  return address;
}

bool isOnlyLoaded(const Instruction &address, uint64_t size) {
  return all_of(address.users(), [&](const User *user) {
    const auto *load = dyn_cast<LoadInst>(user);
    return load && load->isSimple() && load->getType()->isSingleValueType() &&
           address.getDataLayout().getTypeStoreSize(load->getType()) <= size;
  });
}

// Returns whether SROA could keep the variable in registers, if no load chose its address.
bool isPlainVariable(const Value *value, const Instruction &choice) {
  const auto *variable = dyn_cast<AllocaInst>(value);
  if (!variable || !variable->isStaticAlloca() || variable->isArrayAllocation() ||
      !variable->getAllocatedType()->isSingleValueType())
    return false;
  return isOnlyLoaded(choice,
                      choice.getDataLayout().getTypeStoreSize(variable->getAllocatedType())) &&
         all_of(variable->users(), [&](const User *user) {
           const auto *store = dyn_cast<StoreInst>(user);
           return store ? store->getValueOperand() != variable
                        : isa<LoadInst, PHINode, LifetimeIntrinsic>(user);
         });
}

// Replaces the loads through a phi of variables' addresses. Returns whether it did.
bool loadFromEach(PHINode &choice) {
  unsigned count = choice.getNumIncomingValues();
  if (count > mostElements ||
      !all_of(choice.incoming_values(), [&](Value *each) { return isPlainVariable(each, choice); }))
    return false;
  IRBuilder<> builder(&choice);
  PHINode *index = builder.CreatePHI(builder.getInt32Ty(), count);
  for (BasicBlock *from : choice.blocks())
    index->addIncoming(builder.getInt32(static_cast<unsigned>(choice.getBasicBlockIndex(from))),
                       from);
  for (User *user : make_early_inc_range(choice.users())) {
    auto *load = cast<LoadInst>(user);
    builder.SetInsertPoint(load);
    Value *result = nullptr;
    for (unsigned i = 0; i < count; i++) {
      auto *variable = cast<AllocaInst>(choice.getIncomingValue(i));
      Value *each = builder.CreateAlignedLoad(load->getType(), variable, variable->getAlign());
      result = result ? builder.CreateSelect(builder.CreateICmpEQ(index, builder.getInt32(i)), each,
                                             result)
                      : each;
    }
    replace(*load, result);
  }
  return true;
}

} // namespace

PreservedAnalyses SelectFromSmallArrays::run(Function &function, FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> oldAddresses;
  for (BasicBlock &block : function)
    for (PHINode &choice : block.phis())
      if (loadFromEach(choice)) oldAddresses.emplace_back(&choice);
  for (Instruction &instruction : function.getEntryBlock()) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    SmallVector<Access> indexed;
    if (!variable || !variable->isStaticAlloca() || !collect(*variable, {}, indexed)) continue;
    auto size = static_cast<int64_t>(variable->getAllocationSize(function.getDataLayout())
                                         .value_or(TypeSize::getZero())
                                         .getFixedValue());
    if (any_of(indexed, [&](const Access &each) { return indicesOf(each, size).empty(); }))
      continue;
    for (const Access &each : indexed)
      oldAddresses.emplace_back(rewrite(*variable, each, indicesOf(each, size)));
  }
  if (oldAddresses.empty()) return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(oldAddresses);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace cj
