// Some kernels pass values between a warp's threads through shared memory with no barrier and no
// `volatile`. That is a race, but it works on a GPU as long as the warp runs in lockstep. It works
// here too if the whole warp is one group.
#include "bridge/targets/cpu/cpu.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;

namespace cj {
namespace {

// The shared variable that an address lies in, or null.
const GlobalVariable *sharedVariableOf(const Value *address) {
  const auto *variable = dyn_cast<GlobalVariable>(getUnderlyingObjectAggressive(address));
  return variable && variable->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED ? variable
                                                                                  : nullptr;
}

// For each variable, the address of the last store to it since the last barrier. It is null if
// that depends on the path.
using Stores = SmallDenseMap<const GlobalVariable *, const Value *, 4>;

// Returns whether `to` changed.
bool merge(const Stores &from, Stores &to) {
  bool changed = false;
  for (auto [variable, address] : from) {
    auto [entry, isNew] = to.try_emplace(variable, address);
    changed |= isNew || (entry->second != address && std::exchange(entry->second, nullptr));
  }
  return changed;
}

bool readsAfterStore(Function &kernel) {
  DenseMap<BasicBlock *, Stores> atStart;
  SetVector<BasicBlock *> work;
  work.insert_range(make_pointer_range(reverse(kernel)));
  while (!work.empty()) {
    BasicBlock *block = work.pop_back_val();
    Stores stores = atStart[block];
    for (Instruction &instruction : *block) {
      if (primitiveOf(&instruction) == Primitive::barrier) stores.clear();
      const Value *address = getLoadStorePointerOperand(&instruction);
      const GlobalVariable *variable = address ? sharedVariableOf(address) : nullptr;
      if (!variable) continue;
      if (isa<StoreInst>(instruction)) stores[variable] = address;
      else if (stores.contains(variable) && stores[variable] != address) return true;
    }
    for (BasicBlock *after : successors(block))
      if (merge(stores, atStart[after])) work.insert(after);
  }
  return false;
}

} // namespace

void markLockstep(Function &kernel) {
  if (readsAfterStore(kernel)) kernel.addFnAttr(mayNeedLockstep);
}

} // namespace cj
