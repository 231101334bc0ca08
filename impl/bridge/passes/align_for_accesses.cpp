// Kernels read arrays through wider types, as in *(float4 *)array, without asking for the alignment
// that this needs. Under NVRTC the array usually happens to have it. This pass aligns each local,
// shared, constant or global variable for its widest access, and to 16 bytes if its address
// escapes. A large local array gets 16 bytes anyway, so that neighbouring accesses can merge.
//
// More alignment is always sound. Variables that do not need it are left alone, because padding
// would take shared and constant memory.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

constexpr Align widestAccess = Align::Constant<16>();
constexpr uint64_t largeLocal = 32;

Align neededBy(const Use &use) {
  const User *user = use.getUser();
  if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1))
    return getLoadStoreAlignment(user);
  if (const auto *update = dyn_cast<AtomicRMWInst>(user); update && !use.getOperandNo())
    return update->getAlign();
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(user); swap && !use.getOperandNo())
    return swap->getAlign();
  if (const auto *copy = dyn_cast<MemIntrinsic>(user))
    return copy->getParamAlign(use.getOperandNo()).valueOrOne();
  return isa<ICmpInst, LifetimeIntrinsic>(user) || isUsedList(*user) ? Align(1) : widestAccess;
}

// An access cannot be wider than its variable.
Align neededFor(Value &variable, uint64_t size, Align needed) {
  Align most = std::min(widestAccess, Align(bit_floor(std::max<uint64_t>(size, 1))));
  if (needed < most)
    allUsesOfAddress(variable, [&](const Use &use) {
      needed = std::max(needed, std::min(neededBy(use), most));
      return needed < most;
    });
  return needed;
}

void useAlignmentOfLocal(Instruction &access, const DataLayout &layout) {
  Value *address = getLoadStorePointerOperand(&access);
  if (!address) return;
  APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
  if (auto *local =
          dyn_cast<AllocaInst>(address->stripAndAccumulateConstantOffsets(layout, offset, true)))
    setLoadStoreAlignment(&access,
                          std::max(getLoadStoreAlignment(&access),
                                   commonAlignment(local->getAlign(), offset.getZExtValue())));
}

} // namespace

void alignForAccesses(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  for (GlobalVariable &variable : module.globals()) {
    // A string that is passed to printf is read by bytes.
    if (variable.isDeclaration() || !variable.getAlign() || variable.getName().starts_with(".str"))
      continue;
    variable.removeDeadConstantUsers();
    variable.setAlignment(neededFor(variable, layout.getTypeAllocSize(variable.getValueType()),
                                    variable.getAlign().valueOrOne()));
  }
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *local = dyn_cast<AllocaInst>(&instruction)) {
        uint64_t size = local->getAllocationSize(layout).value_or(TypeSize::getFixed(UINT32_MAX));
        local->setAlignment(size >= largeLocal ? std::max(local->getAlign(), widestAccess)
                                               : neededFor(*local, size, local->getAlign()));
      } else {
        useAlignmentOfLocal(instruction, layout);
      }
}

} // namespace cj
