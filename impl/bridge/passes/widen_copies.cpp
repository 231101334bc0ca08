// LLVM's code generator copies and fills at most 8 bytes at a time, and only one byte at a time for
// sizes of 128 bytes or more. This pass moves as many bytes at a time as the alignment allows, up
// to 16. It also reads several units before it writes any, where LLVM would wait for each.
//
// It is sound because it uses only alignment that the call states or that LLVM can prove, because a
// memcpy's two ranges are equal or do not overlap, and because it leaves volatile copies alone.
// A memmove, which LLVM makes of a copy through a temporary, reads all before it writes anything.
#include "bridge/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cj {
namespace {

constexpr uint64_t smallestSlowSize = 9;
constexpr Align widestUnit = Align::Constant<16>();
constexpr uint64_t mostUnitsWithoutLoop = 128;
constexpr uint64_t unitsInFlight = 8;
constexpr uint64_t largestMoveInRegisters = 512;

class Expansion {
public:
  explicit Expansion(MemIntrinsic &call) : call(call), copy(dyn_cast<MemTransferInst>(&call)) {
    const DataLayout &layout = call.getDataLayout();
    auto alignment = [&](Value *address, MaybeAlign stated) {
      return std::max(stated.valueOrOne(), getOrEnforceKnownAlignment(address, {}, layout));
    };
    unit = std::min(widestUnit, alignment(call.getRawDest(), call.getDestAlign()));
    if (copy) unit = std::min(unit, alignment(copy->getRawSource(), copy->getSourceAlign()));
    if (isa<MemMoveInst>(call))
      unit = commonAlignment(unit, cast<ConstantInt>(call.getLength())->getZExtValue());
    type = IntegerType::get(call.getContext(), static_cast<unsigned>(8 * unit.value()));
  }

  // The original call remains, and handles only the bytes after the last whole unit.
  void run() {
    if (unit == Align(1)) return;
    IRBuilder<> builder(&call);
    Value *length = call.getLength();
    Value *count = builder.CreateLShr(length, Log2(unit));
    const auto *known = dyn_cast<ConstantInt>(count);
    if (isa<MemMoveInst>(call)) {
      move(builder, builder.getInt64(0), cast<ConstantInt>(count)->getZExtValue());
    } else if (known && known->getZExtValue() <= mostUnitsWithoutLoop) {
      for (uint64_t first = 0; first < known->getZExtValue(); first += unitsInFlight)
        move(builder, builder.getInt64(first),
             std::min(unitsInFlight, known->getZExtValue() - first));
    } else {
      Instruction *any = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &call, false);
      auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, any->getIterator());
      builder.SetInsertPoint(body);
      move(builder, index, 1);
      builder.SetInsertPoint(&call);
    }
    Value *done = builder.CreateShl(count, Log2(unit));
    call.setLength(builder.CreateSub(length, done));
    call.setDest(builder.CreatePtrAdd(call.getRawDest(), done));
    if (copy) copy->setSource(builder.CreatePtrAdd(copy->getRawSource(), done));
    call.setAttributes({});
    call.setDestAlignment(unit);
    if (copy) copy->setSourceAlignment(unit);
  }

private:
  void move(IRBuilder<> &builder, Value *first, uint64_t units) {
    auto address = [&](Value *base, uint64_t i) {
      return builder.CreateConstInBoundsGEP1_64(type, builder.CreateInBoundsGEP(type, base, first),
                                                i);
    };
    SmallVector<Value *, unitsInFlight> values;
    for (uint64_t i = 0; i < units; i++)
      values.push_back(copy
                           ? builder.CreateAlignedLoad(type, address(copy->getRawSource(), i), unit)
                           : filling(builder));
    for (uint64_t i = 0; i < units; i++)
      builder.CreateAlignedStore(values[i], address(call.getRawDest(), i), unit);
  }

  Value *filling(IRBuilder<> &builder) {
    Value *byte = builder.CreateZExt(cast<MemSetInst>(call).getValue(), type);
    return builder.CreateMul(byte,
                             builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1))));
  }

  MemIntrinsic &call;
  MemTransferInst *copy; // null for a fill
  Align unit;
  IntegerType *type;
};

} // namespace

PreservedAnalyses WidenCopies::run(Function &function, FunctionAnalysisManager &) {
  SmallVector<MemIntrinsic *> slow;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<MemIntrinsic>(&instruction);
    if (!call || !isa<MemTransferInst, MemSetInst>(call) || call->isVolatile()) continue;
    auto *size = dyn_cast<ConstantInt>(call->getLength());
    if (isa<MemMoveInst>(call) && (!size || size->getZExtValue() > largestMoveInRegisters))
      continue;
    if (!size || size->uge(smallestSlowSize)) slow.push_back(call);
  }
  for (MemIntrinsic *call : slow) Expansion(*call).run();
  return slow.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace cj
