// What a whole program tells about its memory, beyond what LLVM's back end finds.
#include "bridge/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace cj {
namespace {

bool isGlobalMemory(const Value *object) {
  if (const auto *argument = dyn_cast<Argument>(object)) return !argument->hasByValAttr();
  return object->getType()->getPointerAddressSpace() == ADDRESS_SPACE_GLOBAL;
}

bool isOtherMemory(const Value *object) {
  return isa<AllocaInst>(object) ||
         object->getType()->getPointerAddressSpace() == ADDRESS_SPACE_SHARED;
}

// Through a barrier come only the writes of this kernel's other threads.
bool writesNothing(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return !instruction.mayWriteToMemory();
  return call->onlyReadsMemory() || call->onlyAccessesInaccessibleMemory() ||
         call->isLifetimeStartOrEnd() ||
         call->getIntrinsicID() == Intrinsic::nvvm_barrier_cta_sync_aligned_all;
}

// Where all the uses of an address only load and store through it.
bool staysPrivate(const Value *address, SmallPtrSetImpl<const Value *> &seen) {
  if (!seen.insert(address).second) return true;
  return all_of(address->uses(), [&](const Use &use) {
    const User *user = use.getUser();
    if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(user))
      return staysPrivate(user, seen);
    if (isa<ConstantArray>(user))
      return all_of(user->users(),
                    [](const User *list) { return list->getName() == "llvm.compiler.used"; });
    if (isa<StoreInst>(user)) return use.getOperandNo() == 1;
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user)) return use.getOperandNo() == 0;
    if (const auto *call = dyn_cast<CallBase>(user))
      return call->isArgOperand(&use) && call->doesNotCapture(call->getArgOperandNo(&use));
    return isa<LoadInst, ICmpInst>(user);
  });
}

bool storesOnlyGlobalAddresses(const Module &module) {
  SmallPtrSet<const Value *, 32> seen;
  for (const GlobalVariable &variable : module.globals()) {
    variable.removeDeadConstantUsers();
    if (variable.getAddressSpace() > ADDRESS_SPACE_GLOBAL && !staysPrivate(&variable, seen))
      return false;
  }
  for (const Function &function : module) {
    for (const Argument &argument : function.args())
      if (argument.hasByValAttr() && !staysPrivate(&argument, seen)) return false;
    for (const Instruction &instruction : instructions(function)) {
      const auto *cast = dyn_cast<AddrSpaceCastInst>(&instruction);
      bool source =
          cast ? cast->getSrcAddressSpace() > ADDRESS_SPACE_GLOBAL : isa<AllocaInst>(instruction);
      if (source && !staysPrivate(&instruction, seen)) return false;
      const auto *call = dyn_cast<CallBase>(&instruction);
      const auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      if (assembly && assembly->getAsmString().contains("cvta")) return false;
    }
  }
  return true;
}

} // namespace

PreservedAnalyses PlaceMatrixAccesses::run(Function &function, FunctionAnalysisManager &) {
  bool isKernel = function.getCallingConv() == CallingConv::PTX_Kernel;
  bool changed = false;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma.")) continue;
    Value *address = call->getArgOperand(0);
    if (address->getType() != PointerType::getUnqual(function.getContext())) continue;
    SmallVector<const Value *, 2> objects;
    getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
    bool shared = all_of(objects, [](const Value *object) {
      return object->getType()->getPointerAddressSpace() == ADDRESS_SPACE_SHARED;
    });
    if (!shared && !(isKernel && all_of(objects, isGlobalMemory))) continue;
    IRBuilder<> builder(call);
    Type *placed = builder.getPtrTy(shared ? ADDRESS_SPACE_SHARED : ADDRESS_SPACE_GLOBAL);
    call->setArgOperand(0, builder.CreateAddrSpaceCast(address, placed));
    call->setCalledFunction(
        Intrinsic::getOrInsertDeclaration(function.getParent(), call->getIntrinsicID(), placed));
    changed = true;
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses MarkReadOnlyLoads::run(Function &kernel, FunctionAnalysisManager &analyses) {
  if (kernel.getCallingConv() != CallingConv::PTX_Kernel) return PreservedAnalyses::all();
  // Accesses count by whole object and by the __restrict__ scopes that they lie in.
  SetVector<MemoryLocation> written;
  MapVector<MemoryLocation, SmallVector<LoadInst *>> read;
  for (Instruction &instruction : instructions(kernel)) {
    // A scope in a loop promises nothing from one trip to the next.
    if (isa<NoAliasScopeDeclInst>(instruction) &&
        analyses.getResult<LoopAnalysis>(kernel).getLoopFor(instruction.getParent()))
      return PreservedAnalyses::all();
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load && writesNothing(instruction)) continue;
    const Value *address = getLoadStorePointerOperand(&instruction);
    if (const auto *fill = dyn_cast<MemIntrinsic>(&instruction)) address = fill->getRawDest();
    // Anything else may take part in a protocol with other kernels or with the host.
    if (!address || instruction.isVolatile() || instruction.isAtomic())
      return PreservedAnalyses::all();
    SmallVector<const Value *, 2> objects;
    getUnderlyingObjects(address, objects);
    auto whole = [&](const Value *object) {
      return MemoryLocation::getBeforeOrAfter(object, instruction.getAAMetadata());
    };
    if (!load) {
      for (const Value *object : objects)
        if (!isOtherMemory(object)) written.insert(whole(object));
    } else if (objects.size() == 1 && isGlobalMemory(objects[0])) {
      read[whole(objects[0])].push_back(load);
    }
  }
  auto &aliases = analyses.getResult<AAManager>(kernel);
  for (auto &[place, loads] : read) {
    auto isApart = [&, &place = place](const MemoryLocation &other) {
      return aliases.isNoAlias(place, other);
    };
    if (!all_of(written, isApart)) continue;
    for (LoadInst *load : loads)
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(kernel.getContext(), {}));
  }
  return PreservedAnalyses::all();
}

void markLoadedPointersGlobal(Module &module) {
  SmallVector<LoadInst *> loads;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *load = dyn_cast<LoadInst>(&instruction))
        if (load->getType() == PointerType::getUnqual(module.getContext())) loads.push_back(load);
  if (loads.empty() || !storesOnlyGlobalAddresses(module)) return;
  // The back end follows this pair of casts to the accesses. Other uses keep the pointer as it
  // was, since it may be null or a function's.
  for (LoadInst *load : loads) {
    IRBuilder<> builder(load->getNextNode());
    Value *global = builder.CreateAddrSpaceCast(load, builder.getPtrTy(ADDRESS_SPACE_GLOBAL));
    load->replaceUsesWithIf(builder.CreateAddrSpaceCast(global, load->getType()), [](Use &use) {
      const User *user = use.getUser();
      return isa<GetElementPtrInst, LoadInst>(user) ||
             (isa<StoreInst>(user) && use.getOperandNo() == 1);
    });
  }
}

} // namespace cj
