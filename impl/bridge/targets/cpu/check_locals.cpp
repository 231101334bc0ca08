// Checks local variables without keeping them out of registers.
#include "bridge/support/rewriting.h"
#include "bridge/targets/cpu/checks.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cj {
namespace {

// Returns 0 unless the value is a local variable of a fixed size.
uint64_t sizeOfLocal(const Value *value, const DataLayout &layout) {
  const auto *local = dyn_cast<AllocaInst>(value);
  return local ? local->getAllocationSize(layout).value_or(TypeSize::getZero()).getFixedValue() : 0;
}

// Whether the access is sure to stay inside a local variable. A function such as std::min returns a
// choice between two.
bool staysInside(const Value *address, int64_t offset, const CallInst &marker, unsigned depth) {
  constexpr unsigned deepest = 4;
  const DataLayout &layout = marker.getDataLayout();
  const auto *bytes = dyn_cast<ConstantInt>(marker.getOperand(markedBytes));
  APInt sum(layout.getIndexTypeSizeInBits(address->getType()), static_cast<uint64_t>(offset), true);
  const Value *base = address->stripAndAccumulateConstantOffsets(layout, sum, true);
  if (isa<PHINode, SelectInst>(base))
    return depth < deepest && all_of(
                                  drop_begin(cast<User>(base)->operands(), isa<SelectInst>(base)),
                                  [&](Value *each) {
                                    return staysInside(each, sum.getSExtValue(), marker, depth + 1);
                                  });
  uint64_t size = sizeOfLocal(base, layout);
  return size && bytes && sum.ule(size) && bytes->getZExtValue() <= size - sum.getZExtValue() &&
         !sum.urem(alignmentIn(flagsOf(marker)));
}

bool detach(CallInst &marker) {
  const DataLayout &layout = marker.getDataLayout();
  Value *address = marker.getOperand(markedAddress);
  SmallVector<WeakTrackingVH> loose{address, marker.getOperand(markedValue)};
  if (staysInside(address, 0, marker, 0)) {
    marker.eraseFromParent();
  } else {
    SmallVector<User *> steps;
    Value *base = address;
    for (; isa<GetElementPtrInst, AddrSpaceCastInst>(base); base = cast<User>(base)->getOperand(0))
      if (isa<GetElementPtrInst>(base)) steps.push_back(cast<User>(base));
    uint64_t size = sizeOfLocal(base, layout);
    if (!size) return false;
    IRBuilder<> builder(&marker);
    Value *offset = builder.getInt64(0);
    for (User *step : steps)
      offset = builder.CreateAdd(
          builder.CreateSExt(emitGEPOffset(&builder, layout, step, true), offset->getType()),
          offset);
    marker.setOperand(markedAddress, builder.CreateIntToPtr(offset, builder.getPtrTy()));
    marker.setOperand(markedFlags, builder.getInt32((flagsOf(marker) | CJ_CPU_BY_OFFSET) &
                                                    ~unsigned{CJ_CPU_HAS_VALUE}));
    marker.setOperand(markedValue, builder.getInt64(0));
    marker.setOperand(markedExtent, builder.getInt64(size));
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(loose);
  return true;
}

// Whether the address may reach an access whose bounds are looked up at run time.
bool escapes(Value &variable) {
  return !allUsesOfAddress(variable, [](const Use &use) {
    const User *user = use.getUser();
    if (const auto *call = dyn_cast<CallInst>(user)) {
      StringRef name = call->getCalledOperand()->getName();
      return isa<MemIntrinsic, LifetimeIntrinsic>(call) || name == markerName ||
             name.starts_with("cj_cpu_");
    }
    return isa<LoadInst, ICmpInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
  });
}

} // namespace

bool detachFromLocals(Function &function) {
  SmallVector<CallInst *> markers;
  for (Instruction &instruction : instructions(function))
    if (isCallOf(instruction, markerName)) markers.push_back(cast<CallInst>(&instruction));
  bool changed = false;
  for (CallInst *marker : markers) changed |= detach(*marker);
  return changed;
}

void announceLocals(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  BasicBlock &entry = function.getEntryBlock();
  unsigned count = 0;
  auto announce = [&](Value &variable, uint64_t size) {
    if (!escapes(variable)) return;
    // Two variables that shared their memory could not be told apart.
    for (User *user : make_early_inc_range(variable.users()))
      if (auto *lifetime = dyn_cast<LifetimeIntrinsic>(user)) lifetime->eraseFromParent();
    auto *local = dyn_cast<Instruction>(&variable);
    IRBuilder<> builder(local ? local->getNextNode() : &entry.front());
    callDevice(builder, "cj_cpu_add_local", {&variable, builder.getInt64(size)});
    count++;
  };
  for (Instruction *local :
       to_vector(make_filter_range(make_pointer_range(entry), IsaPred<AllocaInst>)))
    announce(*local, sizeOfLocal(local, layout));
  for (Argument &argument : function.args())
    if (argument.hasByValAttr() && !isKernel(function))
      announce(argument, layout.getTypeAllocSize(argument.getParamByValType()));
  if (!count) return;
  // A thread may end without returning, so a kernel drops what the last block's thread has left.
  for (BasicBlock &block : function)
    if (isKernel(function) ? block.isEntryBlock() : isa<ReturnInst>(block.getTerminator())) {
      IRBuilder<> builder(isKernel(function) ? &block.front() : block.getTerminator());
      callDevice(builder, "cj_cpu_drop_locals", builder.getInt32(count));
    }
}

} // namespace cj
