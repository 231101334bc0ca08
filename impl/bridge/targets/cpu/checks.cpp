// Implements --check: before each memory access, the kernel calls the CPU device to validate it.
#include "bridge/targets/cpu/cpu.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

// Returns the object's size in bytes, or 0 if it is not known.
uint64_t extentOf(const Value *object, const DataLayout &layout) {
  if (const auto *local = dyn_cast<AllocaInst>(object))
    return local->getAllocationSize(layout).value_or(TypeSize::getZero());
  const auto *variable = dyn_cast<GlobalVariable>(object);
  return variable && !variable->isDeclaration()
             ? layout.getTypeAllocSize(variable->getValueType()).getFixedValue()
             : 0;
}

void check(Instruction &access, Value *address, Value *bytes, MaybeAlign alignment,
           unsigned flags) {
  Value *base = getUnderlyingObject(address, /*MaxLookup=*/0);
  if (primitiveOf(base) == Primitive::block) return;
  IRBuilder<> builder(&access);
  const DILocation *line = usersLine(access);
  std::string site =
      line ? (line->getFilename() + ":" + Twine(line->getLine())).str() : "an unknown line";
  Type *pointer = builder.getPtrTy();
  Type *size = builder.getInt64Ty();
  flags |= static_cast<unsigned>(alignment.valueOrOne().value()) << CJ_CPU_ALIGNMENT_SHIFT;
  builder.CreateCall(
      access.getModule()->getOrInsertFunction("cj_cpu_check", builder.getVoidTy(), pointer, size,
                                              builder.getInt32Ty(), pointer, size, pointer),
      {builder.CreateAddrSpaceCast(address, pointer), builder.CreateZExt(bytes, size),
       builder.getInt32(flags), builder.CreateAddrSpaceCast(base, pointer),
       builder.getInt64(extentOf(base, access.getDataLayout())), builder.CreateGlobalString(site)});
}

} // namespace

void insertChecks(Function &function) {
  for (Instruction &access : make_early_inc_range(instructions(function))) {
    unsigned synchronized = access.isAtomic() || access.isVolatile() ? CJ_CPU_SYNCHRONIZED : 0;
    auto one = [&](auto *typed, Type *type, unsigned flags) {
      uint64_t bytes = function.getDataLayout().getTypeStoreSize(type);
      // The optimiser may have recorded more alignment than the access needs.
      Align needed = std::min(typed->getAlign(), Align(PowerOf2Ceil(bytes)));
      check(access, typed->getPointerOperand(),
            ConstantInt::get(Type::getInt64Ty(type->getContext()), bytes), needed,
            flags | synchronized);
    };
    if (auto *load = dyn_cast<LoadInst>(&access)) one(load, load->getType(), 0);
    if (auto *store = dyn_cast<StoreInst>(&access))
      one(store, store->getValueOperand()->getType(), CJ_CPU_WRITES);
    if (auto *update = dyn_cast<AtomicRMWInst>(&access))
      one(update, update->getType(), CJ_CPU_WRITES);
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&access))
      one(swap, swap->getNewValOperand()->getType(), CJ_CPU_WRITES);
    if (auto *copy = dyn_cast<MemTransferInst>(&access))
      check(access, copy->getRawSource(), copy->getLength(), copy->getSourceAlign(), 0);
    if (auto *fill = dyn_cast<MemIntrinsic>(&access))
      check(access, fill->getRawDest(), fill->getLength(), fill->getDestAlign(), CJ_CPU_WRITES);
    if (primitiveOf(&access) == Primitive::meet)
      IRBuilder<>(&access).CreateCall(function.getParent()->getOrInsertFunction(
          "cj_cpu_warp_met", Type::getVoidTy(function.getContext())));
  }
}

} // namespace cj
