// Keeps the time of a compile in proportion to the size of the kernel.
#include "bridge/targets/cpu/lanes.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cj {
namespace {

enum MoverOperand : uint8_t { inRowAt, lowestAt, addressesAt, lanesAt, valuesAt };

// The function loads or stores the lanes' values. If the first operand is true, they lie in a row
// that starts at the second.
void defineMover(Function &mover, Type *wide, Align alignment) {
  mover.setLinkage(GlobalValue::InternalLinkage);
  mover.addFnAttr(Attribute::NoInline);
  auto newBlock = [&] { return BasicBlock::Create(mover.getContext(), "", &mover); };
  IRBuilder<> builder(newBlock());
  unsigned width = cast<FixedVectorType>(wide)->getNumElements();
  Value *bits = builder.CreateTrunc(mover.getArg(lanesAt), builder.getIntNTy(width));
  Value *lanes = builder.CreateBitCast(bits, FixedVectorType::get(builder.getInt1Ty(), width));
  Value *isFull = builder.CreateIsNull(builder.CreateNot(bits));
  BasicBlock *inRow = newBlock();
  BasicBlock *ways[] = {newBlock(), newBlock(), newBlock()};
  builder.CreateCondBr(mover.getArg(inRowAt), inRow, ways[0]);
  builder.SetInsertPoint(inRow);
  builder.CreateCondBr(isFull, ways[1], ways[2]);
  Value *lowest = mover.getArg(lowestAt);
  Value *addresses = mover.getArg(addressesAt);
  for (BasicBlock *way : ways) {
    builder.SetInsertPoint(way);
    if (mover.arg_size() == valuesAt) {
      Value *loaded = nullptr;
      if (way == ways[0]) loaded = builder.CreateMaskedGather(wide, addresses, alignment, lanes);
      else if (way == ways[1]) loaded = builder.CreateAlignedLoad(wide, lowest, alignment);
      else loaded = builder.CreateMaskedLoad(wide, lowest, alignment, lanes);
      builder.CreateRet(loaded);
      continue;
    }
    Value *values = mover.getArg(valuesAt);
    if (way == ways[0]) builder.CreateMaskedScatter(values, addresses, alignment, lanes);
    else if (way == ways[1]) builder.CreateAlignedStore(values, lowest, alignment);
    else builder.CreateMaskedStore(values, lowest, alignment, lanes);
    builder.CreateRetVoid();
  }
}

bool hasBarrier(const Loop *loop) {
  return any_of(loop->blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      return call && call->getCalledOperand()->getName().starts_with("llvm.nvvm.barrier");
    });
  });
}

} // namespace

bool Lanes::mustBeCompact(const Instruction &original, unsigned &count) const {
  constexpr unsigned mostExpanded = 256;
  return !plan.repeated.contains(original.getParent()) && ++count > mostExpanded;
}

Value *Lanes::accessByCall(Instruction &original, Value *inRow, Value *lowest, Align alignment) {
  auto *store = dyn_cast<StoreInst>(&original);
  Type *type = wideType(getLoadStoreType(&original));
  Type *pointer = builder.getPtrTy();
  Value *addresses = wide(getLoadStorePointerOperand(&original));
  SmallVector<Value *> operands{builder.CreateFreeze(inRow),
                                builder.CreateAddrSpaceCast(lowest, pointer),
                                builder.CreateAddrSpaceCast(addresses, wideType(pointer)), mask};
  if (store) operands.push_back(wide(store->getValueOperand()));
  std::string name;
  raw_string_ostream(name) << (store ? "store." : "load.") << alignment.value() << "." << *type;
  FunctionCallee mover = group.getParent()->getOrInsertFunction(
      name, FunctionType::get(store ? builder.getVoidTy() : type,
                              map_to_vector(operands, [](Value *each) { return each->getType(); }),
                              false));
  if (auto *function = cast<Function>(mover.getCallee()); function->isDeclaration())
    defineMover(*function, type, alignment);
  return builder.CreateCall(mover, operands);
}

void keepNestsOfBarriers(Function &function) {
  // A local array may need the unrolling to get into registers. The copies of threadIdx and the
  // like are arrays of three.
  if (function.isDeclaration() || any_of(function.getEntryBlock(), [](const Instruction &each) {
        const auto *local = dyn_cast<AllocaInst>(&each);
        return local && local->getAllocatedType()->isArrayTy() &&
               local->getAllocatedType()->getArrayNumElements() > 3;
      }))
    return;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (hasUnrollTransformation(loop) == TM_Unspecified && any_of(loop->getSubLoops(), hasBarrier))
      loop->setLoopAlreadyUnrolled();
}

void divideLongBlocks(Function &function) {
  constexpr unsigned longestPart = 128; // in loads and stores
  for (BasicBlock &block : function) {
    unsigned count = 0;
    for (Instruction &instruction : block)
      if (isa<LoadInst, StoreInst>(instruction) && ++count % longestPart == 0) {
        IRBuilder<> builder(&instruction);
        builder.CreateCall(
            InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "~{memory}", true));
      }
  }
}

} // namespace cj
