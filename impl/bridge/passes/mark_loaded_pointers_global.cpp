// Tells the code generator that a pointer which is loaded from memory points to global memory.
// Accesses through it are then quicker than generic ones.
//
// The host can write only global addresses, so this is sound if the program stores no other kind.
// The pass acts only if it can prove that every shared, local and constant address in the whole
// program is used only for accesses, and is never stored.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

bool staysOutOfMemory(Value &address) {
  return allUsesOfAddress(address, [](const Use &use) {
    const User *user = use.getUser();
    if (isa<StoreInst>(user)) return use.getOperandNo() == 1;
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) return use.getOperandNo() == 0;
    if (const auto *call = dyn_cast<CallBase>(user))
      return call->isArgOperand(&use) && call->doesNotCapture(call->getArgOperandNo(&use));
    return isa<LoadInst, ICmpInst>(user) || isUsedList(*user);
  });
}

// Whether the instruction may make a generic address that is not a global one.
bool makesOtherAddress(const Instruction &instruction) {
  if (const auto *cast = dyn_cast<AddrSpaceCastInst>(&instruction))
    return cast->getSrcAddressSpace() > NVPTXAS::ADDRESS_SPACE_GLOBAL;
  // For example llvm.nvvm.mapa, which gives an address in another block's shared memory.
  return isa<AllocaInst>(instruction) ||
         (isa<IntrinsicInst>(instruction) && instruction.getType()->isPointerTy());
}

// Whether this is an address such as __cvta_shared_to_generic(0), which folds to a constant.
bool isFixedOffset(const Value *value) {
  const auto *constant = dyn_cast<ConstantExpr>(value);
  if (!constant) return false;
  if (isa<AddrSpaceCastOperator>(constant))
    return !isa<GlobalValue>(getUnderlyingObject(constant->getOperand(0)));
  return any_of(constant->operand_values(), isFixedOffset);
}

// Whether the instruction may store an address that is not global, or hide one in an integer, in a
// way that we cannot follow.
bool hidesAddress(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
  if (assembly) return assembly->getAsmString().contains("cvta");
  return isa<VAStartInst>(instruction) || any_of(instruction.operand_values(), isFixedOffset);
}

bool storesOnlyGlobalAddresses(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    variable.removeDeadConstantUsers();
    if (variable.getAddressSpace() > NVPTXAS::ADDRESS_SPACE_GLOBAL && !staysOutOfMemory(variable))
      return false;
  }
  for (Function &function : module) {
    for (Argument &argument : function.args())
      if (argument.hasByValAttr() && !staysOutOfMemory(argument)) return false;
    for (Instruction &instruction : instructions(function))
      if (hidesAddress(instruction) ||
          (makesOtherAddress(instruction) && !staysOutOfMemory(instruction)))
        return false;
  }
  return true;
}

} // namespace

void markLoadedPointersGlobal(Module &module) {
  SmallVector<LoadInst *> loads;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *load = dyn_cast<LoadInst>(&instruction))
        if (load->getType() == PointerType::getUnqual(module.getContext())) loads.push_back(load);
  if (loads.empty() || !storesOnlyGlobalAddresses(module)) return;
  // The code generator follows this pair of casts to the accesses. Other uses keep the original
  // pointer, because it may be null or point to a function.
  for (LoadInst *load : loads) {
    IRBuilder<> builder(load->getNextNode());
    Value *global =
        builder.CreateAddrSpaceCast(load, builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
    load->replaceUsesWithIf(builder.CreateAddrSpaceCast(global, load->getType()), [](Use &use) {
      const User *user = use.getUser();
      return isa<GetElementPtrInst, LoadInst>(user) ||
             (isa<StoreInst>(user) && use.getOperandNo() == 1);
    });
  }
}

} // namespace cj
