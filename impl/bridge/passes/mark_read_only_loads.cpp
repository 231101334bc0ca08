// Marks the loads of global memory that nothing in the kernel can write, so that they can move and
// can use the read-only cache.
//
// It is sound because all threads run the same code: if no store of the kernel can alias the whole
// object, no thread writes it. The host and other kernels may write memory while a kernel runs only
// through volatile or atomic accesses, fences or calls, and a kernel that has any is left alone.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cj {
namespace {

// A barrier counts as no write, because it makes visible only the writes of this kernel's other
// threads.
bool writesNothing(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call) return !instruction.mayWriteToMemory();
  return call->onlyReadsMemory() || call->onlyAccessesInaccessibleMemory() ||
         call->isLifetimeStartOrEnd() ||
         call->getIntrinsicID() == Intrinsic::nvvm_barrier_cta_sync_aligned_all;
}

} // namespace

PreservedAnalyses MarkReadOnlyLoads::run(Function &kernel, FunctionAnalysisManager &analyses) {
  if (!isKernel(kernel)) return PreservedAnalyses::all();
  // We track accesses by the whole object that they touch, and by their __restrict__ scopes.
  SetVector<MemoryLocation> written;
  MapVector<MemoryLocation, SmallVector<LoadInst *>> read;
  for (Instruction &instruction : instructions(kernel)) {
    // A __restrict__ scope inside a loop promises nothing from one iteration to the next.
    if (isa<NoAliasScopeDeclInst>(instruction) &&
        analyses.getResult<CycleAnalysis>(kernel).getCycle(instruction.getParent()))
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
        if (!isa<AllocaInst>(object) && !isShared(*object)) written.insert(whole(object));
    } else if (objects.size() == 1 && isGlobalInKernel(objects[0])) {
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

} // namespace cj
